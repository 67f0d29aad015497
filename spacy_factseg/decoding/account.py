"""How roles shape the facts: they never hold the outcome, and they recount something."""

import numpy as np
from numpy.typing import NDArray

from ..labels import ACCOUNT_ROLES, FACTS, NO_ROLE, ROLE_COLUMNS, RULING_PRESENT
from .sections import (
    ANALYSIS_INDEX,
    FACTS_INDEX,
    HEADER_INDEX,
    OVERVIEW_INDEX,
    RULING_INDEX,
    Path,
    Probabilities,
)

EVENT, OUTCOME, SILENT = map(ROLE_COLUMNS.index, (FACTS, RULING_PRESENT, NO_ROLE))
ACCOUNT = slice(len(ACCOUNT_ROLES))
COURT = slice(len(ACCOUNT_ROLES), SILENT)

# Letting an outcome through costs more than losing a sentence, so less than even odds is enough.
_MAY_BE_OUTCOME = 0.35
_MAY_BE_EVENT, _OUTCOME_AMONG_EVENTS = 0.25, 0.05


def shape_facts(path: Path, roles: Probabilities) -> None:
    """Keep, in `path`, the fullest stretch of the facts that has no outcome in it."""
    start, end = path.searchsorted((FACTS_INDEX, ANALYSIS_INDEX)).tolist()
    if start == end:
        return
    inside = roles[start:end]
    likeliest = inside.argmax(axis=1)
    outcomes = ((likeliest == OUTCOME) | (inside[:, OUTCOME] > _MAY_BE_OUTCOME)).nonzero()[0]
    recounts = likeliest < ACCOUNT.stop
    recounts[outcomes] = False
    told = recounts.nonzero()[0]
    if not len(told):
        path[start:end] = ANALYSIS_INDEX if len(outcomes) or path[0] else HEADER_INDEX
        np.maximum.accumulate(path, out=path)
    elif len(outcomes):
        stretches = np.searchsorted(outcomes, told)
        kept = np.bincount(stretches).argmax()
        first, last = told[stretches == kept][[0, -1]].tolist()
        if kept:
            while likeliest[first - 1] == SILENT and first - 1 > outcomes[kept - 1]:  # its heading
                first -= 1
            path[start : start + first] = OVERVIEW_INDEX
        if kept < len(outcomes):
            path[start + last + 1 : end] = ANALYSIS_INDEX


def resumed_events(roles: Probabilities) -> NDArray[np.bool_]:
    """Which sentences of an analysis recount events."""
    return (roles[:, EVENT] > _MAY_BE_EVENT) & (roles[:, OUTCOME] < _OUTCOME_AMONG_EVENTS)


def drop_unsupported_ending(path: Path, roles: Probabilities) -> None:
    """A text that stops early has no ruling without an outcome, and no annex without a ruling."""
    analysis, ruling = path.searchsorted((ANALYSIS_INDEX, RULING_INDEX))
    if not 0 < analysis < len(path) or (roles[analysis:, OUTCOME] > 0.5).any():
        return
    if not (roles[analysis:, COURT].sum(axis=1) > 0.5).any() and path[analysis - 1] == FACTS_INDEX:
        path[analysis:] = FACTS_INDEX
    elif OVERVIEW_INDEX not in path:  # or else the orders came first
        path[ruling:] = ANALYSIS_INDEX


def voices(roles: Probabilities) -> tuple[float, float]:
    """The shares of these sentences that recount the case, and in which the court speaks."""
    totals = roles.sum(axis=0).tolist()
    spoken = max(sum(totals[:SILENT]), 0.5)
    return sum(totals[ACCOUNT]) / spoken, sum(totals[COURT]) / spoken
