"""Turns sentence labels into one span a sentence."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, SpanGroup

from ..labels import FACTS, ROLES_KEY
from .annotations import get_tags, runs_of, sentences_span
from .batching import BatchPipe


def write_roles(
    doc: Doc,
    offsets: NDArray[np.int64],
    labels: Sequence[str | None],
    probabilities: NDArray[np.float32],
    path: NDArray[np.int64] | None = None,
) -> None:
    """A sentence whose label is None gets no span."""
    path = probabilities.argmax(axis=1) if path is None else path
    chosen = probabilities[np.arange(len(path)), path].tolist()
    spans: list[Any] = []
    scores = []
    for (start, end), column, score in zip(offsets.tolist(), path.tolist(), chosen, strict=False):
        if label := labels[column]:
            spans.append(doc.char_span(start, end, label, alignment_mode="expand"))
            scores.append(score)
    doc.spans[ROLES_KEY] = SpanGroup(doc, name=ROLES_KEY, attrs={"scores": scores}, spans=spans)


class RoleSegmenter(BatchPipe):
    """Writes `doc.spans["roles"]`, and each run of `facts_labels` to `doc.spans["facts"]`."""

    def __init__(
        self, name: str, facts_labels: Sequence[str], scorer: Callable[..., Any] | None
    ) -> None:
        self.name, self.facts_labels, self.scorer = name, facts_labels, scorer

    def annotate(self, docs: Sequence[Doc]) -> None:
        for doc in docs:
            self._write(doc)

    def _write(self, doc: Doc) -> None:
        tags = get_tags(doc)
        path = tags.probabilities.argmax(axis=1) if tags.path is None else tags.path
        if all(token.is_space for token in doc):
            path = path[:0]
        write_roles(doc, tags.offsets, tags.labels, tags.probabilities, path)
        is_facts = np.array([label in self.facts_labels for label in tags.labels])
        runs = runs_of(is_facts[path])
        of_facts = (tags.probabilities @ is_facts).clip(max=1)
        doc.spans["facts"] = SpanGroup(
            doc,
            name="facts",
            attrs={"scores": [float(of_facts[start:end].mean()) for start, end in runs]},
            spans=[sentences_span(doc, tags.offsets[start:end], FACTS) for start, end in runs],
        )
