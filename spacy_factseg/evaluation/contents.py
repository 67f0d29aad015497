"""What the facts hold, measured against the roles of a decision's sentences."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..labels import COURT_ROLES, FACTS, NO_ROLE, ROLE_COLUMNS, ROLES_KEY, RULING_PRESENT, Part
from ..pipeline.projection import allowed_labels, span_parts


class Contents(NamedTuple):
    """One decision's labelled sentences, by true role."""

    total: Counter[str]
    offered: Counter[str]  # inside `facts` or `facts_resumed`
    right: int | None  # given their true role, if the pipeline gives roles


def inspect(predicted: Doc, roles: Sequence[Part], offsets: NDArray[np.int64]) -> Contents | None:
    """None unless the labels show where the court's outcome is, or that it has none."""
    if {role.label for role in roles} <= {FACTS}:
        return None
    allowed = allowed_labels(roles, offsets, ROLE_COLUMNS)
    labelled = allowed.sum(axis=1) == 1
    offsets, gold = offsets[labelled], allowed[labelled].argmax(axis=1)
    facts = [*span_parts(predicted, "facts"), *span_parts(predicted, "facts_resumed")]
    offered = allowed_labels(facts, offsets, (FACTS,), or_any=False)[:, 0]
    right = None
    if ROLES_KEY in predicted.spans:
        found = allowed_labels(
            span_parts(predicted, ROLES_KEY), offsets, ROLE_COLUMNS, or_any=False
        )
        found[~found.any(axis=1), ROLE_COLUMNS.index(NO_ROLE)] = True
        right = int(found[np.arange(len(gold)), gold].sum())
    total, held = (
        Counter(ROLE_COLUMNS[i] for i in part.tolist()) for part in (gold, gold[offered])
    )
    return Contents(total, held, right)


def summarise_contents(decisions: Sequence[Contents]) -> dict[str, float]:
    """Empty without any decision."""
    if not decisions:
        return {}
    total: Counter[str] = sum((decision.total for decision in decisions), Counter())
    offered: Counter[str] = sum((decision.offered for decision in decisions), Counter())
    figures = {
        "outcome_leak": sum(RULING_PRESENT in d.offered for d in decisions) / len(decisions),
        "reasoning_share": sum(offered[role] for role in COURT_ROLES) / max(offered.total(), 1),
        "events_kept": offered[FACTS] / total[FACTS] if total[FACTS] else 1.0,
    }
    if right := [decision.right for decision in decisions if decision.right is not None]:
        figures["role_accuracy"] = sum(right) / max(total.total(), 1)
    return figures
