"""The sentence splitter for legal text."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import srsly
from spacy.attrs import IDX, ORTH, SENT_START
from spacy.tokens import Doc

from ..lang import load_wording
from ..models.sentences import notes, set_sentences, trimmed_offsets
from ..models.tokens import Ints, TokenBatch, WordTable
from .batching import BatchPipe
from .sentence_rules import ENGLISH, SPACE, TokenFlags, find_sentence_starts

# Each sentence takes a few kilobytes in the network, and no decision has as many as this.
_MOST_SENTENCES = 50_000
_ENGLISH_SHARE = 0.1
_ENGLISH_HINT = "This text looks English, and the pipeline is for French. Use en_factseg for it."


class LegalSentencizer(BatchPipe):
    """Finds the sentences that our components read. `token.is_sent_start` gets them if unset."""

    def __init__(self, name: str, lang: str, abbreviations: Sequence[str]) -> None:
        self.name = name
        wording = {key: words.split() for key, words in load_wording(lang, "sentences").items()}
        self.cfg = wording
        self.add_abbreviations(abbreviations)

    def add_abbreviations(self, abbreviations: Iterable[str]) -> None:
        """Add words, such as "Soc.", whose period ends no sentence."""
        self.cfg["abbreviations"] = sorted({*self.cfg["abbreviations"], *abbreviations})
        self._flags = WordTable(TokenFlags(self.cfg), width=2)

    def annotate(self, docs: Sequence[Doc]) -> None:
        batch = TokenBatch(docs, [ORTH, IDX, SENT_START])
        orth, idx, already_set = batch.columns
        flags, length = self._flags(orth, docs[0].vocab.strings).T.copy()
        english = np.array(batch.count_by_doc(np.flatnonzero(flags & ENGLISH)))
        if (english > np.maximum(_ENGLISH_SHARE * np.diff(batch.doc_bounds), 3)).any():
            warnings.warn(_ENGLISH_HINT, stacklevel=1)
        starts = batch.with_doc_starts(find_sentence_starts(batch, flags, idx, length))
        offsets = trimmed_offsets(batch, starts, idx, length, flags & SPACE)
        found = np.full(len(orth), -1, dtype=np.int64)
        found[starts] = 1
        column: Any = np.where(already_set != 0, already_set, found).view(np.uint64)
        for doc, start, rows in zip(docs, batch.doc_bounds.tolist(), offsets, strict=False):
            if not notes(doc).get("given"):
                set_sentences(doc, _thinned(rows))
            # A parser's boundaries are part of its tree.
            if len(doc) and not doc[0].dep:
                doc.from_array([SENT_START], column[start : start + len(doc)])

    # The word lists are saved with the pipeline, so that its sentences outlive changes to ours.
    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        return srsly.json_dumps(self.cfg).encode()

    def from_bytes(self, data: bytes, *, exclude: Sequence[str] = ()) -> Self:
        configured = self.cfg["abbreviations"]
        saved: Any = srsly.json_loads(data)
        self.cfg = saved
        self.add_abbreviations(configured)
        return self

    def to_disk(self, path: Path | str, *, exclude: Sequence[str] = ()) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: Path | str, *, exclude: Sequence[str] = ()) -> Self:
        return self.from_bytes(Path(path).read_bytes())


def _thinned(offsets: Ints) -> Ints:
    """In a text with too many sentences, neighbours are read as one."""
    if len(offsets) <= _MOST_SENTENCES:
        return offsets
    firsts = np.arange(0, len(offsets), -(-len(offsets) // _MOST_SENTENCES))
    return np.stack([offsets[firsts, 0], offsets[np.append(firsts[1:], 0) - 1, 1]], axis=1)
