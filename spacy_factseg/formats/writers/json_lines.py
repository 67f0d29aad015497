"""JSON Lines: one record a line."""

from collections.abc import Iterable
from typing import IO

from ..records import to_json, to_record
from . import Annotated

# JSON allows these in strings, but Python's splitlines and some editors end a line at them.
_LINE_ENDS = {chr(code).encode(): b"\\u%04x" % code for code in (0x85, 0x2028, 0x2029)}


def encode(batch: Annotated) -> bytes:
    lines = b"".join(to_json(to_record(*pair)) + b"\n" for pair in batch)
    for character, escape in _LINE_ENDS.items():
        lines = lines.replace(character, escape)
    return lines


def write(chunks: Iterable[bytes], stream: IO[bytes]) -> None:
    for chunk in chunks:
        rest = memoryview(chunk)
        while rest:  # under PYTHONUNBUFFERED, a filling disk takes part of a write without an error
            rest = rest[stream.write(rest) :]
        stream.flush()
