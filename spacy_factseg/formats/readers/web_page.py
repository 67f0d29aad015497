"""Saved web pages: the decision without the site around it."""

import re
from typing import Any

import lxml.html
from lxml import etree

from ...errors import FactsegError
from ..charsets import decode
from ..decision import Decision
from .markup import render

# courdecassation.fr puts headings of its own between these blocks of the court's text.
_JUDILIBRE_ZONES = etree.XPath("//*[contains(@class, 'decision-accordeon--contenu')]")
_MAIN_PARTS = etree.XPath(
    "//main | //article | //*[@role='main' or @id='originalDocument']"
    " | //*[contains(@class, 'decision-element--texte-decision')]"
)
_NEVER_TEXT = ("head", "script", "style", "template", "noscript", "svg", "iframe", "select", "del")
_FURNITURE_TAGS = frozenset(["nav", "aside", "footer", "dialog", "button", "label", "textarea"])
_FURNITURE_ROLES = re.compile(
    "navigation|banner|contentinfo|complementary|search|dialog|menu|doc-(foot|end)note|doc-noteref"
)
_FURNITURE_NAMES = re.compile(
    r"(?<![a-z])(menus?|nav|navbar|navigation|sidebar|breadcrumbs?|footer|cookies?|toolbar"
    r"|share|sr-only|footnotes?|(ftn|edn|sdfootnote)\d+|msofootnotetext|msoheader|msofooter)"
    r"(?![a-z])",
    re.IGNORECASE,
)
_NOTE_CALL = re.compile(r"#(_ftn|_edn|sdfootnote|fn)\d")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def read_into(decision: Decision, data: bytes) -> None:
    parser = lxml.html.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    # Browsers show what follows these tags; libxml2 drops it.
    markup = re.sub(r"(?i)</(body|html)\s*>", "", decode(data))
    page = etree.fromstring(markup.encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise FactsegError(f"broken page, or nested too deeply ({fatal[0].message.strip()})")
    if page is None:
        return
    etree.strip_elements(page, *_NEVER_TEXT, with_tail=False)
    if zones := _JUDILIBRE_ZONES(page):
        decision.text = "\n\n".join(render(zone) for zone in zones)
        return
    _drop_furniture(page)
    lengths = _text_lengths(page)
    main_parts = [part for part in _MAIN_PARTS(page) if _is_whole(part, lengths, page)]
    decision.text = render(main_parts[-1] if main_parts else page)


def _is_whole(part: Any, lengths: dict[Any, int], page: Any) -> bool:
    """A page may give each section of a decision its own <article>."""
    return lengths[part] * 2 > lengths[page] and (
        part.tag != "article" or len(page.findall(".//article")) == 1
    )


def _drop_furniture(page: Any) -> None:
    lengths = _text_lengths(page)
    # Whatever its name, what holds most of the prose holds the decision.
    prose = _text_lengths(page, outside_links=True)
    for element, length in lengths.items():
        if prose[element] * 2 <= prose[page] and element is not page:
            is_link_list = element.tag in ("ul", "div", "td") and prose[element] * 5 < length
            if _is_furniture(element) or (is_link_list and len(element.findall(".//a")) >= 3):
                element.clear(keep_tail=True)


def _is_furniture(element: Any) -> bool:
    if element.tag == "header":
        return next(element.iterancestors("main", "article", "section"), None) is None
    if element.tag == "button" and element.getparent().tag in ("h1", "h2", "h3", "h4"):
        return False  # the title of a folding section
    return element.tag in _FURNITURE_TAGS or bool(
        element.attrib
        and (
            element.get("hidden") is not None
            or element.get("title") in ("header", "footer")  # LibreOffice's export
            or _NOTE_CALL.match(element.get("href", ""))
            or _HIDDEN.search(element.get("style", ""))
            or _FURNITURE_ROLES.search(element.get("role", ""))
            or _FURNITURE_NAMES.search(f"{element.get('id', '')} {element.get('class', '')}")
        )
    )


def _text_lengths(page: Any, *, outside_links: bool = False) -> dict[Any, int]:
    """The amount of text under each element, children before parents."""
    lengths: dict[Any, int] = {}
    for _, element in etree.iterwalk(page, events=("end",)):
        length = len((element.text or "").strip())
        length += sum(lengths[child] + len((child.tail or "").strip()) for child in element)
        is_link = element.tag == "a" and "href" in element.attrib
        lengths[element] = 0 if outside_links and is_link else length
    return lengths
