"""HTML inside a text field, as scrapers and publishers' APIs leave it."""

import html
import re

_BREAKS = "br|p|div|li|tr|h[1-6]"
_NAMES = (
    f"{_BREAKS}|a|b|i|u|s|em|strong|span|font|sup|sub|small|mark|abbr|cite|code|pre|hr|img|ul|ol"
    "|dl|dt|dd|table|thead|tbody|tfoot|caption|colgroup|col|td|th|blockquote|center|section|article"
    r"|main|header|footer|nav|html|head|body|title|meta|link|script|style|[ovw]:\w+"
)
_ENDING = r"(?:\s[^<>]*+|/)?>"
_BREAK = re.compile(rf"</?(?:{_BREAKS}){_ENDING}", re.IGNORECASE)
_TAG = re.compile(rf"<(?:/?(?:{_NAMES}){_ENDING}|[!?][^<>]*+>)", re.IGNORECASE)
# Courts write <PERSONNE1> and <anonymisé> in place of names.
_NOT_A_TAG = re.compile(rf"(?!{_TAG.pattern}|<!--)<", re.IGNORECASE)
_TAG_OR_ENTITY = re.compile(rf"{_TAG.pattern}|&#?\w{{1,8}};", re.IGNORECASE)


def without_markup(text: str, *, keep_offsets: bool = False) -> str:
    """The text as a browser shows it if tags break its lines, and otherwise the text itself."""
    if "<" not in text:
        return text
    breaks = len(_BREAK.findall(text))
    is_document = bool(_TAG.match(text.lstrip()))
    if not breaks or not (is_document or breaks * 4 > text.count("\n")):
        return text  # it only quotes a tag
    if keep_offsets:
        return _TAG_OR_ENTITY.sub(_blanked, text)
    return render_fragment(text, keep_line_ends=not is_document)


def render_fragment(markup: str, *, keep_line_ends: bool = False) -> str:
    from lxml import etree

    from .markup import parse_html, render

    page = parse_html(_NOT_A_TAG.sub("&lt;", markup))
    if page is None:
        return ""
    etree.strip_elements(page, "head", "script", "style", with_tail=False)
    return render(page, keep_line_ends=keep_line_ends)


def _blanked(match: re.Match[str]) -> str:
    shown = (
        "\n" if _BREAK.match(match[0]) else "" if match[0][0] == "<" else html.unescape(match[0])
    )
    return shown.ljust(len(match[0]))
