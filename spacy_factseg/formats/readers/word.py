"""DOCX: the body as Word shows it, with tracked changes accepted and paragraph numbers filled in.

python-docx leaves out insertions, content controls and numbers, refuses Strict OOXML, and spends
most of its time on parts that hold no text, so the XML is read here.
"""

from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from ...errors import FactsegError
from .. import documents
from ..decision import Decision
from ..documents import File
from ..kinds import split_name
from ..limits import MAX_NESTING, check_characters
from ..sniffing import kind_by_content
from .word_package import Package, ParagraphNumbers, Styles

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SETTINGS = ("pStyle", "numId", "ilvl")
_NOT_SHOWN = ("del", "moveFrom", "pPrChange", "rPrChange", "tabs", "rt")


@dataclass(slots=True)
class _Paragraph:
    element: Any
    parts: list[str] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)


def read_into(decision: Decision, file: File) -> None:
    package = Package(file.data)
    styles = Styles(package)
    unended = _accept_changes(package)
    _drop_hidden_runs(package, styles)
    numbers = ParagraphNumbers(package, styles)
    lines, carried, length = [], "", 0
    for paragraph in _paragraphs(package):
        if paragraph.element.tag.endswith("altChunk"):
            paragraph.parts = [_embedded(package, paragraph.element, file)]
        text = "".join(paragraph.parts)
        length += len(text)
        check_characters(length)
        text, carried = carried + text, ""
        if paragraph.element in unended:  # it runs into the next, and takes no number
            carried = text
            continue
        number = numbers.next(*map(paragraph.settings.get, _SETTINGS)) if paragraph.settings else ""
        lines.append(f"{number} {text}" if number and text.strip() else text)
    decision.text = "\n".join([*lines, carried]).replace("\xad", "").strip()


def _accept_changes(package: Package) -> set[Any]:
    """Remove what is not shown, and give the paragraphs whose end was deleted."""
    w, unended = package.namespace, set()
    for mark in list(package.document.iter(f"{w}del", f"{w}moveFrom")):
        holder = mark.getparent()
        if holder.tag == f"{w}trPr":
            holder.getparent().clear()
        elif holder.tag == f"{w}rPr" and holder.getparent().tag == f"{w}pPr":
            unended.add(holder.getparent().getparent())
    # A text box is stored twice, the second time as a fallback for old versions of Word.
    etree.strip_elements(package.document, *(w + name for name in _NOT_SHOWN), "{*}Fallback")
    for box in reversed(list(package.document.iter(f"{w}txbxContent"))):
        if (anchor := next(box.iterancestors(f"{w}p"), None)) is not None:
            anchor.addnext(box)
    return unended


def _drop_hidden_runs(package: Package, styles: Styles) -> None:
    w, document = package.namespace, package.document
    tags = [f"{w}vanish"]
    has_styles = next(document.iter(f"{w}pStyle", f"{w}rStyle"), None) is not None
    if has_styles and styles.mention("vanish"):
        tags += [f"{w}pStyle", f"{w}rStyle"]
    for mark in list(document.iter(*tags)):
        is_direct = mark.tag == tags[0]
        switch = mark if is_direct else styles.setting(package.value(mark), "rPr", "vanish")
        if package.is_on(switch):
            for run in mark.getparent().getparent().iter(f"{w}r"):
                own = package.child(run, "rPr", "vanish")
                if own is None or package.is_on(own):
                    for child in run.xpath("*[local-name() != 'rPr']"):
                        run.remove(child)


def _paragraphs(package: Package) -> list[_Paragraph]:
    w = package.namespace
    names = {w + name: name for name in ("p", "t", "altChunk", *_CHARACTERS, *_SETTINGS)}
    paragraphs = [_Paragraph(package.document)]
    for element in package.document.iter(*names):
        name = names[element.tag]
        if name == "t":
            paragraphs[-1].parts.append(element.text or "")
        elif name in ("p", "altChunk"):
            paragraphs.append(_Paragraph(element))
        elif name in _CHARACTERS:
            paragraphs[-1].parts.append(_CHARACTERS[name])
        else:
            paragraphs[-1].settings[name] = element.get(f"{w}val")
    return paragraphs


def _embedded(package: Package, chunk: Any, file: File) -> str:
    """Report generators embed HTML, RTF or another DOCX, which Word merges when it opens them."""
    if file.depth >= MAX_NESTING:
        raise FactsegError(f"documents are nested more than {MAX_NESTING} deep")
    found = [package.related[name] for name in chunk.attrib.values() if name in package.related]
    if not found:
        raise FactsegError("broken file (a part of its text is missing)")
    path = found[0][1]
    data, inner = package.read(path), Decision("", "", "")
    if data:
        kind = split_name(path)[1] or kind_by_content(data, "", named=True)
        documents.read_into(inner, kind, File(data, file.ocr, depth=file.depth + 1))
    return inner.text
