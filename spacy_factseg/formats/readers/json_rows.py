"""JSON Lines, and JSON: one decision, a list of them, or a page of Judilibre results."""

import re
from collections.abc import Iterator
from typing import IO, Any

from ...errors import FactsegError
from ..charsets import decode, decode_head, open_text
from ..decision import Unrelated
from ..limits import MAX_FILE_BYTES, check_bytes
from .rows import RawRow, bounded_lines, check_characters_are_valid, find_field, missing_field

_OBJECT_A_LINE = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")
_ONE_VALUE = re.compile(r"\s*(\[\s*\{|\{[ \t]*[\r\n])")
_PROSE = re.compile(r'"[^"]{500}')


def read_json(
    stream: IO[bytes], head: bytes, text_field: str, *, lines_expected: bool
) -> Iterator[RawRow]:
    """Either layout is found under either extension, so the content has the last word."""
    start, encoding = decode_head(head)
    if _OBJECT_A_LINE.match(start) or (lines_expected and not _ONE_VALUE.match(start)):
        _check_first_lines(start, text_field)
        for number, line in enumerate(bounded_lines(open_text(stream, encoding)), 1):
            if not line.isspace():
                # Files joined with `cat` keep their byte-order marks.
                yield RawRow(f"line {number}", line.lstrip("\ufeff"), len(line), parsed=False)
        return
    data = bytearray()
    while part := stream.read(MAX_FILE_BYTES // 100):
        data += part
        check_bytes(len(data))
    text = decode(bytes(data))
    value = parse_json(text)
    rows = rows_of(value, text_field)
    if rows and not any(isinstance(row, dict) and find_field(row, text_field) for row in rows):
        error = missing_field(rows[0] if isinstance(rows[0], dict) else [], text_field)
        raise error if rows[0] is not value or _PROSE.search(text) else Unrelated(str(error))
    for number, row in enumerate(rows, 1):
        yield RawRow("" if row is value else f"item {number}", row, len(text) // len(rows))


def _check_first_lines(start: str, text_field: str) -> None:
    """A wrong field name is one problem, not one for each of a million lines."""
    if f'"{text_field.casefold()}"' in start.casefold():
        return
    try:
        rows = [row for line in start.split("\n")[:-1] for row in rows_of(parse_json(line), "")]
    except FactsegError:
        return
    if rows and all(isinstance(row, dict) and not find_field(row, text_field) for row in rows):
        raise missing_field(rows[0], text_field)


def parse_json(text: str) -> Any:
    from pydantic_core import from_json

    try:
        return from_json(text)
    except (ValueError, TypeError) as error:
        check_characters_are_valid(text)
        cause = str(error).replace("at line 1 column", "at column")
        raise FactsegError(f"not valid JSON ({cause})") from error


def rows_of(value: Any, text_field: str) -> list[Any]:
    if isinstance(value, list):
        return value
    is_page = isinstance(value, dict) and isinstance(value.get("results"), list)
    return value["results"] if is_page and not find_field(value, text_field) else [value]
