"""Projects labelled spans onto whatever sentences the pipeline found."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc


def allowed_labels(
    reference: Doc, key: str, offsets: NDArray[np.int64], labels: Sequence[str]
) -> NDArray[np.bool_]:
    """Which labels each sentence may have: those of the spans over its middle, or else any."""
    middles = offsets.sum(axis=1) // 2
    allowed = np.zeros((len(offsets), len(labels)), dtype=bool)
    for span in reference.spans.get(key, ()):
        if span.label_ in labels:
            first, last = np.searchsorted(middles, (span.start_char, span.end_char))
            allowed[first:last, labels.index(span.label_)] = True
    allowed[~allowed.any(axis=1)] = True
    return allowed
