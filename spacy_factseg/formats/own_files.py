"""Recognise what factseg wrote, lest it take its own guesses for decisions or for labels.

Only files found in a folder or an archive are judged: one that the user names is read. Outputs
carry no mark, so they are known by their shape, which also holds for those of version 0.2.
"""

import re
from collections.abc import Collection, Iterator
from typing import IO, Any

from ..errors import FactsegError
from ..labels import FACTS
from .decision import Unrelated
from .readers.json_rows import parse_json, read_json
from .readers.rows import RawRow

OWN_OUTPUT = "written by factseg: name the file to read it"

_FIRST_FIELDS = ["id", "source", "text", "facts", "sections"]
_SHARD = re.compile(r"part-\d+\.(jsonl|parquet)")
_START_BYTES = 8192
_RECORDS = re.compile(r'\{ ?"id": ?".*?", ?"source": ?".*?", ?"text": ?"')
_OWN_START = re.compile(
    "|".join(
        (
            r"== .+\n(\[Facts(, [^\n\]]+)?\]|No facts found\.)\r?\n",
            # A CSV, unless it has been given a column of texts.
            r'(?!.*[,;\t]"?text"?[,;\t\r\n])"?id\W+source\W+facts\W+(facts \(\d+\)\W+)*'
            r"score\W+start\W+end\W+pages\W+facts_resumed\b",
            # The figures of `evaluate` and `mine`, and a pipeline's meta.json.
            r'\{\s*"(decisions|documents)": \d+,\s*"(end|roles)_\w+": ',
            r'\{\s*"splits": \{[^}]*\},\s*"read": \d',
            r'\{\s*"lang": ?"\w+",\s*"name":(?s:.*)"spacy_version":',
        )
    )
)
_PIPELINE_PART = re.compile(
    r"/(factseg_sentencizer|factseg_(embedder|tagger)/.+|tokenizer"
    r"|vocab/(strings\.json|key2row|lookups\.bin|vectors))$"
)
_REPORT = b'<script type="application/json" class="decision">'
_PLOTS = {b"%PDF": b"/Creator (Matplotlib v", b"\x89PNG": b"Software\0Matplotlib version"}


def are_shards(names: Collection[str]) -> bool:
    """Whether a folder with these files is one output, as `--ray` writes it."""
    return all(map(_SHARD.fullmatch, names))


def skip_own(source: str, data: bytes) -> None:
    """Raise Unrelated if the file is ours. `data` is a whole document, or the head of a table."""
    start, plot_mark = _start(data), _PLOTS.get(data[:4])
    if (
        _OWN_START.match(start)
        or _PIPELINE_PART.search(source.replace("\\", "/"))
        or (start[:15].lower() == "<!doctype html>" and _REPORT in data)
        or (plot_mark and plot_mark in data[:200] + data[-20_000:])
    ):
        raise Unrelated(OWN_OUTPUT)


def skip_own_parquet(file: IO[bytes]) -> None:
    import pyarrow.parquet

    schema = pyarrow.parquet.read_schema(file)
    if schema.names[:5] == _FIRST_FIELDS and "score: double, pages: list" in str(schema[3].type):
        raise Unrelated(OWN_OUTPUT)


def corrections_in(
    source: str, kind: str | None, head: bytes, stream: IO[bytes]
) -> Iterator[RawRow] | None:
    """If the file may hold our records, its other rows. `skip_own` judges any other file."""
    if _RECORDS.match(_start(head)):
        return _without_guesses(read_json(stream, head, "text", lines_expected=kind == "jsonl"))
    skip_own(source, head)
    return None


def _start(data: bytes) -> str:
    """PowerShell saves what a command prints as UTF-16."""
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return data[:_START_BYTES].decode(encoding, "replace")


def _without_guesses(rows: Iterator[RawRow]) -> Iterator[RawRow]:
    has_guesses = False
    for row in rows:
        if _is_guess(row):
            has_guesses = True
        else:
            yield row
    if has_guesses:
        raise Unrelated(OWN_OUTPUT)


def _is_guess(row: RawRow) -> bool:
    if not row.parsed and '"sections"' not in row.value:
        return False
    try:
        record = row.value if row.parsed else parse_json(row.value)
        return _is_made_by_a_pipeline(record) and not _is_corrected(record)
    except (FactsegError, LookupError, TypeError):
        return False


def _is_made_by_a_pipeline(record: Any) -> bool:
    """Corrections from the report, and other people's labels, have no scores."""
    if list(record)[:5] != _FIRST_FIELDS:
        return False
    if scored := record["facts"] or record.get("roles"):
        return all("score" in entry for entry in scored)
    if "confidence" in record or "review" in record:  # the report writes the second
        return "confidence" in record
    return ("facts_resumed" in record) != ("roles" in record)  # as version 0.2's pipelines wrote


def _is_corrected(record: Any) -> bool:
    """Facts that were moved or removed in an editor disagree with the rest of their record."""
    text, facts, sections = record["text"], record["facts"], record["sections"]
    as_section = [(entry["start"], entry["end"]) for entry in sections if entry["label"] == FACTS]
    if sections and as_section != [(entry["start"], entry["end"]) for entry in facts]:
        return True
    return any(entry["text"] != text[entry["start"] : entry["end"]] for entry in facts)
