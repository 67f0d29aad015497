"""One array of sentence rows, shared out among documents or batches."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any


def split_rows(rows: Any, counts: Sequence[int]) -> list[Any]:
    return [rows[start:end] for start, end in pairwise(accumulate(counts, initial=0))]


def batches_by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices in batches that pad to at most `budget` items, each with its longest first."""
    order = sorted(range(len(lengths)), key=lambda i: -lengths[i])
    start = 0
    while start < len(order):
        size = max(budget // lengths[order[start]], 1)
        yield order[start : start + size]
        start += size
