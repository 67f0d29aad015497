"""CSV for Excel: one row a decision, no formulas, and no cell longer than Excel allows."""

import csv
import io
import locale
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from ..records import Record, carried_fields, carry, least_score, to_json, to_record
from . import Annotated
from .passages import in_column_order, last_columns
from .spool import folder_of, spooled

_COLUMNS = ("id", "source", "facts", "score", "start", "end", "pages", "facts_resumed")
_CELL_CHARACTERS = 32_000  # Excel spills what passes 32,767 into rows of its own
_FORMULA = re.compile(r"[\t\r]|[\s\x00]*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-\d+([.,]\d+)?")


def encode(batch: Annotated) -> list[dict[str, Any]]:
    return [_row(to_record(*pair)) for pair in batch]


def write(chunks: Iterable[list[dict[str, Any]]], stream: IO[bytes], separator: str = "") -> None:
    separator = separator or _excel_separator()
    widths = dict.fromkeys(_COLUMNS, 1)  # how many cells each field needs

    def measured() -> Iterator[list[dict[str, list[str]]]]:
        for chunk in chunks:
            rows = [{k: _cells(v, separator) for k, v in row.items()} for row in chunk]
            for row in rows:
                for name, cells in row.items():
                    widths[name] = max(widths.get(name, 1), len(cells))
            yield rows

    with spooled(measured(), folder_of(stream)) as replay:
        columns = [
            (name, index) for name in in_column_order(widths) for index in range(widths[name])
        ]
        text = io.TextIOWrapper(stream, "utf-8-sig", newline="")  # Excel needs the mark
        table = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL)
        text.write(_header(columns, separator))
        for rows in replay():
            table.writerows(
                ["".join(row.get(name, [])[index : index + 1]) for name, index in columns]
                for row in rows
            )
        text.detach()


def _header(columns: list[tuple[str, int]], separator: str) -> str:
    names = {name for name, _ in columns}
    titles = []
    for name, index in columns:
        title = f"{name} ({index + 1})" if index else name
        while index and title in names:
            title += "+"
        titles.append(_inert(title))
    line = io.StringIO()
    csv.writer(line, delimiter=separator).writerow(titles)
    return line.getvalue()


def _row(record: Record) -> dict[str, Any]:
    facts = record["facts"]
    values = (
        record["id"],
        record["source"],
        "\n\n".join(entry["text"] for entry in facts),
        least_score(entry["score"] for entry in facts),
        facts[0]["start"] if facts else None,
        facts[-1]["end"] if facts else None,
        # Excel would read "1-2" as a date, and "1, 2" as a number.
        ", ".join(f"p. {n}" for n in sorted({n for e in facts for n in e.get("pages", [])})),
        "\n\n".join(entry["text"] for entry in record.get("facts_resumed", [])),
    )
    own = dict(zip(_COLUMNS, values, strict=True)) | last_columns(record)
    return own | carry(carried_fields(record), own)


def _cells(value: Any, separator: str) -> list[str]:
    if isinstance(value, float):
        return [str(value).replace(".", "," if separator == ";" else ".")] if value == value else []
    if isinstance(value, dict | list | bytes):
        value = to_json(value).decode()
    text = "" if value is None else str(value)
    starts = range(0, len(text), _CELL_CHARACTERS)
    return [_inert(text[start : start + _CELL_CHARACTERS]) for start in starts]


def _inert(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _excel_separator() -> str:
    """Where decimals take a comma, as in Québec and France, Excel splits at semicolons only."""
    before = locale.setlocale(locale.LC_NUMERIC)
    try:
        locale.setlocale(locale.LC_NUMERIC, "")
        return ";" if locale.localeconv()["decimal_point"] == "," else ","
    except locale.Error:
        return ","
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)
