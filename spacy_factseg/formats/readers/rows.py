"""What JSON, CSV, Parquet and spreadsheet tables have in common."""

import unicodedata
from collections.abc import Collection, Iterator
from itertools import islice
from typing import IO, Any, NamedTuple

from ...errors import FactsegError
from ..limits import MAX_BLANK_LINES, check_bytes

MAX_TITLE_ROWS = 20  # above a header
_LINE_PART = 1 << 20


class RawRow(NamedTuple):
    place: str
    value: Any  # the row, or the FactsegError that says what is wrong with it
    size: int = 0
    parsed: bool = True


def find_field(names: Collection[str], wanted: str) -> str | None:
    """The name that is `wanted`, or else differs only in case, padding or accent encoding."""
    if wanted in names:
        return wanted
    folded = _fold(wanted)
    return next((name for name in names if _fold(name) == folded), None)


def locate(row: Any, wanted: str) -> tuple[dict[str, Any], str] | None:
    """The object that holds a field, and its name there. Dots lead into nested objects."""
    if not isinstance(row, dict):
        return None
    if (key := find_field(row, wanted)) is not None:
        return row, key
    outer, _, rest = wanted.partition(".")
    key = find_field(row, outer) if rest else None
    return None if key is None else locate(row[key], rest)


def column_names(header: list[str], text_field: str) -> list[str]:
    """A name for each column, even one that is unnamed or named twice."""
    if header.count(find_field(header, text_field) or "") > 1:
        raise FactsegError(f"two columns are named {text_field!r}")
    firsts = {name: index for index, name in reversed(list(enumerate(header)))}
    return [
        name if name and firsts[name] == index else f"{name or 'column'}_{index + 1}"
        for index, name in enumerate(header)
    ]


def _paths(names: Collection[str], depth: int = 3) -> Iterator[str]:
    for name in names:
        value = names[name] if isinstance(names, dict) and depth else None
        value = value[0] if isinstance(value, list) and value else value
        if isinstance(value, dict) and value:
            yield from (f"{name}.{path}" for path in _paths(value, depth - 1))
        else:
            yield name


def missing_field(names: Collection[str], wanted: str) -> FactsegError:
    found = ", ".join(repr(name[:50]) for name in islice(_paths(names), 15)) or "none"
    return FactsegError(f"no field {wanted!r}: choose one with --text-field (found: {found})")


def bounded_lines(stream: IO[str]) -> Iterator[str]:
    blanks = 0
    while line := stream.readline(_LINE_PART):
        blanks = blanks + 1 if line.isspace() else 0
        if blanks > MAX_BLANK_LINES:
            raise FactsegError(f"too large: over {MAX_BLANK_LINES:,} blank lines in a row")
        if len(line) == _LINE_PART:
            parts = [line]
            while not parts[-1].endswith(("\n", "\r")) and (part := stream.readline(_LINE_PART)):
                parts.append(part)
                check_bytes(len(parts) * _LINE_PART)
            line = "".join(parts)
        yield line


def check_characters_are_valid(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise FactsegError("not in the encoding of the rest: save the file as UTF-8") from error


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()
