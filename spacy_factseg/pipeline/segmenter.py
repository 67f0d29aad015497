"""Turns sentence probabilities into span groups."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from ..decoding.confidence import Calibration, end_belief
from ..decoding.sections import (
    ANALYSIS_INDEX,
    FACTS_INDEX,
    Decoder,
    Path,
    Probabilities,
    section_membership,
)
from ..labels import FACTS, OTHER, RESUMED, SECTIONS
from .annotations import SentenceTags, get_tags, sentences_span
from .batching import BatchPipe
from .headed import HeadingKind, follow_heading


class Segmenter(BatchPipe):
    """Writes `doc.spans["facts"]`, `["sections"]` and `["facts_resumed"]`."""

    def __init__(
        self,
        name: str,
        decoder: Decoder,
        calibration: Calibration,
        heading_kind: HeadingKind | None,
        scorer: Callable[..., Any] | None,
    ) -> None:
        self.name, self.decoder, self.calibration, self.scorer = name, decoder, calibration, scorer
        self.heading_kind = heading_kind

    def annotate(self, docs: Sequence[Doc]) -> None:
        tags = [get_tags(doc) for doc in docs]
        membership = section_membership(tags[0].labels)
        sections = [tagged.probabilities @ membership for tagged in tags]
        for decoded in zip(docs, tags, sections, self.decoder(sections), strict=True):
            self._write(*decoded)

    def _write(self, doc: Doc, tags: SentenceTags, sections: Probabilities, path: Path) -> None:
        if len(path) < 2 or _column(tags, OTHER).mean() > 0.5:
            path = path[:0]
        if self.heading_kind:
            follow_heading(doc, tags.offsets, path, self.heading_kind)
        bounds = np.searchsorted(path, range(len(SECTIONS) + 1)).tolist()
        doc.spans["sections"] = spans = [
            sentences_span(doc, tags.offsets[start:end], label)
            for label, start, end in zip(SECTIONS, bounds, bounds[1:], strict=False)
            if start < end
        ]
        facts = [span for span in spans if span.label_ == FACTS]
        belief = end_belief(sections, bounds[FACTS_INDEX + 1])
        scores = [self.calibration(belief, tags.familiarity) for _ in facts]
        doc.spans["facts"] = SpanGroup(doc, name="facts", attrs={"scores": scores}, spans=facts)
        doc.spans["facts_resumed"] = _resumed(doc, tags, path) if facts else []


def _column(tags: SentenceTags, label: str) -> Probabilities:
    if label not in tags.labels:
        return np.zeros(len(tags.offsets))
    return tags.probabilities[:, tags.labels.index(label)]


def _resumed(doc: Doc, tags: SentenceTags, path: Path) -> list[Span]:
    resumed = (path == ANALYSIS_INDEX) & (_column(tags, RESUMED) > 0.5)
    if not resumed.any():
        return []
    runs = np.flatnonzero(np.diff(resumed, prepend=False, append=False)).reshape(-1, 2)
    return [sentences_span(doc, tags.offsets[start:end], FACTS) for start, end in runs]
