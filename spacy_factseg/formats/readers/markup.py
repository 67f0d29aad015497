"""The text of HTML-like markup, with the line breaks that a browser would show."""

import re
from typing import Any

import lxml.html
from lxml import etree

from ...errors import FactsegError
from ..limits import check_characters

_PARAGRAPHS = frozenset(
    ["p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "table", "ul", "ol", "dl", "hr"]
)
_LINES = frozenset(
    ["div", "li", "tr", "td", "th", "dt", "dd", "caption", "center", "address", "section"]
    + ["article", "header", "footer", "main", "figure", "figcaption", "details", "summary"]
)
_SPACES = re.compile(r"[ \t\r\n\f]+")  # not the no-break space
_KEEPS_LINES = re.compile(r"white-space\s*:\s*(pre|break-spaces)", re.IGNORECASE)


def parse_html(markup: str) -> Any:
    parser = lxml.html.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    # Browsers show what follows these tags; libxml2 drops it.
    page = etree.fromstring(re.sub(r"(?i)</(body|html)\s*>", "", markup).encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise FactsegError(f"broken page, or nested too deeply ({fatal[0].message.strip()})")
    return page


def parse_xml(data: bytes, encoding: str | None = None) -> Any:
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise FactsegError(f"not valid XML ({error.msg})") from error
    if (declarations := root.getroottree().docinfo.internalDTD) is not None:
        if declarations.entities():
            raise FactsegError("it declares XML entities, which are never expanded")
        if (entity := next(root.iter(etree.Entity), None)) is not None:
            raise FactsegError(f"it uses the XML entity {entity.text}, which is never expanded")
    return root


def render(root: Any, *, keep_line_ends: bool = False) -> str:
    parts: list[str] = []
    breaks = length = 0  # line ends that are owed before the next text
    marker = ""
    preformatted = [keep_line_ends]
    counters: dict[Any, int] = {}

    def add(text: str | None) -> None:
        nonlocal breaks, length, marker
        if not text:
            return
        for index, line in enumerate(text.split("\n") if preformatted[-1] else [text]):
            breaks += index > 0
            line = _SPACES.sub(" ", line) if "\n" in line or "  " in line or "\t" in line else line
            if breaks or not parts or parts[-1].endswith(" "):
                line = line.lstrip(" ")
            if not line or (breaks and line.isspace()):
                continue
            if breaks and parts:
                parts[-1] = parts[-1].rstrip(" ")
                parts.append("\n" * min(breaks, 2))
            parts.append(marker + line)
            breaks, marker = 0, ""
            length += len(line)
            check_characters(length)

    for event, element in etree.iterwalk(root, events=("start", "end")):
        tag = element.tag.rpartition("}")[2].lower()
        breaks = max(breaks, 2 if tag in _PARAGRAPHS else tag in _LINES)
        if event == "start":
            breaks += tag == "br"
            if tag == "li":
                marker = _list_marker(element, counters)
            styled = bool(_KEEPS_LINES.search(element.get("style", "")))
            preformatted.append(preformatted[-1] or tag == "pre" or styled)
            add(element.text)
        else:
            preformatted.pop()
            if tag == "li":
                marker = ""
            if element is not root:
                add(element.tail)
    return "".join(parts).replace("\xad", "").strip()  # soft hyphens are not shown


def _list_marker(item: Any, counters: dict[Any, int]) -> str:
    """Lawyers cite paragraphs by number, and an ordered list's numbers are not in its text."""
    parent = item.getparent()
    if parent is None or parent.tag != "ol" or parent.get("type", "1") != "1":
        return ""
    stated = item.get("value", "" if parent in counters else parent.get("start", ""))
    counters[parent] = int(stated) if stated.isdecimal() else counters.get(parent, 0) + 1
    return f"{counters[parent]}. "
