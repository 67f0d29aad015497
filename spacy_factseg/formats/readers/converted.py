"""The text of a document that anydoc parses. `to_document` works on this machine only."""

from collections.abc import Iterator
from typing import Any, Literal

import anydoc

from ...errors import FactsegError
from ..limits import check_characters
from ..sniffing import ENCRYPTED
from .numbering import spell

_STYLES = {
    "lower_alpha": "lowerLetter",
    "upper_alpha": "upperLetter",
    "lower_roman": "lowerRoman",
    "upper_roman": "upperRoman",
}


def text_of(data: bytes, kind: Literal["doc", "odt"]) -> str:
    """One paragraph a line, with its number. Headers, footers and notes are left out."""
    try:
        document = anydoc.to_document(data, kind)
    except anydoc.EncryptedError as error:
        raise FactsegError(ENCRYPTED) from error
    lines, length = [], 0
    for line in _lines(document.blocks):
        lines.append(line)
        length += len(line)
        check_characters(length)
    return "\n".join(lines).replace("\xad", "").strip()


def _lines(blocks: list[Any]) -> Iterator[str]:
    for block in blocks:
        if block.list is not None:
            yield from _items(block.list)
        elif block.table is not None:
            for slot in (slot for row in block.table.grid for slot in row if slot.cell):
                yield from _lines(slot.cell.blocks)
        elif block.blocks is not None:
            yield from _lines(block.blocks)
        else:
            yield block.text or _inline(block.content or [])


def _items(listing: Any) -> Iterator[str]:
    for number, item in enumerate(listing.items, listing.start):
        label = f"{spell(number, _STYLES.get(listing.marker, ''))}."
        label = item.marker_label or ("-" if listing.marker == "bullet" else label)
        blocks = item.blocks
        lines = _lines(blocks)
        if blocks and blocks[0].list is None and (first := next(lines, "")).strip():
            yield f"{label} {first}"
        yield from lines


def _inline(parts: list[Any]) -> str:
    return "".join(
        "\n" if part.kind == "line_break" else part.text or _inline(part.content or [])
        for part in parts
    )
