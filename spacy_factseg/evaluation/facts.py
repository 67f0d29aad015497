"""How far the predicted facts lie from the labelled ones, in sentences."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..corpus.labelled import LabelledText
from ..labels import FACTS, RULING, SECTIONS
from ..pipeline.annotations import get_tags
from ..pipeline.projection import allowed_labels, span_parts
from .contents import Contents, inspect, summarise_contents

# Shorter sentences (headings, page numbers, rules) are not counted.
MIN_WORDS = 5


@dataclass(frozen=True)
class Comparison:
    """One decision. Offsets are predicted minus gold, and None when only one side has facts."""

    id: str
    start_offset: int | None
    end_offset: int | None
    score: float | None
    contents: Contents | None
    reaches_ruling: bool
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    def ends_within(self, sentences: int) -> bool:
        return self.end_offset is not None and abs(self.end_offset) <= sentences

    @property
    def both_within_1(self) -> bool:
        return self.ends_within(1) and abs(self.start_offset or 0) <= 1


def compare(predicted: Doc, gold: LabelledText) -> Comparison:
    tags = get_tags(predicted)
    pieces = (gold.text[start:end] for start, end in tags.offsets.tolist())
    offsets = tags.offsets[[len(piece.split(None, MIN_WORDS)) >= MIN_WORDS for piece in pieces]]
    labels = sorted({*SECTIONS, *(part.label for part in gold.parts)})
    allowed = allowed_labels(gold.parts, offsets, labels)
    may_be = allowed[:, labels.index(FACTS)] & ~allowed.all(axis=1)
    must_be = may_be & (allowed.sum(axis=1) == 1)
    cannot_be = ~allowed[:, labels.index(FACTS)]

    facts = predicted.spans["facts"]
    found = allowed_labels(span_parts(predicted, "facts"), offsets, [FACTS], or_any=False)[:, 0]

    start_offset = end_offset = None
    if found.any() and may_be.any():
        start, end = np.flatnonzero(found)[[0, -1]].tolist()
        earliest, gold_end = np.flatnonzero(may_be)[[0, -1]].tolist()
        latest = int(must_be.argmax()) if must_be.any() else gold_end
        start_offset, end_offset = start - min(max(start, earliest), latest), end - gold_end
    elif not found.any() and not may_be.any():
        start_offset = end_offset = 0
    counts = (found & must_be, found & cannot_be, ~found & must_be, ~found & cannot_be)
    return Comparison(
        gold.id,
        start_offset,
        end_offset,
        facts.attrs.get("confidence"),
        inspect(predicted, gold.roles, offsets),
        bool((found & allowed[:, labels.index(RULING)] & (allowed.sum(axis=1) == 1)).any()),
        *(int(mask.sum()) for mask in counts),
    )


def compare_texts(nlp: Language, texts: Sequence[LabelledText]) -> list[Comparison]:
    docs = nlp.pipe(text.text for text in texts)
    return [compare(doc, text) for doc, text in zip(docs, texts, strict=True)]


def summarise(comparisons: Sequence[Comparison]) -> dict[str, float]:
    """Shares of decisions by offset, figures over sentences, and what the facts hold."""

    def share(test: Callable[[Comparison], bool]) -> float:
        return sum(map(test, comparisons)) / max(len(comparisons), 1)

    hits = sum(c.true_positives for c in comparisons)
    extra = sum(c.false_positives for c in comparisons)
    missed = sum(c.false_negatives for c in comparisons)
    rejected = sum(c.true_negatives for c in comparisons)
    return {
        "end_exact": share(lambda c: c.ends_within(0)),
        "end_within_1": share(lambda c: c.ends_within(1)),
        "end_beyond_4": share(lambda c: not c.ends_within(4)),
        "end_late": share(lambda c: (c.end_offset or 0) > 1),
        "ruling_leak": share(lambda c: c.reaches_ruling),
        "both_within_1": share(lambda c: c.both_within_1),
        "facts_acc": (hits + rejected) / max(hits + extra + missed + rejected, 1),
        "facts_p": hits / max(hits + extra, 1),
        "facts_r": hits / max(hits + missed, 1),
        "facts_f": 2 * hits / max(2 * hits + extra + missed, 1),
    } | summarise_contents([c.contents for c in comparisons if c.contents])


def score_facts(examples: Iterable[Example], **settings: Any) -> dict[str, float]:
    scores = summarise(
        [compare(eg.predicted, LabelledText.from_doc(eg.reference)) for eg in examples]
    )
    # `spacy evaluate` prints only the names that it knows.
    return scores | {f"spans_sc_{name}": scores[f"facts_{name}"] for name in "prf"}


def build_facts_scorer() -> Callable[..., dict[str, float]]:
    return score_facts
