"""A decision's own headings, for the few cases where the tagger overrules them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..decoding.sections import (
    ANALYSIS_INDEX,
    ANNEX_INDEX,
    DISSENT_INDEX,
    FACTS_INDEX,
    RULING_INDEX,
    Path,
)

HeadingKind = Callable[[str], str | None]
# The kind of each heading, by its sentence.
Kinds = dict[int, str]
_LONGEST_HEADING = 45
_CLOSING = {"orders": RULING_INDEX, "dissent": DISSENT_INDEX, "annex": ANNEX_INDEX}


def heading_kinds(doc: Doc, offsets: NDArray[np.int64], path: Path, kind_of: HeadingKind) -> Kinds:
    """Those that follow the first sentence of the facts."""
    start = int(np.searchsorted(path, FACTS_INDEX)) + 1
    short = start + np.flatnonzero(offsets[start:, 1] - offsets[start:, 0] <= _LONGEST_HEADING)
    spans = (doc.char_span(a, b, alignment_mode="expand") for a, b in offsets[short].tolist())
    kinds = zip(short.tolist(), (kind_of(str(span)) for span in spans), strict=True)
    return {i: kind for i, kind in kinds if kind}


def follow_analysis_heading(path: Path, kinds: Kinds) -> None:
    """Move the end of the facts in `path` to the analysis heading, if the body has just one."""
    start, end, ruling = np.searchsorted(path, FACTS_INDEX + np.arange(3)).tolist()
    body = {i: kind for i, kind in kinds.items() if i < ruling}
    analysis = [i for i, kind in body.items() if kind == "analysis"]
    # With an issues heading, or facts retold under the analysis, the tagger knows better.
    if start == end or len(analysis) != 1 or "issues" in body.values():
        return
    (heading,) = analysis
    if not any(kind == "facts" and i > heading for i, kind in body.items()):
        path[start:heading], path[heading:ruling] = FACTS_INDEX, ANALYSIS_INDEX


def follow_closing_headings(path: Path, kinds: Kinds, outcomes: NDArray[np.bool_]) -> None:
    """A heading of orders, a dissent or an annex opens its section, if it is where one can be."""
    for i, kind in kinds.items():
        if kind == "orders":
            is_placed = ANALYSIS_INDEX in path[:i] and outcomes[i + 1 : i + 4].any()
        else:
            is_placed = kind in _CLOSING and outcomes[:i].any() and path[i - 1] >= ANALYSIS_INDEX
            is_placed = is_placed and (kind == "dissent" or path[i - 1] >= RULING_INDEX)
        if is_placed:
            path[i:] = np.maximum(path[i:], _CLOSING[kind])
