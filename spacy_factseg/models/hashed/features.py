"""The hashed features of each sentence. Saved weights depend on every detail here."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np
from spacy.attrs import ORTH
from spacy.tokens import Doc

from ...lang import fold
from ..sentences import sentence_tokens
from ..tokens import Ints, WordTable
from .layout import sentence_layout, token_form

# Features are hashes below this. A table has fewer rows, and takes their low bits.
HASHES = 1 << 22
_OPENING_WORDS = 8
# "[12]" and the like are skipped when looking for a sentence's first word.
_NUMBERING_TOKENS = 3
_SPACE, _LINE_BREAK, _SYMBOL, _WORD = range(4)


class Bags(NamedTuple):
    """Hashes, one line a token or a sentence, and the line at which each bag starts."""

    hashes: np.ndarray
    starts: Ints


class Features(NamedTuple):
    body: Bags  # for each token: the word, the word with the next, and the word's class
    opening: Bags  # the same for the first few tokens only
    edges: Bags  # for each sentence: how it starts and ends
    layout: np.ndarray
    sentences_by_doc: list[int]

    def by_document(self) -> Iterator[np.ndarray]:
        """All the hashes of each document."""
        tokens = np.append(self.body.starts, len(self.body.hashes))
        for start, end in pairwise(accumulate(self.sentences_by_doc, initial=0)):
            body = self.body.hashes[tokens[start] : tokens[end]]
            yield np.append(body, self.edges.hashes[start:end])


def _hash(text: str, salt: int) -> int:
    return crc32(text.encode(), salt) >> 1


class _Describer:
    """Gives a token's word, class, kind and form. The class is a cue, or its shape or ending."""

    def __init__(self, cues: dict[str, str]) -> None:
        self._cues = {fold(word): name for name, words in cues.items() for word in words.split()}
        self._stems = {word[:-1]: name for word, name in self._cues.items() if word.endswith("*")}
        self._stem_lengths = sorted({len(stem) for stem in self._stems}, reverse=True)
        self._shortest = min(self._stem_lengths, default=0)
        self._stem_openings = {stem[: self._shortest] for stem in self._stems}

    def __call__(self, text: str) -> tuple[int, int, int, int]:
        if text.isspace():
            return 0, 0, _LINE_BREAK if len(f"{text}.".splitlines()) > 1 else _SPACE, 0
        if not (word := fold(text)):
            return 0, 0, _SPACE, 0
        if word[0].isdigit():
            word = "0000" if len(word) == 4 else "0"
        elif not word[0].isalpha():
            word = word[:2]
        kind = _WORD if word[0].isalpha() else _SYMBOL
        return _hash(word, 0), _hash(self._class(text, word), 2), kind, token_form(text)

    def _class(self, text: str, word: str) -> str:
        if word in self._cues:
            return self._cues[word]
        if word[: self._shortest] in self._stem_openings:
            for length in self._stem_lengths:
                if word[:length] in self._stems:
                    return self._stems[word[:length]]
        if len(word) <= 3 or not word[0].isalpha():
            return word
        return "UPPER" if text.isupper() else "Title" if text[0].isupper() else f"-{word[-2:]}"


@lru_cache(maxsize=4)
def _word_table(cues: str) -> WordTable:
    return WordTable(_Describer(json.loads(cues)), width=4)


def sentence_features(docs: Sequence[Doc], cues: str) -> Features:
    """`cues` is the JSON of a `cues.yml`."""
    batch, starts, counts = sentence_tokens(docs, ORTH)
    described = _word_table(cues)(batch.columns[0], docs[0].vocab.strings)
    (kept,) = (described[:, 2] >= _SYMBOL).nonzero()
    # One blank token more, for empty sentences to point at. Products wrap round, as hashes may.
    tokens = np.concatenate([described.take(kept, axis=0), np.zeros((1, 4), dtype=np.int32)])
    word, word_class, kind, form = tokens.T
    first = kept.searchsorted(starts)
    ends = np.concatenate([first, [len(kept)]])[1:]
    lengths = ends - first

    following = np.concatenate([word[1:], word[:1]])
    following[ends - 1] = 0
    body = np.stack([word, word * 31 + following * 7, word_class], axis=1)[:-1] & (HASHES - 1)

    opening_lengths = np.minimum(lengths, _OPENING_WORDS)
    opening_starts = np.cumsum(opening_lengths) - opening_lengths
    shift = np.repeat(first - opening_starts, opening_lengths)
    opening = body.take(shift + np.arange(len(shift)), axis=0)

    lead = first.copy()
    for _ in range(_NUMBERING_TOKENS):
        lead += (kind[lead] == _SYMBOL) & (lead < ends - 1)
    leading = lead + np.arange(4)[:, None]
    leading[leading >= ends] = -1
    words, classes = word[leading], word_class[leading]
    new_line = described[starts - 1, 2] == _LINE_BREAK
    new_line[np.cumsum([0, *filter(None, counts)])[:-1]] = False
    edges = [
        *words[:3],
        words[0] * 11 + words[1],
        *classes,
        classes[0] * 11 + classes[1],
        classes[0] * 131 + classes[1] * 11 + classes[2],
        word[first] * (lead > first),
        word[ends - 1] * (lengths > 0),
        (1.5 * np.log2(lengths + 1)).astype(np.int32),
        new_line,
    ]
    salts = np.arange(len(edges), dtype=np.int32)
    salted = np.array(edges, dtype=np.int32).T.copy() * (2 * salts + 3) + 1009 * (salts + 1)
    return Features(
        Bags(body, first),
        Bags(opening, opening_starts),
        Bags(salted & (HASHES - 1), np.arange(len(first))),
        sentence_layout(form[first], form[lead], form[ends - 1], lengths, new_line),
        counts,
    )
