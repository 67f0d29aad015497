"""Légifrance's XML, as DILA publishes it."""

from lxml import etree

from ...errors import FactsegError
from ..charsets import decode
from ..decision import Decision, Unrelated
from .markup import render

_FIELDS = {
    "TITRE": "title",
    "JURIDICTION": "court",
    "DATE_DEC": "date",
    "NUMERO_AFFAIRE": "number",
    "ECLI": "ecli",
}


def read_into(decision: Decision, data: bytes) -> None:
    markup = decode(data).lstrip()
    if "<!ENTITY" in markup:
        raise FactsegError("it declares XML entities, which are never expanded")
    parser = etree.XMLParser(
        encoding="utf-8",  # editors change a file's encoding and leave its declaration
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(markup.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise FactsegError(f"not valid XML ({error.msg})") from error
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        raise FactsegError(f"it uses the XML entity {entity.text}, which is never expanded")
    blocks = root.findall(".//{*}BLOC_TEXTUEL/{*}CONTENU")
    if not blocks:
        cause = "not a Légifrance decision: it has no BLOC_TEXTUEL/CONTENU"
        has_prose = any(len(text.strip()) >= 200 for text in root.itertext())
        raise (FactsegError if has_prose or "JURI" in root.tag else Unrelated)(cause)
    if len(blocks) > 1:
        raise FactsegError(f"it holds {len(blocks)} texts: save one decision a file")
    # Some old decisions have no markup, only line ends.
    decision.text = render(blocks[0], keep_line_ends=len(blocks[0]) == 0)
    decision.id = root.findtext(".//{*}META_COMMUN/{*}ID", "").strip() or decision.id
    for tag, name in _FIELDS.items():
        if value := root.findtext(f".//{{*}}{tag}", "").strip():
            decision.fields[name] = value
