"""Rich Text Format. striprtf leaves out headers, footers and footnotes."""

import re

from striprtf.striprtf import rtf_to_text

from ...errors import FactsegError
from ...limits import MAX_CHARACTERS
from ..charsets import decode
from ..decision import Decision
from ..limits import check_characters

_PICTURE_DATA = re.compile(r"[0-9a-f]{64}[0-9a-f\r\n]*(\})?")
_CONTROL = re.compile(r"\\(?:[a-z]+-?\d* ?|'.)|[{}\r\n]")
_REWRITES = {
    r"\{\\field\{": r"{\\field {",  # else striprtf adds each link's address to the text
    r"\\(nest)?cell\b": r"\\par",  # else it joins cells with "|"
    r"\\pntext\b": r"\\listtext",  # else it drops paragraph numbers
    r"(\{[^{}]{0,200}?)\\deleted\b(?=[^{}]*+(?<!\\deleted0)\})(?![^{}]*\\deleted0)": r"\1\\*",
    r"\\-": "",  # optional hyphens
}


def read_into(decision: Decision, data: bytes) -> None:
    markup = data.decode("latin-1") if b"\\bin" in data else decode(data)
    if not markup.lstrip().startswith("{\\rtf"):
        raise FactsegError("broken file (it does not begin as RTF does)")
    markup = _PICTURE_DATA.sub(lambda run: run[1] or run[0], markup).replace("\\\\", "\\'5c")
    opened, closed = (markup.count(brace) - markup.count("\\" + brace) for brace in "{}")
    if opened > closed and "\\bin" not in markup:
        raise FactsegError("broken file (it is cut short)")
    if len(markup) > MAX_CHARACTERS:  # striprtf takes a second for each million characters
        check_characters(len(_CONTROL.sub("", markup)))
    for pattern, replacement in _REWRITES.items():
        markup = re.sub(pattern, replacement, markup)
    text = rtf_to_text(markup)
    # RTF writes a character beyond U+FFFF as two halves.
    decision.text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()
