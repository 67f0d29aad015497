"""Turns sentence labels into one span a sentence."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc, SpanGroup

from ..labels import FACTS, ROLES_KEY
from .annotations import get_tags, sentences_span
from .batching import BatchPipe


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
        spans: list[Any] = [
            doc.char_span(start, end, tags.labels[label], alignment_mode="expand")
            for (start, end), label in zip(tags.offsets.tolist(), path.tolist(), strict=True)
        ]
        kept = np.flatnonzero([len(span) > 1 or not span.text.isspace() for span in spans])
        offsets, probabilities, path = tags.offsets[kept], tags.probabilities[kept], path[kept]
        scores = probabilities[np.arange(len(path)), path].tolist()
        doc.spans[ROLES_KEY] = SpanGroup(
            doc, name=ROLES_KEY, attrs={"scores": scores}, spans=[spans[i] for i in kept]
        )

        is_facts = np.array([label in self.facts_labels for label in tags.labels])
        runs = np.flatnonzero(np.diff(is_facts[path], prepend=False, append=False)).reshape(-1, 2)
        of_facts = (probabilities @ is_facts).clip(max=1)
        doc.spans["facts"] = SpanGroup(
            doc,
            name="facts",
            attrs={"scores": [float(of_facts[start:end].mean()) for start, end in runs]},
            spans=[sentences_span(doc, offsets[start:end], FACTS) for start, end in runs],
        )
