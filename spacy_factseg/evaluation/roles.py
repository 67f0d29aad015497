"""How well sentences are labelled: figures for each role, and a confusion matrix."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..corpus.collection import collect_roles
from ..corpus.labelled import roles_of
from ..corpus.labelling.role_files import with_standard_roles
from ..errors import FactsegError
from ..labels import ENGLISH_ROLES, ROLES_KEY

# Counts of (gold label, predicted label).
Confusion = Mapping[tuple[str, str], int]
_NO_PREDICTION = "-"


def label_pairs(predicted: Doc, reference: Doc) -> Iterator[tuple[str, str]]:
    """Each gold sentence's label, and the predicted label that covers most of its characters."""
    spans = list(predicted.spans.get(ROLES_KEY, ()))
    starts, ends = [span.start_char for span in spans], [span.end_char for span in spans]
    gold = list(reference.spans.get(ROLES_KEY, ()))
    firsts = np.searchsorted(ends, [span.start_char for span in gold], side="right")
    lasts = np.searchsorted(starts, [span.end_char for span in gold])
    for sentence, first, last in zip(gold, firsts, lasts, strict=True):
        covered: Counter[str] = Counter()
        for i in range(first, last):
            overlap = min(ends[i], sentence.end_char) - max(starts[i], sentence.start_char)
            covered[spans[i].label_] += overlap
        yield sentence.label_, covered.most_common(1)[0][0] if covered else _NO_PREDICTION


def count_confusion(examples: Iterable[Example]) -> Counter[tuple[str, str]]:
    return Counter(pair for eg in examples for pair in label_pairs(eg.predicted, eg.reference))


def summarise_roles(confusion: Confusion) -> dict[str, Any]:
    """The averages are over the labels that the gold data has."""
    labels = sorted({label for pair in confusion for label in pair})
    matrix = {gold: {found: confusion.get((gold, found), 0) for found in labels} for gold in labels}
    per_type = {}
    for label, row in matrix.items():
        hits, gold, found = row[label], sum(row.values()), sum(r[label] for r in matrix.values())
        if gold:
            f = 2 * hits / (gold + found)
            per_type[label] = {"p": hits / max(found, 1), "r": hits / gold, "f": f, "n": gold}
    figures, total = per_type.values(), max(sum(confusion.values()), 1)
    return {
        "roles_macro_f": sum(role["f"] for role in figures) / max(len(figures), 1),
        "roles_weighted_f": sum(role["f"] * role["n"] for role in figures) / total,
        "roles_acc": sum(matrix[label][label] for label in labels) / total,
        "roles_per_type": per_type,
        "roles_confusion": {label: matrix[label] for label in per_type},
    }


def evaluate_roles(nlp: Language, corpus: Path) -> dict[str, Any]:
    """From raw text: the pipeline finds its own sentences."""
    known = {label for labels in nlp.pipe_labels.values() for label in labels}
    texts = collect_roles(corpus, keep_labels=True)
    if not known.issuperset(roles_of(texts)) and known.issubset(ENGLISH_ROLES):
        texts = with_standard_roles(texts)
    if known.isdisjoint(labels := roles_of(texts)):
        raise FactsegError(f"The pipeline knows none of the labels in {corpus}: {labels}.")
    pairs = zip(nlp.pipe(text.text for text in texts), texts, strict=True)
    examples = (Example(doc, text.to_doc(nlp)) for doc, text in pairs)
    return {"documents": len(texts)} | summarise_roles(count_confusion(examples))


def describe_roles(summary: Mapping[str, Any]) -> str:
    """The figures of `summarise_roles` as plain-text tables."""
    per_type, confusion = summary["roles_per_type"], summary["roles_confusion"]
    columns = list(next(iter(confusion.values()), ()))
    numbered = {label: f"{number:>2} {label}" for number, label in enumerate(columns, 1)}
    width = max(map(len, numbered.values()), default=0)
    lines = [
        f"Macro-F1 {summary['roles_macro_f']:.3f}, weighted F1 {summary['roles_weighted_f']:.3f}, "
        f"accuracy {summary['roles_acc']:.3f}",
        "",
        f"{'':{width}}  Precision  Recall      F1  Sentences",
    ]
    for label, role in per_type.items():
        figures = f"{role['p']:11.3f}{role['r']:8.3f}{role['f']:8.3f}{role['n']:11}"
        lines.append(f"{numbered[label]:{width}}{figures}")
    lines += ["", "Confusion matrix: a row for each gold label, a column for each predicted one"]
    lines.append(" " * width + "".join(f"{number:7}" for number in range(1, len(columns) + 1)))
    for label in columns:
        counts = confusion.get(label, {})
        cells = "".join(f"{counts.get(found, 0):7}" for found in columns)
        lines.append(f"{numbered[label]:{width}}{cells}")
    return "\n".join(lines)


def score_roles(examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
    """The scores that spaCy logs and saves in a pipeline's meta.json."""
    summary = summarise_roles(count_confusion(examples))
    del summary["roles_confusion"]
    # `spacy evaluate` prints only the names that it knows.
    return summary | {
        "spans_sc_f": summary["roles_macro_f"],
        "spans_sc_per_type": summary["roles_per_type"],
    }


def build_roles_scorer() -> Callable[..., dict[str, Any]]:
    return score_roles
