"""Spots a judgment that two labelled sets share, though one may lack its header or its end."""

import re
from collections import Counter, defaultdict
from zlib import crc32

import numpy as np

from ..lang import fold
from .labelled import LabelledText

_RUN_WORDS = 8
# Judgments that merely quote the same statute or precedent share less of their text than this.
_SHARED = 0.25
# A run of words found in so many judgments is a formula, and following it would be quadratic.
_FORMULA = 10
_WORD = re.compile(r"\w+")
_MULTIPLIERS = np.random.RandomState(0).randint(1, 2**62, _RUN_WORDS, dtype=np.int64)


def _runs(text: str) -> list[int]:
    hashes = [crc32(word.encode()) for word in _WORD.findall(fold(text))]
    words = np.array(hashes + [0] * (_RUN_WORDS - len(hashes)), dtype=np.int64)
    runs = np.lib.stride_tricks.sliding_window_view(words, _RUN_WORDS) @ _MULTIPLIERS
    return np.unique(runs).tolist()


def without_overlap(texts: list[LabelledText], others: list[LabelledText]) -> list[LabelledText]:
    """The `texts` that share less than a quarter of the shorter text with each of `others`."""
    holders: dict[int, list[int]] = defaultdict(list)
    sizes = []
    for index, other in enumerate(others):
        sizes.append(len(runs := _runs(other.text)))
        for run in runs:
            holders[run].append(index)

    def overlaps(text: LabelledText) -> bool:
        runs = _runs(text.text)
        found = (holders[run] for run in runs if run in holders)
        shared = Counter(index for held in found if len(held) < _FORMULA for index in held)
        return any(n >= _SHARED * min(len(runs), sizes[index]) for index, n in shared.items())

    return [text for text in texts if not overlaps(text)]
