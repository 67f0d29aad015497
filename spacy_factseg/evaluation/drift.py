"""How far a new model's output is from its base's, where no label says which is right."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.labelled import LabelledText
from ..pipeline.annotations import get_tags

_MOST_DECISIONS = 200


class Drift(NamedTuple):
    unlabelled: int
    # Among those, before and after.
    without_facts: tuple[int, int]
    # The share of sentences with the same role, in decisions whose roles nobody gave.
    roles_kept: float | None


def measure_drift(
    before: Language, after: Language, unlabelled: Sequence[str], labelled: Sequence[LabelledText]
) -> Drift:
    texts = [*unlabelled, *(text.text for text in labelled if not text.roles)][:_MOST_DECISIONS]
    old, new = (list(nlp.pipe(texts)) for nlp in (before, after))
    count = min(len(unlabelled), len(texts))
    lost = [sum(not doc.spans["facts"] for doc in docs[:count]) for docs in (old, new)]
    same = [
        a == b
        for pair in zip(old, new, strict=True)
        for a, b in zip(*map(_roles, pair), strict=False)
    ]
    return Drift(count, (lost[0], lost[1]), sum(same) / len(same) if same else None)


def _roles(doc: Doc) -> list[int]:
    roles = get_tags(doc).roles
    return [] if roles is None else roles.argmax(axis=1).tolist()
