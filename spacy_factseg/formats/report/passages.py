"""A record as the page needs it.

The text is cut here, into one passage a sentence. JavaScript counts characters differently from
Python, so the page only joins passages and looks their offsets up; it never computes one.
"""

import hashlib
import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Any

from ...labels import FACTS, SECTIONS
from ..records import carried_fields, is_unsure

_LONGEST_FIELD = 200


def describe(record: Mapping[str, Any]) -> dict[str, Any]:
    text, name = record["text"], str(record["id"])
    sentences = record["sentences"] or ([(0, len(text), None)] if text.strip() else [])
    starts = [start for start, _, _ in sentences]
    cuts = [0, *starts[1:], len(text)]
    facts = record["facts"]
    scores = (_rounded(span.get("score")) for span in facts)
    score = min((score for score in scores if score is not None), default=None)
    bounds = _bounds(record["sections"], starts)
    # A roles pipeline gives no sections, and facts in any number of runs.
    runs = [] if bounds else [_indices(span, starts) for span in facts]
    identity = f"{name}\n{starts}\n{runs}\n{text}".encode(errors="surrogatepass")
    return {
        "key": hashlib.sha256(identity).hexdigest()[:32],
        "id": name,
        "source": str(record["source"]),
        "fields": _short_fields(record),
        "score": score,
        "unsure": is_unsure([score]),
        "pages": sorted({page for span in facts for page in span.get("pages") or ()}),
        "passages": [text[start:end] for start, end in zip(cuts, cuts[1:], strict=False)],
        "starts": starts,
        "ends": [end for _, end, _ in sentences],
        "probabilities": [_rounded(probability) for _, _, probability in sentences],
        "bounds": bounds,
        "runs": runs,
        "resumed": [_indices(span, starts) for span in record.get("facts_resumed") or ()],
        "roles": [(*_indices(span, starts), span["label"]) for span in record.get("roles") or ()],
    }


def _indices(span: Mapping[str, Any], starts: Sequence[int]) -> tuple[int, int]:
    return bisect_left(starts, span["start"]), bisect_left(starts, span["end"])


def _bounds(sections: Sequence[Mapping[str, Any]], starts: Sequence[int]) -> list[int] | None:
    """Section `n` runs from sentence `bounds[n]` to `bounds[n + 1]`. None if there are none."""
    first = {span["label"]: _indices(span, starts)[0] for span in reversed(sections)}
    if not first.keys() & set(SECTIONS):
        return None
    bounds = [len(starts)]
    for label in reversed(SECTIONS[SECTIONS.index(FACTS) :]):
        bounds.insert(0, first.get(label, bounds[0]))
    return [0, *bounds]


def _short_fields(record: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Carried fields that fit on a line, such as a date or a court."""
    fields = (
        (str(name), str(value))
        for name, value in carried_fields(dict(record)).items()
        if not isinstance(value, list | tuple | dict | bytes | None)
    )
    return [(name, value) for name, value in fields if 0 < len(value) <= _LONGEST_FIELD]


def _rounded(probability: float | None) -> float | None:
    if probability is None or not math.isfinite(probability):
        return None
    return round(float(probability), 4)
