"""The sentence splitter for legal text."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import srsly
from spacy.attrs import IDX, LENGTH, ORTH, SENT_START
from spacy.tokens import Doc

from ..lang import load_wording
from ..models.tokens import TokenBatch, WordTable
from .batching import BatchPipe
from .boundaries import TokenFlags, find_sentence_starts


class LegalSentencizer(BatchPipe):
    """Sets `token.is_sent_start` wherever it is still unset."""

    def __init__(self, name: str, lang: str, abbreviations: Sequence[str]) -> None:
        self.name = name
        wording = {key: words.split() for key, words in load_wording(lang, "sentences").items()}
        self.cfg = wording
        self.add_abbreviations(abbreviations)

    def add_abbreviations(self, abbreviations: Iterable[str]) -> None:
        """Add words, such as "Soc.", whose period ends no sentence."""
        self.cfg["abbreviations"] = sorted({*self.cfg["abbreviations"], *abbreviations})
        self._flags = WordTable(TokenFlags(self.cfg), width=1)

    def annotate(self, docs: Sequence[Doc]) -> None:
        batch = TokenBatch(docs, [ORTH, IDX, LENGTH, SENT_START])
        orth, idx, length, already_set = batch.columns
        flags = self._flags(orth, docs[0].vocab.strings)[:, 0]
        found = np.full(len(orth), -1, dtype=np.int64)
        found[find_sentence_starts(batch, flags, idx, length)] = 1
        column: Any = np.where(already_set != 0, already_set, found).view(np.uint64)
        for doc, start in zip(docs, batch.doc_bounds.tolist(), strict=False):
            if len(doc):
                column[start] = 1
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
