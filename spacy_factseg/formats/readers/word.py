"""DOCX: the body as Word shows it, with tracked changes accepted and paragraph numbers filled in.

python-docx's own `text` leaves out insertions, content controls and numbers, so runs are read here.
"""

import io
import re
import zipfile
from collections import defaultdict
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import nsmap, qn
from lxml import etree

from ..decision import Decision
from ..limits import check_bytes, check_characters

_PARAGRAPH, _RUN, _TEXT, _VALUE = qn("w:p"), qn("w:r"), qn("w:t"), qn("w:val")
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# A text box is stored twice, the second time as a fallback for old versions of Word.
_NOT_SHOWN = (qn("w:del"), qn("w:moveFrom"), qn("w:pPrChange"), "{*}Fallback")
_NAMESPACES = {"w": nsmap["w"]}
_HIDDEN_RUNS = etree.XPath(
    ".//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]", namespaces=_NAMESPACES
)
_ROMAN = (("c", 100), ("xc", 90), ("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4))


def read_into(decision: Decision, data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        check_bytes(sum(member.file_size for member in package.infolist()))
    document = docx.Document(io.BytesIO(data))
    body = document.element.body
    etree.strip_elements(body, *_NOT_SHOWN)
    for run in _HIDDEN_RUNS(body):
        run.clear()
    numbers = _ParagraphNumbers(document)
    lines, length = [], 0
    for paragraph in body.iter(_PARAGRAPH):
        text = "".join(
            (child.text or "") if child.tag == _TEXT else _CHARACTERS.get(child.tag, "")
            for run in paragraph.iter(_RUN)
            if next(run.iterancestors(_PARAGRAPH)) is paragraph
            for child in run
        )
        number = numbers.next(paragraph)
        lines.append(f"{number} {text}" if number and text.strip() else text)
        length += len(text)
        check_characters(length)
    decision.text = "\n".join(lines).strip()
    # A document is a reference cycle, and the collector cannot see the megabytes that lxml holds.
    for part in document.part.package.parts:
        vars(part).pop("_blob", None)
        if hasattr(part, "element"):
            part.element.clear()


def _value(element: Any, path: str) -> str | None:
    found = None if element is None else element.find(path, _NAMESPACES)
    return None if found is None else found.get(_VALUE)


class _ParagraphNumbers:
    """Word stores how to number a paragraph, not its number."""

    def __init__(self, document: Any) -> None:
        self._styles = {style.get(qn("w:styleId")): style for style in document.styles.element}
        self._lists: dict[str, Any] = {}
        self._definitions: dict[str | None, Any] = {}
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()
        for relation in document.part.rels.values():
            if relation.reltype == RELATIONSHIP_TYPE.NUMBERING:
                for element in relation.target_part.element:
                    if element.tag == qn("w:num"):
                        self._lists[element.get(qn("w:numId"))] = element
                    else:
                        self._definitions[element.get(qn("w:abstractNumId"))] = element

    def next(self, paragraph: Any) -> str:
        list_id = self._inherited(paragraph, "w:pPr/w:numPr/w:numId")
        if list_id not in self._lists:
            return ""
        depth = int(self._inherited(paragraph, "w:pPr/w:numPr/w:ilvl") or 0)
        level = self._level(list_id, depth)
        if _value(level, "w:numFmt") == "bullet":
            return "-"
        counts = self._counts[_value(self._lists[list_id], "w:abstractNumId")]
        restart = _value(self._lists[list_id], f"w:lvlOverride[@w:ilvl='{depth}']/w:startOverride")
        if restart and (list_id, depth) not in self._begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts.get(depth, int(_value(level, "w:start") or 1) - 1) + 1
        self._begun.add((list_id, depth))
        for deeper in [key for key in counts if key > depth]:
            del counts[deeper]

        def spell(match: re.Match[str]) -> str:
            at = int(match[1]) - 1
            return _spell(counts.get(at, 1), _value(self._level(list_id, at), "w:numFmt") or "")

        return re.sub(r"%(\d)", spell, (_value(level, "w:lvlText") or "")[:100])

    def _level(self, list_id: str, depth: int) -> Any:
        path = f".//w:lvl[@w:ilvl='{depth}']"
        level = self._lists[list_id].find(path, _NAMESPACES)
        definition = self._definitions.get(_value(self._lists[list_id], "w:abstractNumId"))
        if level is None and definition is not None:
            return definition.find(path, _NAMESPACES)
        return level

    def _inherited(self, paragraph: Any, path: str) -> str | None:
        value, name = _value(paragraph, path), _value(paragraph, "w:pPr/w:pStyle")
        for _ in range(20):  # styles can be based on each other in a circle
            if value is not None or name is None:
                break
            style = self._styles.get(name)
            value, name = _value(style, path), _value(style, "w:basedOn")
        return value


def _spell(number: int, style: str) -> str:
    spelled = str(number)
    if style.endswith("Letter") and 0 < number < 400:
        spelled = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif style.endswith("Roman") and 0 < number < 400:
        spelled = ""
        for letters, worth in (*_ROMAN, ("i", 1)):
            times, number = divmod(number, worth)
            spelled += letters * times
    return spelled.upper() if style.startswith("upper") else spelled
