"""The hashed features of each sentence."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from spacy.attrs import ORTH, SENT_START
from spacy.tokens import Doc

from ..lang import fold
from .tokens import Ints, TokenBatch, WordTable


def describe(text: str) -> tuple[int, int]:
    if text.isspace():
        return 0, 0
    word = fold(text)
    if word[:1].isdigit():
        word = "0"
    return crc32(word.encode(errors="replace")) >> 1, crc32(
        word[-3:].encode(errors="replace"), 1
    ) >> 1


_WORDS = WordTable(describe, 2)


def sentence_bags(docs: Sequence[Doc], rows: int) -> tuple[list[tuple[Ints, Ints]], list[int]]:
    batch = TokenBatch(docs, [ORTH, SENT_START])
    orth, sent_start = batch.columns
    starts = batch.sentence_starts(sent_start)
    described = _WORDS(orth, docs[0].vocab.strings)
    kept = np.flatnonzero(described[:, 0])
    word, suffix = np.pad(described[kept], ((0, 4), (0, 0))).astype(np.int64).T
    first = np.searchsorted(kept, starts)
    length = np.diff(first, append=len(kept))
    following = np.roll(word, -1)
    following[first - 1] = 0
    body = np.stack([word, suffix, (word * 31 + following * 7)], axis=1)[: len(kept)].ravel() % rows
    edge = [np.where(length > i, word[first + i], 0) * (i + 2) + i for i in range(3)]
    edge += [
        edge[0] * 11 + edge[1],
        word[first + length - 1] * (length > 0) * 13,
        np.log2(length + 1).astype(int) + 99,
    ]
    counts = np.diff(np.searchsorted(starts, batch.doc_bounds)).tolist()
    return [
        (body, first * 3),
        (np.stack(edge, axis=1).ravel() % rows, np.arange(len(first)) * 6),
    ], counts
