"""CSV as spreadsheets save it: any usual separator, with or without a title above the header."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from ...errors import FactsegError
from ..charsets import decode_head, open_text
from ..limits import MAX_FILE_BYTES
from .rows import (
    MAX_TITLE_ROWS,
    RawRow,
    bounded_lines,
    check_characters_are_valid,
    column_names,
    find_field,
    missing_field,
)

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"


def read_csv(stream: IO[bytes], head: bytes, text_field: str) -> Iterator[RawRow]:
    _allow_long_cells()
    start, encoding = decode_head(head)
    title_lines, dialect = _find_header(start, text_field)
    lines = islice(bounded_lines(open_text(stream, encoding)), title_lines, None)
    reader = csv.reader(lines, strict=True, **dialect)
    number = title_lines + 1
    try:
        header = [name.strip() for name in next(reader)]
        names = column_names(header, text_field)
        number = title_lines + reader.line_num + 1
        for cells in reader:
            content = "".join(cells)
            if content.strip():
                try:
                    check_characters_are_valid(content)
                    yield RawRow(f"line {number}", _row(header, names, cells), len(content))
                except FactsegError as error:
                    yield RawRow(f"line {number}", error)
            number = title_lines + reader.line_num + 1
    except csv.Error as error:
        # Past a stray quote there is no telling where rows begin.
        raise FactsegError(
            f"line {number}: a quote is misplaced or never closed ({error}); the rest was not read"
        ) from error


def is_table(start: str, text_field: str, *, least_columns: int) -> bool:
    """Whether a text opens with a header that names the text field, or has rows of long texts."""
    _allow_long_cells()
    first = re.split(r"[\r\n]", start[:2000], maxsplit=1)[0]
    separator = max(_SEPARATORS, key=first.count)
    header = [name.strip(' "') for name in first.split(separator)]
    if len(header) >= least_columns and find_field(header, text_field):
        return True
    if len(header) < 2 or not all(len(name) < 40 for name in header):
        return False
    reader = csv.reader(io.StringIO(start, newline=""), delimiter=separator)
    rows = list(filter(any, islice(reader, 1, 6)))
    return bool(rows) and all(
        len(row) == len(header) and any(len(cell) > 500 or "\n" in cell for cell in row)
        for row in rows
    )


def _allow_long_cells() -> None:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))


def _row(header: list[str], names: list[str], cells: list[str]) -> dict[str, str]:
    if any(header[len(cells) :]) or "".join(cells[len(header) :]).strip():
        raise FactsegError(
            f"{len(cells)} cells under {len(header)} column names: "
            "put quotes around texts that hold separators or line breaks"
        )
    columns = zip(header, names, cells, strict=False)
    return {name: cell for written, name, cell in columns if written or cell}


def _find_header(start: str, text_field: str) -> tuple[int, dict[str, Any]]:
    """The first line that names the text field, and the separator that makes it do so."""
    lines = list(islice(io.StringIO(start, newline=""), MAX_TITLE_ROWS))
    widest: list[str] = []
    for index, line in enumerate(lines):
        readings = {
            separator: next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            for separator in _SEPARATORS
        }
        if len(widest) < 2:
            widest = max(readings.values(), key=len)
        matching = [key for key, names in readings.items() if find_field(names, text_field)]
        if matching:
            separator = max(matching, key=lambda key: len(readings[key]))
            if len(readings[separator]) == 1:
                return index, {"delimiter": _NO_SEPARATOR}
            padded = bool(re.search(re.escape(separator) + " ", line))
            return index, {"delimiter": separator, "skipinitialspace": padded}
    raise missing_field(widest, text_field) if widest else FactsegError("empty: it has no rows")
