"""Parquet tables, a few rows at a time."""

import io
from collections.abc import Iterator
from typing import IO, Any

from ..limits import check_expansion
from .rows import RawRow, locate, missing_field


def read_parquet(file: IO[bytes], text_field: str) -> Iterator[RawRow]:
    import pyarrow.parquet

    size = file.seek(0, io.SEEK_END)
    # Without a buffer size, a whole row group is read at once.
    table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    columns = _tree(table.schema_arrow)
    if locate(columns, text_field) is None:
        raise missing_field(columns, text_field)
    groups = map(table.metadata.row_group, range(table.num_row_groups))
    check_expansion(size, sum(group.total_byte_size for group in groups))
    number = 0
    for batch in table.iter_batches(batch_size=64, use_threads=False):
        row_size = batch.nbytes // max(1, len(batch))
        for row in batch.to_pylist():
            number += 1
            yield RawRow(f"row {number}", row, row_size)


def _tree(fields: Any) -> dict[str, Any]:
    from pyarrow.types import is_struct

    return {field.name: _tree(field.type) if is_struct(field.type) else None for field in fields}
