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
from .rows import RawRow, bounded_lines, check_characters_are_valid, find_field, missing_field

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_MAX_TITLE_ROWS = 20


def read_csv(stream: IO[bytes], head: bytes, text_field: str) -> Iterator[RawRow]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    start, encoding = decode_head(head)
    title_lines, dialect = _find_header(start, text_field)
    lines = islice(bounded_lines(open_text(stream, encoding)), title_lines, None)
    reader = csv.reader(lines, strict=True, **dialect)
    number = title_lines + 1
    try:
        header = [name.strip() for name in next(reader)]
        if header.count(find_field(header, text_field) or "") > 1:
            raise FactsegError(f"two columns are named {text_field!r}")
        names = [
            name if name and name not in header[:index] else f"{name or 'column'}_{index + 1}"
            for index, name in enumerate(header)
        ]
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
    lines = list(islice(io.StringIO(start, newline=""), _MAX_TITLE_ROWS))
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
