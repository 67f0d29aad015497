"""Saved web pages: the decision without the site around it."""

import re
from itertools import islice
from typing import Any

from lxml import etree

from ...errors import FactsegError
from ..charsets import decode
from ..decision import Decision
from ..documents import File
from ..sniffing import has_prose, kind_by_signature
from .markup import parse_html, render

# courdecassation.fr puts headings of its own between these blocks of the court's text.
_JUDILIBRE_ZONES = etree.XPath("//*[contains(@class, 'decision-accordeon--contenu')]")
_MAIN_PARTS = etree.XPath(
    "//main | //article | //*[@role='main' or @id='originalDocument']"
    " | //*[contains(@class, 'decision-element--texte-decision')]"
)
_NEVER_TEXT = ("head", "script", "style", "template", "noscript", "svg", "select", "del")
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
# Publishers put the court's text, and nothing else, in these.
_COURT_TEXT = etree.XPath("//*[@id='originalDocument' or contains(@class, 'documentcontent')]")
_SENTENCE_CHARACTERS = 60
_MAX_FRAMES = 50


def read_into(decision: Decision, file: File) -> None:
    decision.text, frames = _read_page(decode(file.data))
    missing = []
    # Some sites show the decision in a frame, inside a page that has little else.
    for address in islice(frames, _MAX_FRAMES):
        data = file.frame(address)
        if not data or kind_by_signature(data):
            missing.append(address)
            continue
        text, inner = _read_page(decode(data))
        decision.text = max(decision.text, text, key=len)
        folder = address.rpartition("/")[0]
        frames += [
            a if ":" in a or not folder else f"{folder}/{a.removeprefix('./')}" for a in inner
        ]
    if missing and not has_prose(decision.text):
        raise FactsegError(
            f"its content is in a frame that cannot be read with it ({missing[0][:200]}): "
            "save the frame itself, or the complete page"
        )


def _read_page(markup: str) -> tuple[str, list[str]]:
    """Its text, and the addresses of its frames."""
    page = parse_html(markup)
    if page is None:
        return "", []
    etree.strip_elements(page, *_NEVER_TEXT, with_tail=False)
    frames = [frame.get("src", "") for frame in page.iter("iframe", "frame", "embed")]
    etree.strip_elements(page, "iframe", "noframes", with_tail=False)
    if zones := _JUDILIBRE_ZONES(page):
        return "\n\n".join(render(zone) for zone in zones), []
    _drop_furniture(page)
    lengths = _text_lengths(page)
    main_parts = [part for part in _MAIN_PARTS(page) if _is_whole(part, lengths, page)]
    return render(main_parts[-1] if main_parts else page), list(filter(None, frames))


def _is_whole(part: Any, lengths: dict[Any, int], page: Any) -> bool:
    """A page may give each section of a decision its own <article>."""
    return lengths[part] * 2 > lengths[page] and (
        part.tag != "article" or len(page.findall(".//article")) == 1
    )


def _drop_furniture(page: Any) -> None:
    lengths = _text_lengths(page)
    # Whatever its name, what holds most of the prose holds the decision.
    prose = _text_lengths(page, outside_links=True)
    link_lists = set()
    for element, length in lengths.items():
        if prose[element] * 2 <= prose[page] and element is not page:
            if _is_furniture(element):
                element.clear(keep_tail=True)
            elif element.tag in ("ul", "div", "td") and prose[element] * 5 < length:
                link_lists.add(element)
    for element in _outside_the_text(page, link_lists) if link_lists else ():
        if len(element.findall(".//a")) >= 3:
            element.clear(keep_tail=True)


def _outside_the_text(page: Any, link_lists: set[Any]) -> list[Any]:
    """Links between a decision's sentences are its citations. Those around it are menus."""
    link_lists = link_lists.difference(*(part.iter() for part in _COURT_TEXT(page)))
    before: list[Any] | None = None
    since_sentence = []
    for event, element in etree.iterwalk(page, events=("start", "end")):
        if event == "start" and element in link_lists:
            since_sentence.append(element)
        text = element.tail if event == "end" else element.text if element.tag != "a" else ""
        if len((text or "").strip()) >= _SENTENCE_CHARACTERS:
            before = since_sentence if before is None else before
            since_sentence = []
    return (before or []) + since_sentence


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
