"""Projects labelled ranges onto whatever sentences the pipeline found."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..labels import Part


def span_parts(doc: Doc, key: str) -> list[Part]:
    return [Part(span.label_, span.start_char, span.end_char) for span in doc.spans.get(key, ())]


def allowed_labels(
    parts: Iterable[Part], offsets: NDArray[np.int64], labels: Sequence[str], or_any: bool = True
) -> NDArray[np.bool_]:
    """Which labels each sentence may have: those of the parts over its middle, or else any."""
    middles = offsets.sum(axis=1) // 2
    allowed = np.zeros((len(offsets), len(labels)), dtype=bool)
    parts = [part for part in parts if part.label in labels]
    covered = middles.searchsorted([part[1:] for part in parts]).tolist()
    for part, (first, last) in zip(parts, covered, strict=True):
        allowed[first:last, labels.index(part.label)] = True
    allowed[~allowed.any(axis=1)] = or_any
    return allowed
