"""A Doc's sentences as our components see them, and what they note about each one.

They are kept apart from `token.is_sent_start`, which belongs to the host pipeline, and are
character offsets, so that merging tokens between two components does no harm.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from spacy.attrs import IDX, IS_SPACE, LENGTH, SENT_START
from spacy.tokens import Doc

from ..errors import FactsegError
from .rows import split_rows
from .tokens import Ints, TokenBatch, doc_text

# Plain values in `user_data` survive DocBin and worker processes. This is the key of an extension
# on the first token, the only kind that `Doc.from_docs` carries over.
_NOTES: Any = ("._.", "factseg", 0, None)
# Where DocBins of version 0.2.0 have them.
_STORED_NOTES = "factseg.tags"


def notes(doc: Doc) -> dict[str, Any]:
    return doc.user_data.setdefault(_NOTES, {})


def notes_by_part(doc: Doc) -> Iterator[tuple[int, dict[str, Any]]]:
    """The first character and the notes of each Doc that `doc` was joined from."""
    for key in filter(_is_ours, doc.user_data):
        yield 0 if key == _STORED_NOTES else int(key[2]), doc.user_data[key]


def _is_ours(key: object) -> bool:
    return key == _STORED_NOTES or (isinstance(key, tuple) and key[:2] == _NOTES[:2])


def set_sentences(doc: Doc, offsets: Ints, *, given: bool = False) -> None:
    """Earlier notes go. The sentencizer leaves `given` sentences as they are."""
    for key in list(filter(_is_ours, doc.user_data)):
        del doc.user_data[key]
    doc.user_data[_NOTES] = {"offsets": offsets, "given": given}


def sentence_offsets(docs: Sequence[Doc]) -> list[Ints]:
    """For each Doc, the (start, end) characters of its sentences, without outer whitespace."""
    return [
        notes(doc)["offsets"] if "given" in notes(doc) else marked_sentences(doc) for doc in docs
    ]


def marked_sentences(doc: Doc) -> Ints:
    """The sentences that `token.is_sent_start` marks."""
    if len(doc) > 1 and not doc.has_annotation("SENT_START"):
        raise FactsegError(
            "The Doc has no sentences. Put a factseg_sentencizer before the embedder and, in "
            "training, list it in annotating_components."
        )
    batch = TokenBatch([doc], [SENT_START, IDX, LENGTH, IS_SPACE])
    sent_start, idx, length, is_space = batch.columns
    starts = batch.with_doc_starts(np.flatnonzero(sent_start == 1))
    return trimmed_offsets(batch, starts, idx, length, is_space)[0]


def trimmed_offsets(
    batch: TokenBatch, starts: Ints, idx: Ints, length: Ints, is_space: np.ndarray
) -> list[Ints]:
    """Each Doc's offsets, from the first token of each sentence in the batch."""
    first, last = starts.copy(), np.append(starts, len(idx))[1:] - 1
    for edge, step in ((last, -1), (first, 1)):
        while (blank := (is_space[edge] != 0) & (first < last)).any():
            edge[blank] += step
    offsets = np.stack([idx[first], idx[last] + length[last]], axis=1)
    return [rows.copy() for rows in split_rows(offsets, batch.count_by_doc(starts))]


def sentence_tokens(docs: Sequence[Doc], attr: int) -> tuple[TokenBatch, Ints, list[int]]:
    """A batch whose first column is `attr`, each sentence's first token, and each Doc's count."""
    batch = TokenBatch(docs, [attr, IDX])
    offsets = sentence_offsets(docs)
    counts = [len(rows) for rows in offsets]
    # Characters are numbered through the batch, so that one search finds every token.
    shifts = np.arange(len(docs)) << 32
    characters = batch.columns[1] + shifts.repeat(batch.doc_bounds[1:] - batch.doc_bounds[:-1])
    wanted = np.concatenate(offsets)[:, 0] + shifts.repeat(counts)
    return batch, characters.searchsorted(wanted, side="right") - 1, counts


def sentence_texts(docs: Sequence[Doc]) -> tuple[list[str], list[int]]:
    """Every sentence, with its layout taken out, and how many each Doc has."""
    offsets = sentence_offsets(docs)
    texts = [
        " ".join(text[start:end].split())
        for text, rows in zip(map(doc_text, docs), offsets, strict=True)
        for start, end in rows.tolist()
    ]
    return texts, [len(rows) for rows in offsets]
