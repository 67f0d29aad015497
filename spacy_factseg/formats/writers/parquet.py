"""Parquet: the record's fields as columns, in row groups of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..records import OWN_FIELDS, Record, carried_fields, carry, to_json, to_record
from . import Annotated
from .passages import LAST_COLUMNS, in_column_order, last_columns
from .spool import folder_of, spooled

_ROW_GROUP_BYTES = 16 << 20
_JSON = None  # the type of a field whose values have no type in common

_OFFSETS = [("start", pa.int64()), ("end", pa.int64())]
_NOTES = [("score", pa.float64()), ("pages", pa.list_(pa.int64()))]
_PASSAGES = pa.list_(pa.struct([*_OFFSETS, ("text", pa.string()), *_NOTES]))
_LABELLED = pa.list_(pa.struct([*_OFFSETS, ("label", pa.string()), *_NOTES]))
_ALWAYS = dict.fromkeys(["id", "source", "text"], pa.string())
_ALWAYS |= {"facts": _PASSAGES, "sections": _LABELLED}
_OWN_TYPES = _ALWAYS | {"facts_resumed": _PASSAGES, "roles": _LABELLED}
_OWN_TYPES |= dict.fromkeys(LAST_COLUMNS, pa.string()) | {"confidence": pa.float64()}
_NO_SUCH_TYPE = (pa.ArrowException, OverflowError, TypeError)

# The record's own fields, already in columns, and the carried ones, whose types are still open.
Chunk = tuple[pa.Table, dict[str, list[Any]]]


def encode(batch: Annotated) -> Chunk:
    records = [_row(to_record(*pair)) for pair in batch]
    names = dict.fromkeys(name for record in records for name in record)
    columns = {name: [record.get(name) for record in records] for name in names}
    own = {name: pa.array(columns[name], _OWN_TYPES[name]) for name in names if name in _OWN_TYPES}
    return pa.table(own), {name: columns[name] for name in names if name not in own}


def _row(record: Record) -> Record:
    own = {name: record[name] for name in OWN_FIELDS if name in record} | last_columns(record)
    return own | carry(carried_fields(record), own)


def write(chunks: Iterable[Chunk], stream: IO[bytes]) -> None:
    with tables(chunks, folder_of(stream)) as (schema, groups):
        write_tables(schema, groups, stream)


def write_tables(schema: pa.Schema, groups: Iterable[pa.Table], stream: IO[bytes]) -> None:
    with pq.ParquetWriter(stream, schema, compression="zstd", write_statistics=False) as writer:
        for group in groups:
            writer.write_table(group)


@contextmanager
def tables(
    chunks: Iterable[Chunk], folder: Path | None
) -> Iterator[tuple[pa.Schema, Iterator[pa.Table]]]:
    """One schema that fits every chunk, and the chunks as row groups of that schema."""
    types: dict[str, Any] = dict(_ALWAYS)
    widened: set[str] = set()

    def typed() -> Iterator[Chunk]:
        for own, carried in chunks:
            types.update(zip(own.schema.names, own.schema.types, strict=True))
            for name, values in carried.items():
                before = types.get(name, pa.null())
                types[name] = _JSON if before is _JSON else _common_type(before, values)
                if types[name] is not _JSON and not pa.types.is_string(types[name]):
                    widened.add(name)
            yield own, carried

    with spooled(typed(), folder) as replay:
        # A wider type may not hold every earlier value: a float has fewer digits than an integer.
        for _, carried in replay() if widened else ():
            for name in widened & carried.keys():
                if types[name] is not _JSON and not _fits(carried[name], types[name]):
                    types[name] = _JSON
        types = {name: types[name] for name in in_column_order(types)}
        schema = pa.schema([(n, pa.string() if t is _JSON else t) for n, t in types.items()])
        yield schema, _row_groups(replay, types, schema)


def _common_type(known: Any, values: list[Any]) -> Any:
    try:
        found = pa.array(values).type
        if len({type(value) for value in values} - {type(None), int}) > 1:
            return _JSON  # Arrow would turn True into 1.0, or text into bytes
        schemas = [pa.schema([("field", known)]), pa.schema([("field", found)])]
        return pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except _NO_SUCH_TYPE:
        return _JSON


def _fits(values: list[Any], kind: Any) -> bool:
    try:
        pa.array(values, kind)
        # Parquet cannot store every Arrow type: an object with no fields, for one.
        pq.ParquetWriter(pa.BufferOutputStream(), pa.schema([("field", kind)])).close()
    except _NO_SUCH_TYPE:
        return False
    return True


def _row_groups(
    replay: Callable[[], Iterator[Chunk]], types: dict[str, Any], schema: pa.Schema
) -> Iterator[pa.Table]:
    pending, size = [], 0
    for own, carried in replay():
        columns = []
        for name, kind in types.items():
            values = carried.get(name, [None] * len(own))
            if kind is _JSON:
                values = [None if value is None else to_json(value).decode() for value in values]
            is_own = name in own.schema.names
            columns.append(own[name] if is_own else pa.array(values, schema.field(name).type))
        pending.append(pa.table(columns, schema=schema))
        size += pending[-1].nbytes
        if size >= _ROW_GROUP_BYTES:
            yield pa.concat_tables(pending)
            pending, size = [], 0
    if pending:
        yield pa.concat_tables(pending)
