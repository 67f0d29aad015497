"""Paths through stages that never go backwards. Each loop runs over stages, not sentences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
# Stands for log(0). Real infinities would turn differences of running sums into NaN.
_NEVER = -1e12


class PathSums(NamedTuple):
    log_total: Floats
    # By stage, the log-probability that a sentence is in it, and that it opens it.
    staying: Floats
    opening: Floats


def as_shares(by_stage: Floats) -> Floats:
    """Those as probabilities of shape (documents, sentences, stages)."""
    # Underflowing is slow.
    return np.exp(np.maximum(by_stage, -200)).astype(np.float32).transpose(1, 2, 0)


def sum_paths(staying: Floats, opening: Floats, lengths: NDArray[np.integer]) -> PathSums:
    """The forward-backward algorithm on log-scores of shape (documents, sentences, stages)."""
    documents, longest, stages = staying.shape
    edges = np.arange(longest + 1)
    real = edges[:-1] < lengths[:, None]
    stay = np.where(real, staying.transpose(2, 0, 1).astype(np.float64), 0)
    enter = np.where(real, opening.transpose(2, 0, 1) + stay, _NEVER)
    running = stay.cumsum(axis=2)
    before, through, after = np.empty((3, *stay.shape))

    # The log-weight of covering the sentences before each edge with earlier stages.
    ended = np.where(edges == 0, np.zeros((documents, 1)), _NEVER)
    for s in range(stages):
        before[s] = ended[:, :-1]
        through[s] = running[s] + np.logaddexp.accumulate(before[s] + enter[s] - running[s], axis=1)
        ended[:, 1:] = np.logaddexp(ended[:, 1:], through[s])
    # And of covering those from each edge on with later stages.
    left = np.where(edges == lengths[:, None], 0, _NEVER)
    for s in reversed(range(stages)):
        backwards = (running[s] + left[:, 1:])[:, ::-1]
        after[s] = np.logaddexp.accumulate(backwards, axis=1)[:, ::-1] - running[s]
        left[:, :-1] = np.logaddexp(left[:, :-1], enter[s] + after[s])

    after -= left[:, :1]
    return PathSums(left[:, 0], through + after, before + enter + after)


def best_path(documents: Sequence[Floats]) -> list[NDArray[np.int64]]:
    """For each (sentences, stages) array of probabilities, the stages with the highest product."""
    lengths = np.array([len(rows) for rows in documents])
    ends = lengths.cumsum()
    scores = np.log(np.maximum(np.concatenate(documents).T, 1e-9), dtype=np.float64)
    sentences, firsts = np.arange(scores.shape[1]), (ends - lengths)[lengths > 0]
    running = scores.cumsum(axis=1)
    # Each document stands above the one before it, so that running maxima start anew.
    floors = np.repeat(np.arange(len(lengths)) * (1 - 2 * running.min(initial=0)), lengths)

    best = np.full(len(sentences), _NEVER)
    openings = []  # by stage: where it opens if the best path so far ends in it, or else after
    for lift, total in zip(scores - running + floors, running, strict=True):
        entering = np.empty_like(best)
        entering[1:] = best[:-1]
        entering[firsts] = 0
        entering += lift
        peak = np.maximum.accumulate(entering)
        opened = np.maximum.accumulate(np.where(entering == peak, sentences, 0))
        through = peak - floors + total
        openings.append(np.where(through > best, opened, sentences + 1))
        best = np.maximum(best, through)

    # Backwards from the last stage: a sentence's stage is the number that opened at or before it.
    path = np.zeros(len(sentences), dtype=np.int64)
    stops, sizes = ends[lengths > 0], lengths[lengths > 0]
    for opened in reversed(openings[1:]):
        stops = np.where(stops > firsts, opened[stops - 1], stops)
        path += sentences >= stops.repeat(sizes)
    return [path[end - length : end] for end, length in zip(ends, lengths, strict=True)]
