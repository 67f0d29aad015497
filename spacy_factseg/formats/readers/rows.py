"""What JSON, CSV and Parquet tables have in common."""

import unicodedata
from collections.abc import Collection, Iterator
from typing import IO, Any, NamedTuple

from ...errors import FactsegError
from ..limits import MAX_BLANK_LINES, check_bytes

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


def missing_field(names: Collection[str], wanted: str) -> FactsegError:
    found = ", ".join(repr(name[:30]) for name in list(names)[:15]) or "none"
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
