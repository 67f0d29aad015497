"""JSON Lines, and JSON: one decision, a list of them, or a page of Judilibre results."""

import re
from collections.abc import Iterator
from typing import IO, Any

from ...errors import FactsegError
from ..charsets import decode, decode_head, open_text
from ..decision import Unrelated
from ..sniffing import has_prose
from ..streams import read_whole
from .rows import RawRow, bounded_lines, check_characters_are_valid, locate, missing_field

_OBJECT_A_LINE = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")
_ONE_VALUE = re.compile(r"\s*(\[\s*\{|\{[ \t]*[\r\n])")


def read_json(
    stream: IO[bytes], head: bytes, text_field: str, *, lines_expected: bool
) -> Iterator[RawRow]:
    """Either layout is found under either extension, so the content has the last word."""
    start, encoding = decode_head(head)
    if _OBJECT_A_LINE.match(start) or (lines_expected and not _ONE_VALUE.match(start)):
        _check_first_lines(start, text_field)
        is_blank = True
        for number, line in enumerate(bounded_lines(open_text(stream, encoding)), 1):
            if not line.isspace():
                is_blank = False
                # Files joined with `cat` keep their byte-order marks.
                yield RawRow(f"line {number}", line.lstrip("\ufeff"), len(line), parsed=False)
        if is_blank:
            raise FactsegError("empty: it has no rows")
        return
    text = decode(read_whole(stream))
    value = parse_json(text)
    rows = rows_of(value, text_field)
    if rows and not any(locate(row, text_field) for row in rows):
        error = missing_field(rows[0] if isinstance(rows[0], dict) else [], text_field)
        may_be_decision = rows[0] is not value or has_prose(str(value))
        raise error if may_be_decision else Unrelated(str(error))
    for number, row in enumerate(rows, 1):
        yield RawRow("" if row is value else f"item {number}", row, len(text) // len(rows))


def _check_first_lines(start: str, text_field: str) -> None:
    """A wrong field name is one problem, not one for each of a million lines."""
    first = None
    for line in filter(str.strip, start.split("\n")[:-1]):
        try:
            rows = rows_of(parse_json(line), text_field)
        except FactsegError:
            return
        for row in rows:
            if not isinstance(row, dict) or locate(row, text_field):
                return
            first = first or row
    if first:
        raise missing_field(first, text_field)


def parse_json(text: str) -> Any:
    from pydantic_core import from_json

    try:
        return from_json(text)
    except (ValueError, TypeError) as error:
        check_characters_are_valid(text)
        cause = str(error).replace("at line 1 column", "at column")
        raise FactsegError(f"not valid JSON ({cause})") from error


def rows_of(value: Any, text_field: str) -> list[Any]:
    """A list's items, a page's results, the list that the field's path leads through, or itself."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or locate(value, text_field):
        return [value]
    names = text_field.split(".")
    for count in range(1, len(names)):
        found = locate(value, ".".join(names[:count]))
        if found and isinstance(items := found[0][found[1]], list):
            for name in reversed(names[:count]):  # so that the same path leads to each text
                items = [{name: item} for item in items]
            return items
    return value["results"] if isinstance(value.get("results"), list) else [value]
