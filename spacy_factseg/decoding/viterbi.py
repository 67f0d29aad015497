"""The best path through a chain of labels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def best_paths(
    scores: Sequence[NDArray[np.floating]], transitions: NDArray[np.floating]
) -> list[NDArray[np.int64]]:
    """For each (sentences, labels) array of log-scores, the labels with the highest total.

    `transitions[i, j]` is added when label j follows label i; -inf forbids it. All documents
    advance together, so the Python loop is only as long as the longest.
    """
    lengths = np.array([len(rows) for rows in scores], dtype=np.int64)
    if not lengths.any():
        return [np.zeros(0, dtype=np.int64) for _ in scores]
    order = np.argsort(-lengths)
    first_row = (np.cumsum(lengths) - lengths)[order]
    # At step t, the first `active[t]` documents of `order` still have sentences.
    active = np.searchsorted(-lengths[order], -np.arange(lengths.max())).tolist()

    best = np.concatenate(scores, dtype=np.float64)
    came_from = np.zeros(best.shape, dtype=np.int64)
    for step, count in enumerate(active[1:], start=1):
        rows = first_row[:count] + step
        candidates = best[rows - 1][:, :, None] + transitions
        came_from[rows] = candidates.argmax(axis=1)
        best[rows] += candidates.max(axis=1)

    path = best.argmax(axis=1)
    for step in range(len(active) - 1, 0, -1):
        rows = first_row[: active[step]] + step
        path[rows - 1] = came_from[rows, path[rows]]
    return np.split(path, np.cumsum(lengths)[:-1])
