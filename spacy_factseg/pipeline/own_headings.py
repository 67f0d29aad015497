"""A decision's own headings, for the few cases where the tagger overrules them."""

from bisect import bisect_right
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..decoding.account import OUTCOME, voices
from ..decoding.sections import (
    ANALYSIS_INDEX,
    ANNEX_INDEX,
    DISSENT_INDEX,
    FACTS_INDEX,
    OVERVIEW_INDEX,
    RULING_INDEX,
    Path,
    Probabilities,
)

HeadingKind = Callable[[str], str | None]
# The kind of each heading, by its sentence.
Kinds = dict[int, str]
_LONGEST_HEADING = 45
_LEAD_IN = 5
_CLOSING = {"orders": RULING_INDEX, "dissent": DISSENT_INDEX, "annex": ANNEX_INDEX}


def heading_kinds(doc: Doc, offsets: NDArray[np.int64], path: Path, kind_of: HeadingKind) -> Kinds:
    """From the header's last line on, so that a table of contents is left out."""
    first = max(int(path.searchsorted(OVERVIEW_INDEX)) - 1, 0)
    return {
        i: kind
        for i, (start, end) in enumerate(offsets[first:].tolist(), first)
        if end - start <= _LONGEST_HEADING
        and (kind := kind_of(str(doc.char_span(start, end, alignment_mode="expand"))))
    }


def follow_analysis_heading(path: Path, kinds: Kinds) -> None:
    """Move the end of the facts in `path` to the analysis heading, if the body has just one."""
    if "analysis" not in kinds.values():
        return
    start, end, ruling = path.searchsorted(FACTS_INDEX + np.arange(3)).tolist()
    body = {i: kind for i, kind in kinds.items() if start < i < ruling}
    analysis = [i for i, kind in body.items() if kind == "analysis"]
    # With an issues heading, or facts retold under the analysis, the tagger knows better.
    if start == end or len(analysis) != 1 or "issues" in body.values():
        return
    (heading,) = analysis
    if not any(kind == "facts" and i > heading for i, kind in body.items()):
        path[start:heading], path[heading:ruling] = FACTS_INDEX, ANALYSIS_INDEX


def follow_frame(path: Path, kinds: Kinds, roles: Probabilities) -> None:
    """Put the facts between their own heading and the next one of the issues or the analysis.

    Without a facts heading, only their end moves, and only if the roles allow it.
    """
    start, end, ruling = path.searchsorted(FACTS_INDEX + np.arange(3)).tolist()
    body = {i: kind for i, kind in kinds.items() if i < ruling}
    analysis = min((i for i, kind in body.items() if kind == "analysis"), default=ruling)
    opening = min((i for i, kind in body.items() if kind == "facts" and i < analysis), default=None)
    closings = (
        i
        for i, kind in body.items()
        if i > (start if opening is None else opening)
        # A party's submissions may have a heading for the law too.
        and (i == analysis or (kind == "issues" and voices(roles[i : i + 4])[1] > 0.4))
    )
    if (closing := next(closings, None)) is None:
        return
    if opening is None:
        if start == end or (closing > end and voices(roles[end:closing])[1] >= 0.3):
            return
    elif not start <= opening <= end or start == end:
        path[start:opening], start = OVERVIEW_INDEX, opening
    path[start:closing], path[closing:ruling] = FACTS_INDEX, ANALYSIS_INDEX


def heads_analysis(kinds: Kinds, end: int, roles: Probabilities | None) -> bool:
    """Whether a heading confirms the cut. The issue or the outcome may be stated just above it."""
    following = (i for i, kind in kinds.items() if i >= end and kind in ("issues", "analysis"))
    gap = min(following, default=end + _LEAD_IN + 1) - end
    if gap > _LEAD_IN or roles is None:
        return gap <= 1
    return gap <= 1 or voices(roles[end : end + gap])[0] < 0.3


def follow_closing_headings(path: Path, kinds: Kinds, roles: Probabilities) -> None:
    """A heading of orders, a dissent or an annex opens its section, if it is where one can be."""
    closing = {i: kind for i, kind in kinds.items() if kind in _CLOSING}
    outcomes = np.flatnonzero(roles[:, OUTCOME] > 0.5).tolist() if closing else []
    opened: set[str] = set()
    for i, kind in closing.items() if outcomes else ():
        if kind == "orders":
            has_formula = any(other == "ruling" and j < i for j, other in kinds.items())
            announces = bisect_right(outcomes, i + _LEAD_IN) > bisect_right(outcomes, i)
            is_placed = announces and not has_formula and not opened
        else:
            is_placed = outcomes[0] < i and (kind == "dissent" or path[i - 1] >= RULING_INDEX)
        if is_placed and kind not in opened and path[i - 1] >= ANALYSIS_INDEX:
            section = _CLOSING[kind]
            # What comes before an annex's heading may be an annex too, unless a dissent is open.
            if kind != "annex" or "dissent" in opened:
                path[:i] = np.minimum(path[:i], section - 1)
            path[i:] = np.maximum(path[i:], section)
            opened.add(kind)
