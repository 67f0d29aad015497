"""Which hashed features occur in enough training documents to be learned from.

A network that sees names, dates and rare phrases learns its training decisions by heart, and then
has no reason to learn what marks a boundary in others.
"""

import math

import numpy as np

from .bits import Bits, bits_where, no_bits
from .features import HASHES, Features

# The model attribute that holds the common features. Without it, every feature counts.
COMMON = "common_features"


def nothing_common() -> Bits:
    return no_bits(HASHES)


class FeatureCensus:
    """Counts documents as they come, since a corpus may be a stream.

    Features that were common before this run stay so: a model keeps what it has learned.
    """

    def __init__(self, min_share: float) -> None:
        self._min_share = min_share
        self._latest: Bits | None = None

    def updated(self, common: Bits, features: Features) -> Bits:
        """The common features, once the documents of one more batch are counted."""
        if common is not self._latest:  # a model that is new, or just loaded
            self._inherited, self._documents = common, 0
            self._counts = np.zeros(HASHES, dtype=np.int32)
        for hashes in features.by_document():
            # Indexed addition counts a repeated index once.
            self._counts[hashes] += 1
            self._documents += 1
        frequent = self._counts >= max(math.ceil(self._min_share * self._documents), 1)
        self._latest = self._inherited | bits_where(frequent)
        return self._latest
