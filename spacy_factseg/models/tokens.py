"""A batch of Docs as flat arrays, so that no Python loop runs over tokens."""

import threading
from collections.abc import Callable, Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import ORTH, SPACY
from spacy.strings import StringStore
from spacy.tokens import Doc

Ints = NDArray[np.int64]
_SLOTS = 1 << 18


class TokenBatch:
    """The given attributes of every token in `docs`, one int64 column each."""

    def __init__(self, docs: Sequence[Doc], attrs: list[int | str]) -> None:
        self.doc_bounds: Ints = np.array([0, *accumulate(map(len, docs))])
        table = np.concatenate([doc.to_array(attrs) for doc in docs]).reshape(-1, len(attrs))
        self.columns: list[Ints] = list(table.view(np.int64).T)

    def doc_index(self, tokens: Ints) -> Ints:
        return np.searchsorted(self.doc_bounds, tokens, side="right") - 1

    def with_doc_starts(self, tokens: Ints) -> Ints:
        """These tokens and the first of each Doc, in order."""
        chosen = np.zeros(self.doc_bounds[-1] + 1, dtype=bool)
        chosen[tokens] = chosen[self.doc_bounds] = True
        return chosen[:-1].nonzero()[0]

    def count_by_doc(self, tokens: Ints) -> list[int]:
        """How many of the sorted `tokens` each Doc holds."""
        edges = tokens.searchsorted(self.doc_bounds)
        return (edges[1:] - edges[:-1]).tolist()


def doc_text(doc: Doc) -> str:
    """`doc.text`, which makes a Token of every word, several times as fast."""
    orths, spaced = TokenBatch([doc], [ORTH, SPACY]).columns
    distinct, positions = np.unique(orths, return_inverse=True)
    words = [doc.vocab.strings[orth] for orth in distinct.view(np.uint64).tolist()]
    forms = np.array([words, [f"{word} " for word in words]], dtype=object)
    return "".join(forms[spaced, positions].tolist())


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
            (missing,) = (self._orths.take(slots) != orths).nonzero()
            if len(missing):
                wanted, taken = orths[missing], slots[missing]
                new = np.sort(wanted)
                new = new[np.append(True, new[1:] != new[:-1])]
                texts: Any = map(strings.__getitem__, new.view(np.uint64).tolist())
                described = np.fromiter(chain.from_iterable(map(self._describe, texts)), np.int32)
                rows[missing] = described.reshape(len(new), -1)[new.searchsorted(wanted)]
                # Of two words that want one slot, either may get it.
                self._orths[taken] = wanted
                won = missing[self._orths[taken] == wanted]
                self._rows[slots[won]] = rows[won]
        return rows
