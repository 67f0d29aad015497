"""A batch of Docs as flat arrays, so that no Python loop runs over tokens."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, IS_SPACE, LENGTH, SENT_START
from spacy.strings import StringStore
from spacy.tokens import Doc

from .rows import split_rows

Ints = NDArray[np.int64]
_SLOTS = 1 << 20


class TokenBatch:
    """The given attributes of every token in `docs`, one int64 column each."""

    def __init__(self, docs: Sequence[Doc], attrs: list[int | str]) -> None:
        self.doc_bounds: Ints = np.cumsum([0, *map(len, docs)])
        table = np.concatenate([doc.to_array(attrs) for doc in docs]).reshape(-1, len(attrs))
        self.columns: list[Ints] = list(table.view(np.int64).T)

    def doc_index(self, tokens: Ints) -> Ints:
        return np.searchsorted(self.doc_bounds, tokens, side="right") - 1

    def sentence_starts(self, sent_start: Ints) -> Ints:
        """The first token of each sentence, given the SENT_START column."""
        opens = np.append(sent_start == 1, False)
        opens[self.doc_bounds] = True
        return np.flatnonzero(opens[:-1])

    def count_by_doc(self, tokens: Ints) -> list[int]:
        """How many of the sorted `tokens` each Doc holds."""
        return np.diff(np.searchsorted(tokens, self.doc_bounds)).tolist()


def sentence_offsets(docs: Sequence[Doc]) -> list[Ints]:
    """For each Doc, the (start, end) characters of its sentences, without outer whitespace."""
    batch = TokenBatch(docs, [SENT_START, IDX, LENGTH, IS_SPACE])
    sent_start, idx, length, is_space = batch.columns
    starts = batch.sentence_starts(sent_start)
    first, last = starts.copy(), np.append(starts, len(idx))[1:] - 1
    for edge, step in ((last, -1), (first, 1)):
        while (blank := (is_space[edge] == 1) & (first < last)).any():
            edge[blank] += step
    offsets = np.stack([idx[first], idx[last] + length[last]], axis=1)
    return split_rows(offsets, batch.count_by_doc(starts))


class WordTable:
    """Looks up `describe(token text)`, a row of integers, for arrays of ORTH values.

    It is a direct-mapped cache, so its size is fixed however many words it sees.
    """

    def __init__(self, describe: Callable[[str], Sequence[int]], width: int) -> None:
        self._describe = describe
        self._orths = np.zeros(_SLOTS, dtype=np.int64)
        self._rows = np.zeros((_SLOTS, width), dtype=np.int32)
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._describe, self._rows.shape[1])

    def __call__(self, orths: Ints, strings: StringStore) -> NDArray[np.int32]:
        slots = orths & (_SLOTS - 1)
        with self._lock:
            rows = self._rows.take(slots, axis=0)
            missing = np.flatnonzero(self._orths.take(slots) != orths)
            if len(missing):
                new, positions = np.unique(orths[missing], return_inverse=True)
                texts = [strings[orth] for orth in new.view(np.uint64).tolist()]
                described = np.array([self._describe(text) for text in texts], dtype=np.int32)
                rows[missing] = described[positions]
                new_slots, kept = np.unique(new & (_SLOTS - 1), return_index=True)
                self._orths[new_slots], self._rows[new_slots] = new[kept], described[kept]
        return rows
