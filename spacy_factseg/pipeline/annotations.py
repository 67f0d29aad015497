"""What the components leave on a Doc for each other.

All of it is plain arrays in `doc.user_data`, so that it survives DocBin and worker processes.
Sentences are character offsets, so that merging tokens between two components does no harm.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span

from ..errors import FactsegError

_VECTORS = "factseg.vectors"
_TAGS = "factseg.tags"


class SentenceVectors(NamedTuple):
    offsets: NDArray[np.int64]
    vectors: NDArray[np.float32]


class SentenceTags(NamedTuple):
    offsets: NDArray[np.int64]
    labels: Sequence[str]
    probabilities: NDArray[np.float32]
    path: NDArray[np.int64] | None = None  # each sentence's label, if the tagger chose them jointly
    familiarity: float | None = None


def set_vectors(doc: Doc, vectors: SentenceVectors) -> None:
    doc.user_data[_VECTORS] = vectors._asdict()


def get_vectors(doc: Doc) -> SentenceVectors:
    advice = (
        "Put a factseg_embedder before the tagger. If frozen, list it in annotating_components."
    )
    return SentenceVectors(**_stored(doc, _VECTORS, f"The Doc has no sentence vectors. {advice}"))


def set_tags(doc: Doc, tags: SentenceTags) -> None:
    doc.user_data[_TAGS] = tags._asdict()


def get_tags(doc: Doc) -> SentenceTags:
    return SentenceTags(
        **_stored(doc, _TAGS, "The Doc has no sentence labels: run a factseg_tagger.")
    )


def _stored(doc: Doc, key: str, problem: str) -> dict[str, Any]:
    if key not in doc.user_data:
        raise FactsegError(problem)
    return doc.user_data[key]


def sentence_probabilities(doc: Doc, label: str) -> list[tuple[int, int, float]]:
    """Each sentence's start and end characters, and the probability that it has `label`."""
    offsets, labels, probabilities, *_ = get_tags(doc)
    column = probabilities @ np.array([name == label for name in labels], dtype=np.float32)
    return list(zip(*offsets.T.tolist(), column.tolist(), strict=True))


def sentences_span(doc: Doc, offsets: NDArray[np.int64], label: str) -> Span:
    """One span over consecutive sentences."""
    span = doc.char_span(int(offsets[0, 0]), int(offsets[-1, 1]), label, alignment_mode="expand")
    assert span is not None  # expanding always reaches a token
    return span
