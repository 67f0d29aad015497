"""Decoders: each gives every sentence a section, as an index into `SECTIONS`."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from ..errors import FactsegError
from ..labels import SECTIONS, STAGES
from .ordered import best_path

Probabilities = NDArray[np.floating]
Path = NDArray[np.int64]
Decoder = Callable[[Sequence[Probabilities]], list[Path]]

(
    HEADER_INDEX,
    OVERVIEW_INDEX,
    FACTS_INDEX,
    ANALYSIS_INDEX,
    RULING_INDEX,
    DISSENT_INDEX,
    ANNEX_INDEX,
) = range(len(SECTIONS))


@cache
def section_membership(labels: tuple[str, ...]) -> Probabilities:
    """The matrix that sums label probabilities into section probabilities."""
    return np.array([[label in stage for stage in STAGES] for label in labels], dtype=np.float32)


def purity_cut(is_fact: NDArray[np.bool_], gamma: float) -> int:
    """How many leading sentences are facts, by the rule of Lou (2021), section 4.3.

    As written there: the purest prefix that is not wholly pure, its length scaled by gamma.
    """
    if not is_fact.any():
        return 0
    purity = is_fact.cumsum() / np.arange(1, len(is_fact) + 1)
    impure = np.where(purity < 1, purity, -1.0)
    length = len(is_fact) - int(impure[::-1].argmax())
    return min(len(is_fact), round(gamma * length))


def purity(documents: Sequence[Probabilities], gamma: float, pull_back: bool) -> list[Path]:
    """The best path, with the end of the facts placed by `purity_cut` from the header on.

    `pull_back` then moves the cut back to the last sentence before it that is tagged as a fact.
    """
    paths = best_path(documents)
    for rows, path in zip(documents, paths, strict=True):
        start = np.searchsorted(path, FACTS_INDEX)
        is_fact = rows[start:, FACTS_INDEX] > 0.5
        length = purity_cut(is_fact, gamma)
        end = start + (
            np.flatnonzero(is_fact[:length]).max(initial=-1) + 1 if pull_back else length
        )
        path[start:end] = FACTS_INDEX
        path[end:] = np.maximum(path[end:], ANALYSIS_INDEX)
    return paths


def build_best_path_decoder() -> Decoder:
    return best_path


def build_purity_decoder(gamma: float = 1.0, pull_back: bool = False) -> Decoder:
    if gamma <= 0:
        raise FactsegError(f"gamma must be above 0, not {gamma}.")
    return partial(purity, gamma=gamma, pull_back=pull_back)
