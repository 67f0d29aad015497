"""Markdown, without its marks."""

import re

from markdown_it import MarkdownIt

from ..charsets import decode
from ..decision import Decision
from ..documents import File
from ..limits import check_characters
from .field_markup import render_fragment

_FRONT_MATTER = re.compile(r"\A---\n(?:\w+:.*\n(?:[ -] .*\n)*+)++---\n")
_FOOTNOTES = re.compile(r"^\[\^\w+\]:.*(?:\n {4}.*)*|\[\^\w+\]", re.MULTILINE)


def read_into(decision: Decision, file: File) -> None:
    source = decode(file.data).replace("\r\n", "\n")
    check_characters(len(source))
    # These rules would renumber "7.", and take an indented or "[1]: " paragraph for something else.
    parser = MarkdownIt("commonmark", {"breaks": True}).disable(["list", "code", "reference"])
    markup = parser.enable("table").render(_FOOTNOTES.sub("", _FRONT_MATTER.sub("", source)))
    decision.text = render_fragment(markup)
