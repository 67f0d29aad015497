"""Spots the same decision published twice, so that it is not both trained and tested on."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ..lang import fold

Runs = NDArray[np.uint32]

_WORD = re.compile(r"\w+")
_MULTIPLIERS = np.random.RandomState(0).randint(1, 2**62, 8, dtype=np.int64) | 1
# One run in so many is indexed, and the first few of a text that is too short to have one.
_SAMPLED, _ALWAYS = 16, 4
# Formulaic decisions share runs. Following only their latest holders keeps the time linear.
_HOLDERS, _CANDIDATES = 20, 3
_PRINTS, _RUNS_A_PRINT = 6, 8


def _runs(text: str, length: int) -> Runs:
    """The sorted hashes of a text's runs of words, without case, accents or punctuation."""
    hashes = [crc32(word.encode()) for word in _WORD.findall(fold(text))]
    words = np.array(hashes + [0] * (length - len(hashes)), dtype=np.int64)
    runs = np.lib.stride_tricks.sliding_window_view(words, length) @ _MULTIPLIERS[:length]
    return np.unique((runs >> 32).astype(np.uint32))


class DuplicateFinder:
    """Two texts match if they have in common `share` of the runs of one, which `of` picks.

    The defaults find copies.
    """

    def __init__(self, words: int = 5, share: float = 0.92, of: Callable = max) -> None:
        self._words, self._share, self._of = words, share, of
        self._texts: list[Runs] = []
        self._holders: dict[int, list[int]] = defaultdict(list)

    @classmethod
    def of_overlaps(cls) -> "DuplicateFinder":
        """One of two may lack its header or its end. Quoting the same statute shares less."""
        return cls(words=8, share=0.25, of=min)

    def add(self, text: str) -> None:
        self._add(_runs(text, self._words))

    def holds(self, text: str) -> bool:
        return self._holds(_runs(text, self._words))

    def is_new(self, text: str) -> bool:
        """Whether `text` differs from all those added. If so, it is now among them."""
        if is_new := not self._holds(runs := _runs(text, self._words)):
            self._add(runs)
        return is_new

    def _add(self, runs: Runs) -> None:
        for run in _sample(runs):
            self._holders[run].append(len(self._texts))
        self._texts.append(runs)

    def _holds(self, runs: Runs) -> bool:
        held = Counter(i for run in _sample(runs) for i in self._holders.get(run, [])[-_HOLDERS:])
        return any(
            len(np.intersect1d(runs, other, assume_unique=True))
            >= self._share * self._of(len(runs), len(other))
            for other in (self._texts[i] for i, _ in held.most_common(_CANDIDATES))
        )


def _sample(runs: Runs) -> list[int]:
    return np.union1d(runs[runs % _SAMPLED == 0], runs[:_ALWAYS]).tolist()


def fingerprints(text: str) -> list[int]:
    """A few numbers, most of which a copy shares. No word or phrase can be looked up in them."""
    runs = _runs(text, 5)
    samples = (runs[runs % _PRINTS == part][:_RUNS_A_PRINT] for part in range(_PRINTS))
    return [crc32(sample.astype("<u4").tobytes()) for sample in samples if len(sample)]
