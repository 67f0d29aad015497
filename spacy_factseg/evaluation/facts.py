"""How far the predicted facts lie from the labelled ones, in sentences."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..corpus.labelled import GOLD_KEY, LabelledText
from ..labels import FACTS, SECTIONS
from ..pipeline.annotations import get_tags
from ..pipeline.gold import allowed_labels

# Shorter sentences (headings, page numbers, rules) are not counted.
MIN_WORDS = 5


@dataclass(frozen=True)
class Comparison:
    """One decision. Offsets are predicted minus gold, and None when only one side has facts."""

    id: str
    start_offset: int | None
    end_offset: int | None
    score: float | None
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    def ends_within(self, sentences: int) -> bool:
        return self.end_offset is not None and abs(self.end_offset) <= sentences

    @property
    def both_within_1(self) -> bool:
        return self.ends_within(1) and abs(self.start_offset or 0) <= 1


def compare(predicted: Doc, reference: Doc) -> Comparison:
    offsets = get_tags(predicted).offsets
    text = predicted.text
    offsets = offsets[[len(text[a:b].split(None, MIN_WORDS)) >= MIN_WORDS for a, b in offsets]]
    labels = sorted({*SECTIONS, *(span.label_ for span in reference.spans.get(GOLD_KEY, ()))})
    allowed = allowed_labels(reference, GOLD_KEY, offsets, labels)
    may_be = allowed[:, labels.index(FACTS)] & ~allowed.all(axis=1)
    must_be = may_be & (allowed.sum(axis=1) == 1)
    cannot_be = ~allowed[:, labels.index(FACTS)]

    facts = predicted.spans["facts"]
    middles = offsets.sum(axis=1) // 2
    found = np.zeros(len(offsets), dtype=bool)
    for span in facts:
        found |= (span.start_char <= middles) & (middles < span.end_char)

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
        reference.user_data.get("id", ""),
        start_offset,
        end_offset,
        next(iter(facts.attrs.get("scores", ())), None),
        *(int(mask.sum()) for mask in counts),
    )


def compare_texts(nlp: Language, texts: Sequence[LabelledText]) -> list[Comparison]:
    docs = nlp.pipe(text.text for text in texts)
    return [compare(doc, text.to_doc(nlp)) for doc, text in zip(docs, texts, strict=True)]


def summarise(comparisons: Sequence[Comparison]) -> dict[str, float]:
    """Shares of decisions by offset, and sentence-level figures for the label FACTS."""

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
        "both_within_1": share(lambda c: c.both_within_1),
        "facts_acc": (hits + rejected) / max(hits + extra + missed + rejected, 1),
        "facts_p": hits / max(hits + extra, 1),
        "facts_r": hits / max(hits + missed, 1),
        "facts_f": 2 * hits / max(2 * hits + extra + missed, 1),
    }


def score_facts(examples: Iterable[Example], **settings: Any) -> dict[str, float]:
    return summarise([compare(example.predicted, example.reference) for example in examples])


def build_facts_scorer() -> Callable[..., dict[str, float]]:
    return score_facts
