"""One array of sentence rows, shared out among documents or batches."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

# One more recurrent step costs about as much as this many padded sentences.
_STEP_COST = 12


def split_rows(rows: Any, counts: Sequence[int]) -> list[Any]:
    return [rows[start:end] for start, end in pairwise(accumulate(counts, initial=0))]


def rounded_up(number: int, bits: int) -> int:
    """The least number from `number` on that has at most `bits` significant bits."""
    step = 1 << max(number.bit_length() - bits, 0)
    return -(-number // step) * step


def batches_by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices in batches that pad to at most `budget` items, each with its longest first."""
    order = sorted(range(len(lengths)), key=lambda i: -lengths[i])
    start = 0
    while start < len(order):
        size = max(budget // lengths[order[start]], 1)
        yield order[start : start + size]
        start += size


def similar_lengths(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indices of the non-empty documents, in groups that waste little on padding."""
    order = sorted(filter(lengths.__getitem__, range(len(lengths))), key=lambda i: -lengths[i])
    start = 0
    for position, i in enumerate(order):
        padding_saved = (lengths[order[start]] - lengths[i]) * (len(order) - position)
        if 3 * lengths[i] < 2 * lengths[order[start]] and padding_saved > _STEP_COST * lengths[i]:
            yield order[start:position]
            start = position
    if order:
        yield order[start:]
