"""Spots the same decision published twice, so that it is not both trained and tested on."""

import re
from collections import defaultdict
from zlib import crc32

import numpy as np

from ..lang import fold

_SHINGLE_WORDS = 5
_BANDS, _BAND_SIZE = 8, 8
_SIMILAR = 0.9
_MULTIPLIERS = np.random.RandomState(0).randint(1, 2**62, _BANDS * _BAND_SIZE, dtype=np.int64) | 1
_WORD = re.compile(r"\w+")


class DuplicateFinder:
    """MinHash over runs of five words. Case, accents, spacing and punctuation are ignored."""

    def __init__(self) -> None:
        self._by_band: dict[tuple[int, bytes], list[np.ndarray]] = defaultdict(list)

    def is_new(self, text: str) -> bool:
        """Whether `text` differs from all those seen. If so, it is now among them."""
        signature = _signature(text)
        bands = [(i, band.tobytes()) for i, band in enumerate(signature.reshape(_BANDS, -1))]
        # Formulaic decisions share bands; looking at the latest few keeps the time linear.
        candidates = (seen for band in bands for seen in self._by_band.get(band, [])[-20:])
        if any((signature == seen).mean() >= _SIMILAR for seen in candidates):
            return False
        for band in bands:
            self._by_band[band].append(signature)
        return True


def _signature(text: str) -> np.ndarray:
    hashes = [crc32(word.encode()) for word in _WORD.findall(fold(text))]
    words = np.array(hashes + [0] * _SHINGLE_WORDS, dtype=np.int64)
    shingles = np.lib.stride_tricks.sliding_window_view(words, _SHINGLE_WORDS)
    keys = shingles @ _MULTIPLIERS[:_SHINGLE_WORDS]
    keys ^= keys >> 31
    return np.array([(keys * multiplier).min() for multiplier in _MULTIPLIERS])
