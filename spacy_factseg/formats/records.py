"""The record that every output is made from."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from .decision import Decision

if TYPE_CHECKING:
    from spacy.tokens import Doc

Record = dict[str, Any]

SURE_SCORE = 0.9
SPAN_GROUPS = ("facts", "sections", "facts_resumed", "roles")
# "sentences" is added for the HTML report.
OWN_FIELDS = ("id", "source", "text", *SPAN_GROUPS, "confidence", "pipeline", "sentences")
PIPELINE_KEY = "factseg.pipeline"  # in `doc.user_data`, where `factseg extract` names its pipeline


def to_record(decision: Decision, doc: "Doc") -> Record:
    """The decision and the spans found in it. Offsets index the record's `text`."""
    record: Record = {"id": decision.id, "source": decision.source, "text": decision.text}
    record["facts"], record["sections"] = [], []
    for group in SPAN_GROUPS:
        if group in doc.spans:
            spans = zip(doc.spans[group], scores(doc, group), strict=True)
            record[group] = [_entry(decision, group, span, score) for span, score in spans]
    record["confidence"] = confidence(doc)
    if PIPELINE_KEY in doc.user_data:
        record["pipeline"] = doc.user_data[PIPELINE_KEY]
    return record | carry(decision.fields, OWN_FIELDS)


def scores(doc: "Doc", group: str) -> list[float | None]:
    """One a span: None where the pipeline gives none."""
    spans = doc.spans.get(group)
    if not spans:
        return []
    given = spans.attrs.get("scores")
    return [None] * len(spans) if given is None else [round(float(score), 4) for score in given]


def confidence(doc: "Doc") -> float | None:
    """In the facts, or in there being none. If the pipeline states none, its least score."""
    stated = doc.spans["facts"].attrs.get("confidence") if "facts" in doc.spans else None
    return least_score(scores(doc, "facts")) if stated is None else round(float(stated), 4)


def least_score(fact_scores: Iterable[float | None]) -> float | None:
    return min((score for score in fact_scores if score is not None), default=None)


def is_unsure(fact_scores: Iterable[float | None]) -> bool:
    return any(score is not None and score < SURE_SCORE for score in fact_scores)


def carry(fields: dict[str, Any], taken: Collection[str]) -> dict[str, Any]:
    """The fields, with `input_` before each name that is taken."""
    carried = {}
    for name, value in fields.items():
        if name in taken:
            while name in taken or name in fields or name in carried:
                name = f"input_{name}"
        carried[name] = value
    return carried


def carried_fields(record: Record) -> dict[str, Any]:
    return {name: value for name, value in record.items() if name not in OWN_FIELDS}


def to_json(value: Any) -> bytes:
    """Strict JSON for any value that a table can hold: dates, decimals, bytes, NaN."""
    from pydantic_core import to_json

    return to_json(value, inf_nan_mode="null", bytes_mode="base64", fallback=str)


def _entry(decision: Decision, group: str, span: Any, score: float | None) -> dict[str, Any]:
    start, end = span.start_char, span.end_char
    entry: dict[str, Any] = {"start": start, "end": end}
    if group in ("sections", "roles"):
        entry["label"] = span.label_
    else:
        entry["text"] = decision.text[start:end]  # span.text is a slow loop over tokens
    if group == "facts" or score is not None:
        entry["score"] = score
    if decision.page_starts:
        entry["pages"] = _pages(decision.page_starts, start, end)
    return entry


def _pages(page_starts: Sequence[int], start: int, end: int) -> list[int]:
    return list(range(bisect_right(page_starts, start), bisect_right(page_starts, end - 1) + 1))
