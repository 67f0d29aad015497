"""The columns that tables add to a record: the text of its events, its claims and its ruling."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence

from ...labels import ARGUMENT, FACTS, RULING, RULING_PRESENT
from ..records import Record

LAST_COLUMNS = ("events", "claims", "ruling", "confidence", "pipeline")


def last_columns(record: Record) -> Record:
    """Events and claims are None if the pipeline has no roles to tell them apart."""
    text, roles = record["text"], record.get("roles")
    passages: tuple[str | None, ...]
    if roles is None:
        passages = None, None, _join(text, _labelled(record["sections"], RULING))
    else:
        account = [*record["facts"], *record.get("facts_resumed", [])]
        passages = (
            _join(text, _inside(_labelled(roles, FACTS), account)),
            _join(text, _labelled(roles, ARGUMENT)),
            _join(text, _labelled(roles, RULING_PRESENT)),
        )
    values = (*passages, record["confidence"], record.get("pipeline"))
    return dict(zip(LAST_COLUMNS, values, strict=True))


def in_column_order(names: Collection[str]) -> list[str]:
    """Ours go after the user's own columns, which programs may read by position."""
    first = [name for name in names if name not in LAST_COLUMNS]
    return first + [name for name in LAST_COLUMNS if name in names]


def _labelled(entries: Iterable[Record], label: str) -> list[Record]:
    return [entry for entry in entries if entry["label"] == label]


def _inside(entries: Iterable[Record], spans: Sequence[Record]) -> list[Record]:
    # An entry is in a span if it starts after an odd number of edges.
    edges = sorted(span[edge] for span in spans for edge in ("start", "end"))
    return [entry for entry in entries if bisect_right(edges, entry["start"]) % 2]


def _join(text: str, entries: Iterable[Record]) -> str:
    """Neighbours keep the space between them. A blank line stands for what is left out."""
    runs: list[list[int]] = []
    for entry in entries:
        if runs and not text[runs[-1][1] : entry["start"]].strip():
            runs[-1][1] = entry["end"]
        else:
            runs.append([entry["start"], entry["end"]])
    return "\n\n".join(text[start:end] for start, end in runs)
