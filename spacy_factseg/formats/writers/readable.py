"""The facts as plain text, for a person at a terminal."""

import re

from ..records import Record, is_unsure, to_record
from . import Annotated
from .json_lines import write

__all__ = ["encode", "without_controls", "write"]

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")


def encode(batch: Annotated) -> bytes:
    return without_controls("".join(_describe(to_record(*pair)) for pair in batch)).encode()


def without_controls(text: str) -> str:
    """A terminal would obey the escape codes in a decision or a file name."""
    return _CONTROLS.sub("\ufffd", re.sub("\r\n?", "\n", text))


def _describe(record: Record) -> str:
    title = record["source"]
    if record["id"] not in title:
        title += f" ({record['id']})"
    blocks = [_passage("Facts", entry) for entry in record["facts"]] or [_no_facts(record)]
    blocks += [_passage("Facts, resumed", entry) for entry in record.get("facts_resumed", [])]
    return f"== {title}\n" + "\n\n".join(blocks) + "\n\n"


def _no_facts(record: Record) -> str:
    score = record["confidence"]
    return "No facts found." + (f"\n[{_score(score)}]" if is_unsure([score]) else "")


def _score(score: float) -> str:
    return f"score {int(score * 100) / 100:.2f}" + ", unsure" * is_unsure([score])


def _passage(title: str, entry: Record) -> str:
    notes = [title]
    if pages := entry.get("pages"):
        notes.append(f"pages {pages[0]}-{pages[-1]}" if len(pages) > 1 else f"page {pages[0]}")
    if (score := entry.get("score")) is not None:
        notes.append(_score(score))
    return f"[{', '.join(notes)}]\n{entry['text'].strip()}"
