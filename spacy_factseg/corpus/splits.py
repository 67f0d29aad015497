"""Shares a corpus out among training, development and test."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..errors import FactsegError
from .duplicates import DuplicateFinder
from .labelled import LabelledText

USUAL_SHARES = (75, 10, 15)


class Splits(NamedTuple):
    train: Sequence[LabelledText]
    dev: Sequence[LabelledText]
    test: Sequence[LabelledText] = ()
    # From other sources or from a teacher. A config says how much of it to train on.
    extra: Sequence[LabelledText] = ()

    def apart(self) -> "Splits":
        """Without any document that overlaps a split that is measured after its own."""
        dev = without_overlap(self.dev, self.test)
        train = without_overlap(self.train, [*dev, *self.test])
        if not train or not dev:
            raise FactsegError("Too few labelled documents: training needs three distinct ones.")
        return Splits(
            train, dev, self.test, without_overlap(self.extra, [*train, *dev, *self.test])
        )


def in_fixed_order(texts: Iterable[LabelledText]) -> list[LabelledText]:
    """Shuffled, and the same whatever their order or file names."""
    return sorted(texts, key=lambda text: hashlib.sha256(text.text.encode()).digest())


def split(texts: Iterable[LabelledText], shares: Sequence[float] = USUAL_SHARES) -> Splits:
    ordered = in_fixed_order(texts)
    dev, test = (max(round(len(ordered) * s / sum(shares)), s > 0) for s in shares[1:])
    if shares[0] and len(ordered) <= dev + test:
        raise FactsegError(f"Too few labelled documents to train on: {len(ordered)}.")
    return Splits(ordered[dev + test :], ordered[test : dev + test], ordered[:test])


def without_overlap(
    texts: Iterable[LabelledText], others: Iterable[LabelledText]
) -> list[LabelledText]:
    finder = DuplicateFinder.of_overlaps()
    for other in others:
        finder.add(other.text)
    return [text for text in texts if not finder.holds(text.text)]
