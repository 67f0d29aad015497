"""Reads sentences with labels: AILA's tab-separated files and BUILD's Label Studio JSON."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...errors import FactsegError
from ...formats import Decision, Problem
from ...formats.pieces import Piece, Row, read_piece
from ...formats.readers.json_rows import parse_json
from ...formats.unpacking import Unpacker
from ...formats.walking import list_files
from ...labels import Part
from ...lang import load_wording
from ..labelled import LabelledText, roles_of

# The field of a Label Studio task that holds its text.
_TASK_DATA = "data"
_LINE_BREAK = re.compile(r"\r\n?|\n")
# How a spreadsheet saves a cell that holds quotation marks.
_QUOTED_CELL = re.compile(r'"[^"]*(?:""[^"]*)+"')
_STOPPED = re.compile(r"[.!?…][\"'”’»)\s]*$")


class _Files(Unpacker):
    """Elsewhere a .tsv is a table of decisions. Here it is the text of one."""

    def _split(self, raw: Any, source: str, name: str, *rest: Any, **named: Any) -> Iterator[Piece]:
        return super()._split(raw, source, re.sub(r"(?i)\.tsv$", ".txt", name), *rest, **named)


def read_role_files(path: Path) -> Iterator[LabelledText]:
    """The documents in a file, folder or archive, with their labels as written."""
    for piece in _Files(list_files(path), _TASK_DATA):
        for item in [piece] if isinstance(piece, Row) else read_piece(piece):
            if isinstance(item, Problem):
                if not item.skipped:
                    raise FactsegError(str(item))
                continue
            try:
                yield _from_lines(item) if isinstance(item, Decision) else _from_task(item)
            except FactsegError as error:
                raise FactsegError(f"{item.source}: {error}") from None


def _from_lines(decision: Decision) -> LabelledText:
    """Running text from `sentence<TAB>label` lines. An empty label leaves a sentence unlabelled."""
    rows = []
    for number, line in enumerate(_LINE_BREAK.split(decision.text), 1):
        sentence, tab, label = line.rpartition("\t")
        if line.strip() and not tab:
            raise FactsegError(f"line {number} has no tab between a sentence and its label")
        if _QUOTED_CELL.fullmatch(sentence):
            sentence = sentence[1:-1].replace('""', '"')
        if sentence.strip():
            rows.append((sentence.strip(), label.strip()))
    if rows and [cell.lower() for cell in rows[0]] in (["sentence", "label"], ["text", "label"]):
        del rows[0]
    # Most of AILA's files were cut at their periods, and lost them.
    lost_periods = sum(sentence.endswith(".") for sentence, _ in rows) < len(rows) / 10
    pieces, parts, start = [], [], 0
    for sentence, label in rows:
        sentence += "." if lost_periods and not _STOPPED.search(sentence) else ""
        pieces += [sentence, " " if _STOPPED.search(sentence) else "\n"]
        if label:
            parts.append(Part(label, start, start + len(sentence)))
        start += len(sentence) + 1
    return LabelledText(decision.id, "".join(pieces[:-1]), (), roles=tuple(parts))


def _from_task(row: Row) -> LabelledText:
    """A Label Studio task, with its first annotation that was not cancelled."""
    try:
        task = row.value if row.parsed else parse_json(row.value)
        text = task[_TASK_DATA]["text"]
        annotations = [a for a in task.get("annotations", ()) if not a.get("was_cancelled")]
        values = [result["value"] for result in annotations[0]["result"]] if annotations else []
        ranges = sorted((v["start"], v["end"], v["labels"][0]) for v in values if v.get("labels"))
        parts = [_trimmed(text, Part(label.strip(), start, end)) for start, end, label in ranges]
    except (KeyError, TypeError, AttributeError):
        raise FactsegError(
            f"{row.place or 'it'} is not a Label Studio task with `data.text` and `annotations`"
        ) from None
    parts = [part for part in parts if part.start < part.end]
    if any(not 0 <= start <= end <= len(text) for start, end, _ in ranges):
        raise FactsegError(f"{row.place or 'it'} has a label outside its text")
    if any(before.end > after.start for before, after in pairwise(parts)):
        raise FactsegError(f"{row.place or 'it'} has labels that overlap")
    return LabelledText(
        str(task.get("id", f"{row.stem} {row.place}")), text, (), roles=tuple(parts)
    )


def _trimmed(text: str, part: Part) -> Part:
    covered = text[part.start : part.end]
    start = part.end - len(covered.lstrip())
    return Part(part.label, start, start + len(covered.strip()))


def with_standard_roles(texts: list[LabelledText]) -> list[LabelledText]:
    """Rename the labels to the seven roles if they are those of a public set."""
    labels = set(roles_of(texts))
    public_sets = load_wording("en", "roles").values()
    if not (roles := next((names for names in public_sets if labels <= names.keys()), None)):
        return texts

    def renamed(text: LabelledText) -> LabelledText:
        parts = (part._replace(label=roles[part.label]) for part in text.roles)
        return replace(text, roles=tuple(part for part in parts if part.label))

    return [renamed(text) for text in texts]
