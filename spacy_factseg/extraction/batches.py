"""Group pieces into batches, the unit that goes to a worker and comes back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..formats import Decision, Problem
from ..formats.pieces import Piece
from .summary import Summary

BATCH_BYTES = 500_000  # a few tenths of a second for the shipped pipelines
_BATCH_PIECES = 256


@dataclass(slots=True)
class Batch:
    pieces: list[Piece]
    input_bytes: int = 0  # its share of the progress bar


@dataclass(slots=True)
class Result:
    input_bytes: int
    chunks: list[Any] = field(default_factory=list)  # what the writer's `encode` gave
    problems: list[Problem] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)  # what the pipeline warned of
    pipeline: str = ""  # its identity, if it ran
    summary: Summary = field(default_factory=Summary)


def make_batches(pieces: Iterable[Piece], position: Callable[[], int]) -> Iterator[Batch]:
    pending: list[Piece] = []
    size = reported = 0
    for piece in pieces:
        pending.append(piece)
        size += len(piece.text) if isinstance(piece, Decision) else getattr(piece, "size", 0)
        if size >= BATCH_BYTES or len(pending) >= _BATCH_PIECES:
            advance = max(0, position() - reported)
            yield Batch(pending, advance)
            pending, size, reported = [], 0, reported + advance
    if pending:
        yield Batch(pending, max(0, position() - reported))
