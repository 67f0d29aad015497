"""Excel and OpenDocument workbooks: one decision a row, on every visible sheet."""

import io
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from ...errors import FactsegError
from ..decision import Unrelated
from ..limits import check_bytes, check_expansion
from ..sniffing import ENCRYPTED, has_prose
from .rows import MAX_TITLE_ROWS, RawRow, column_names, find_field, missing_field

_FULL_CELL = 32_767  # Excel cuts a longer text here, without a word


def read_workbook(file: IO[bytes], text_field: str) -> Iterator[RawRow]:
    has_table, unrelated = False, Unrelated("empty: it has no rows")
    sheets = _sheets(file)
    for sheet in sheets:
        rows = enumerate(sheet.iter_rows(), 1)
        widest: list[str] = []
        for _, cells in islice(rows, MAX_TITLE_ROWS):
            header = [str(_value(cell)).strip() for cell in cells]
            if find_field(header, text_field):
                has_table = True
                yield from _rows(rows, header, text_field, f"{sheet.name}!" * (len(sheets) > 1))
                break
            widest = widest if len(widest) > 1 else max(widest, [*filter(None, header)], key=len)
        else:
            error = missing_field(widest, text_field)
            if any(has_prose(str(cell)) for row in sheet.iter_rows() for cell in row):
                has_table = True
                yield RawRow(f"sheet {sheet.name}", error)
            unrelated = Unrelated(str(error))
    if not has_table:
        raise unrelated


def _sheets(file: IO[bytes]) -> list[Any]:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    size = file.seek(0, io.SEEK_END)
    check_bytes(size)
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as package:
            check_expansion(size, sum(member.file_size for member in package.infolist()))
    file.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(file)
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
    except PasswordError as error:
        raise FactsegError(ENCRYPTED) from error
    return [sheet for sheet in sheets if sheet.height]


def _rows(
    rows: Iterator[tuple[int, list[Any]]], header: list[str], text_field: str, sheet: str
) -> Iterator[RawRow]:
    names, text_key = column_names(header, text_field), find_field(header, text_field) or ""
    for number, cells in rows:
        if all(cell == "" for cell in cells):
            continue
        columns = zip(header, names, map(_value, cells), strict=True)
        row: Any = {name: cell for written, name, cell in columns if written or cell != ""}
        size = len(str(row[text_key]))
        if size == _FULL_CELL:
            row = FactsegError(f"cut short: a cell holds only {_FULL_CELL:,} characters")
        yield RawRow(f"row {sheet}{number}", row, size)


def _value(cell: Any) -> Any:
    """A sheet stores the file number 712345 as 712345.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
