"""A folder of JSON Lines or Parquet files that, read in name order, hold the records in order."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from . import json_lines

SHARD_SUFFIXES = (".jsonl", ".parquet")
SHARD_BYTES = 256 << 20  # before compression


def write_shards(chunks: Iterable[Any], folder: Path, suffix: str) -> None:
    if suffix == ".jsonl":
        _write_each(chunks, len, json_lines.write, folder, suffix)
        return
    from . import parquet

    with parquet.tables(chunks, folder) as (schema, groups):
        write = partial(parquet.write_tables, schema)
        _write_each(groups, lambda group: group.nbytes, write, folder, suffix)


def _write_each(
    parts: Iterable[Any],
    size_of: Callable[[Any], int],
    write: Callable[[Iterable[Any], IO[bytes]], None],
    folder: Path,
    suffix: str,
) -> None:
    remaining = iter(parts)

    def shard(first: Any) -> Iterator[Any]:
        size = size_of(first)
        yield first
        while size < SHARD_BYTES and (part := next(remaining, None)) is not None:
            size += size_of(part)
            yield part

    for number, first in enumerate(remaining):
        with (folder / f"part-{number:05}{suffix}").open("xb") as stream:
            write(shard(first), stream)
            stream.flush()
            os.fsync(stream.fileno())
