"""How much of a text's wording a tagger met in training.

A network is as sure of itself on a court that it has never seen as on its own. The share of known
word pairs tells the two apart. Pairs are remembered as single bits of a hash, and those with a
capital or a digit are left out, so no name or number can be looked up.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import ORTH
from spacy.tokens import Doc

from ...lang import fold
from ..tokens import TokenBatch, WordTable
from .bits import Bits, has_bits, no_bits, with_bits

_BITS = 1 << 23
_SKIPPED, _BREAKS_PAIR = 0, -1


def _describe(text: str) -> tuple[int]:
    if text.isspace():
        return (_SKIPPED,)
    if text[0].isupper() or not (text.isalpha() or text[0].islower() or text in ",.;:"):
        return (_BREAKS_PAIR,)
    return (crc32(fold(text).encode()) >> 1,)


_WORDS = WordTable(_describe, width=1)


def _pairs(docs: Sequence[Doc]) -> tuple[NDArray[np.int32], list[int]]:
    """Each pair's bit, and the number of pairs in each Doc."""
    batch = TokenBatch(docs, [ORTH])
    words = _WORDS(batch.columns[0], docs[0].vocab.strings)[:, 0]
    words[batch.doc_bounds[1:][np.diff(batch.doc_bounds) > 0] - 1] = _BREAKS_PAIR
    tokens = np.flatnonzero(words)
    words = words[tokens]
    paired = np.flatnonzero((words[:-1] > 0) & (words[1:] > 0))
    bits = (words[paired] * 31 + words[paired + 1] * 7) & (_BITS - 1)
    return bits, batch.count_by_doc(tokens[paired])


def nothing_seen() -> Bits:
    return no_bits(_BITS)


def with_pairs_of(docs: Sequence[Doc], seen: Bits) -> Bits:
    return with_bits(seen, _pairs(docs)[0])


def familiarity(docs: Sequence[Doc], seen: Bits) -> list[float]:
    bits, counts = _pairs(docs)
    known = np.append(0, np.cumsum(has_bits(seen, bits)))
    return (np.diff(known[np.cumsum([0, *counts])]) / np.maximum(counts, 1)).tolist()
