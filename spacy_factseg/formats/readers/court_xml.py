"""The XML of Légifrance, as DILA publishes it, and of the administrative courts' open data."""

import re

from ...errors import FactsegError
from ..charsets import decode
from ..decision import Decision, Unrelated
from ..documents import File
from ..sniffing import has_prose
from .field_markup import without_markup
from .markup import parse_xml, render

_TEXTS = ("BLOC_TEXTUEL/{*}CONTENU", "Texte_Integral")
# The first tag that has a value gives the field.
_FIELDS = {
    "id": ("META_COMMUN/{*}ID", "Identification"),
    "title": ("TITRE",),
    "court": ("JURIDICTION", "Nom_Juridiction", "Code_Juridiction"),
    "date": ("DATE_DEC", "Date_Lecture"),
    "number": ("NUMERO_AFFAIRE", "META_JURI/{*}NUMERO", "Numero_Dossier"),
    "ecli": ("ECLI", "Numero_ECLI"),
}
# Some of the administrative courts' files close a paragraph that they never opened.
_STRAY_END = re.compile(r"(?<=<Texte_Integral>)\s*</p>")


def read_into(decision: Decision, file: File) -> None:
    markup = _STRAY_END.sub("", decode(file.data).lstrip())
    # Editors change a file's encoding and leave its declaration.
    root = parse_xml(markup.encode(), "utf-8")
    blocks = [block for path in _TEXTS for block in root.iterfind(".//{*}" + path)]
    if not blocks:
        cause = "not a decision's XML: it has neither BLOC_TEXTUEL/CONTENU nor Texte_Integral"
        may_be_decision = "JURI" in root.tag or has_prose(" ".join(root.itertext()))
        raise (FactsegError if may_be_decision else Unrelated)(cause)
    if len(blocks) > 1:
        raise FactsegError(f"it holds {len(blocks)} texts: save one decision a file")
    (block,) = blocks
    if len(block):
        decision.text = render(block)
    else:  # old decisions have only line ends, and some exports escape their markup
        decision.text = without_markup(render(block, keep_line_ends=True))
    for name, paths in _FIELDS.items():
        values = (root.findtext(".//{*}" + path, "").strip() for path in paths)
        if value := next(filter(None, values), None):
            decision.fields[name] = value
    decision.id = decision.fields.pop("id", decision.id).removesuffix(".xml")
