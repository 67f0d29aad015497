"""Ends the facts at the decision's own heading, in the few cases where the tagger overrules it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..decoding.sections import ANALYSIS_INDEX, FACTS_INDEX, Path
from .annotations import sentences_span

HeadingKind = Callable[[str], str | None]
_LONGEST_HEADING = 45


def follow_heading(doc: Doc, offsets: NDArray[np.int64], path: Path, kind_of: HeadingKind) -> None:
    """Move the boundary in `path` to the analysis heading, if the body has just one."""
    start, end, ruling = np.searchsorted(path, FACTS_INDEX + np.arange(3)).tolist()
    if start == end:
        return
    short = np.flatnonzero(offsets[:ruling, 1] - offsets[:ruling, 0] <= _LONGEST_HEADING)
    kinds = {
        i: kind_of(sentences_span(doc, offsets[i : i + 1], "").text)
        for i in short[short > start].tolist()
    }
    analysis = [i for i, kind in kinds.items() if kind == "analysis"]
    # With an issues heading, or facts retold under the analysis, the tagger knows better.
    if len(analysis) != 1 or "issues" in kinds.values():
        return
    (heading,) = analysis
    if not any(kind == "facts" and i > heading for i, kind in kinds.items()):
        path[start:heading], path[heading:ruling] = FACTS_INDEX, ANALYSIS_INDEX
