"""A record as the page needs it. A range is a start, an end and perhaps a label."""

import hashlib
import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Any

from ...labels import SECTIONS
from ..records import SPAN_GROUPS, carried_fields, is_unsure

_LONGEST_FIELD = 200


def describe(record: Mapping[str, Any]) -> dict[str, Any]:
    text, facts = record["text"], record["facts"]
    sentences = record["sentences"] or ([(0, len(text), None)] if text.strip() else [])
    labels = {group: _ranges(record[group]) for group in SPAN_GROUPS if group in record}
    labels["sections"] = [span for span in labels["sections"] if span[2] in SECTIONS]
    fields = carried_fields(dict(record))
    fields.pop("confidence", None)
    given = _take_given_labels(fields)
    source = record["source"]
    if given:  # it was first read from another file
        source = fields.pop("input_source", None) or source
    score = _confidence(record)
    return {
        "key": _hash(text),
        "formerKey": _former_key(record, [start for start, _, _ in sentences]),
        "id": str(record["id"]),
        "source": str(source),
        "fields": _short_fields(fields),
        "score": score,
        "unsure": is_unsure([score]),
        "pages": sorted({page for span in facts for page in span.get("pages") or ()}),
        "text": text,
        "sentences": [(start, end, _rounded(of_facts)) for start, end, of_facts in sentences],
        "model": labels,
        "given": given,
    }


def _ranges(spans: Sequence[Mapping[str, Any]]) -> list[list[Any]]:
    return [[span[part] for part in ("start", "end", "label") if part in span] for span in spans]


def _take_given_labels(fields: dict[str, Any]) -> dict[str, Any] | None:
    """What the input row said of its text. The page judges whether that is a correction."""
    if not isinstance(fields.get("input_facts"), list):
        return None
    names = {f"input_{name}": name for name in (*SPAN_GROUPS, "confidence")} | {"review": "review"}
    return {name: fields.pop(carried) for carried, name in names.items() if carried in fields}


def _confidence(record: Mapping[str, Any]) -> float | None:
    """A roles pipeline scores only its runs of facts: the least sure one counts."""
    if (confidence := _rounded(record.get("confidence"))) is not None:
        return confidence
    scores = (_rounded(span.get("score")) for span in record["facts"])
    return min((score for score in scores if score is not None), default=None)


def _former_key(record: Mapping[str, Any], starts: list[int]) -> str:
    """Where the page of version 0.2 stored a correction. It must never change."""
    facts = [] if record["sections"] else record["facts"]
    runs = [(bisect_left(starts, run["start"]), bisect_left(starts, run["end"])) for run in facts]
    return _hash(f"{record['id']}\n{starts}\n{runs}\n{record['text']}")


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def _short_fields(fields: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Carried fields that fit on a line, such as a date or a court."""
    texts = (
        (str(name), str(value))
        for name, value in fields.items()
        if not isinstance(value, list | tuple | dict | bytes | None)
    )
    return [(name, value) for name, value in texts if 0 < len(value) <= _LONGEST_FIELD]


def _rounded(probability: float | None) -> float | None:
    if probability is None or not math.isfinite(probability):
        return None
    return round(float(probability), 4)
