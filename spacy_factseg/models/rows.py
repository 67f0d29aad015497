"""One array of sentence rows, shared out among documents."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any


def split_rows(rows: Any, counts: Sequence[int]) -> list[Any]:
    return [rows[start:end] for start, end in pairwise(accumulate(counts, initial=0))]
