"""What the tagger leaves on a Doc, for the last component and for users."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span

from ..errors import FactsegError
from ..models.sentences import notes, notes_by_part


class SentenceTags(NamedTuple):
    offsets: NDArray[np.int64]
    labels: Sequence[str]
    probabilities: NDArray[np.float32]
    path: NDArray[np.int64] | None = None  # each sentence's label, if the tagger chose them jointly
    familiarity: float | None = None
    roles: NDArray[np.float32] | None = None  # the probability of each of `ROLE_COLUMNS`

    def probability_of(self, label: str) -> NDArray[np.float32]:
        if label not in self.labels:
            return np.zeros(len(self.offsets), dtype=np.float32)
        return self.probabilities[:, self.labels.index(label)]


def set_tags(doc: Doc, tags: SentenceTags) -> None:
    notes(doc).update(tags._asdict())


def get_tags(doc: Doc) -> SentenceTags:
    return _as_tags(notes(doc))


def _as_tags(noted: dict[str, Any]) -> SentenceTags:
    if "labels" not in noted:
        raise FactsegError("The Doc has no sentence labels: run a factseg_tagger.")
    return SentenceTags(*map(noted.get, SentenceTags._fields))  # type: ignore[arg-type]


def sentence_probabilities(doc: Doc, label: str) -> list[tuple[int, int, float]]:
    """Each sentence's start and end characters, and the probability that it has `label`."""
    rows: list[tuple[int, int, float]] = []
    for shift, noted in list(notes_by_part(doc)) or [(0, {})]:
        tags = _as_tags(noted)
        starts, ends = (tags.offsets + shift).T.tolist()
        rows += zip(starts, ends, tags.probability_of(label).tolist(), strict=True)
    return rows


def sentences_span(doc: Doc, offsets: NDArray[np.int64], label: str) -> Span:
    """One span over consecutive sentences."""
    span = doc.char_span(int(offsets[0, 0]), int(offsets[-1, 1]), label, alignment_mode="expand")
    assert span is not None  # expanding always reaches a token
    return span


def runs_of(chosen: NDArray[np.bool_]) -> list[list[int]]:
    """The start and end of each run of chosen sentences."""
    edges = np.zeros(len(chosen) + 2, dtype=bool)
    edges[1:-1] = chosen
    return (edges[1:] != edges[:-1]).nonzero()[0].reshape(-1, 2).tolist()
