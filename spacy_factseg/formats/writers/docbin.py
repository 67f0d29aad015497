"""spaCy's DocBin, written in constant memory.

The format, which DocBin's docstring describes, is one compressed MessagePack map with a column
for each of its fields. Each column is spooled to disk, and they are joined at the end.
"""

import struct
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

import numpy as np
from pydantic_core import from_json
from spacy.attrs import SPACY
from spacy.tokens import Doc, DocBin
from srsly.msgpack import Packer

from ...errors import FactsegError
from ..decision import Decision
from ..records import carry, to_json
from . import Annotated
from .spool import folder_of, spooled

MAX_COLUMN_BYTES = 2**32 - 1  # MessagePack's limit: 268 million tokens of our pipelines
_TOKEN_ANNOTATIONS = ("TAG", "POS", "MORPH", "LEMMA", "DEP", "ENT_IOB")
# Empty token attributes would take five times the room of these.
_LEAN = DocBin(["ORTH", "SENT_START"])
_FULL = DocBin()
_BINARY = ("spaces", "lengths")
_LISTS = ("strings", "cats", "flags", "span_groups", "user_data")
_REMEMBERED_STRINGS = 100_000  # one that is forgotten is written again, which DocBin allows
_SPAN = struct.Struct(">QQQllll")  # as in SpanGroup.to_bytes


@dataclass(slots=True)
class Chunk:
    tokens: np.ndarray  # a column for each attribute of _LEAN or of _FULL
    strings: set[str]
    columns: dict[str, bytes]  # the others, packed
    docs: int


def encode(batch: Annotated) -> Chunk:
    """What DocBin.add does, without a Token for each word or a Packer for each value."""
    pack = Packer(use_bin_type=True).pack
    docs = [doc for _, doc in batch]
    if any(doc.has_annotation(name) for doc in docs for name in _TOKEN_ANNOTATIONS):
        full = DocBin(docs=docs)
        tokens, strings = np.vstack(full.tokens), full.strings
    else:
        tokens = np.vstack([doc.to_array(_LEAN.attrs) for doc in docs])
        strings = {docs[0].vocab.strings[orth] for orth in np.unique(tokens[:, 0]).tolist()}
    columns = {
        "spaces": [doc.to_array(SPACY).astype(bool).tobytes() for doc in docs],
        "lengths": [np.int32(len(doc)).tobytes() for doc in docs],
        "cats": [pack(doc.cats) for doc in docs],
        "flags": [pack({"has_unknown_spaces": doc.has_unknown_spaces}) for doc in docs],
        "span_groups": [pack(_span_groups(doc, pack, strings)) for doc in docs],
        "user_data": [pack(pack(_user_data(*pair))) for pair in batch],
    }
    return Chunk(tokens, strings, {k: b"".join(v) for k, v in columns.items()}, len(docs))


def _span_groups(doc: Doc, pack: Any, strings: set[str]) -> bytes:
    """`doc.spans.to_bytes()`. The spans' labels are added to `strings`."""
    keys: dict[bytes, list[str]] = {}
    hashes: set[Any] = set()
    for key, group in doc.spans.items():
        rows = [(s.id, s.kb_id, s.label, s.start, s.end, s.start_char, s.end_char) for s in group]
        hashes.update(value for row in rows for value in row[:3])
        spans = [_SPAN.pack(*row) for row in rows]
        packed = pack({"name": group.name, "attrs": group.attrs, "spans": spans})
        keys.setdefault(packed, []).append(key)
    strings.update(doc.vocab.strings[value] for value in hashes if value in doc.vocab.strings)
    return pack(keys or [])


def _user_data(decision: Decision, doc: Doc) -> dict[Any, Any]:
    own: dict[str, Any] = {"id": decision.id, "source": decision.source}
    if decision.page_starts:
        own["page_starts"] = decision.page_starts
    # MessagePack knows no dates or decimals, and no integer past 64 bits.
    fields = _packable(from_json(to_json(decision.fields)))
    return doc.user_data | own | carry(fields, [*own, *doc.user_data])


def _packable(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _packable(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_packable, value))
    return str(value) if isinstance(value, int) and value.bit_length() > 63 else value


def write(chunks: Iterable[Chunk], stream: IO[bytes]) -> None:
    folder = folder_of(stream)
    with ExitStack() as stack:
        columns = _Columns(
            {n: stack.enter_context(tempfile.TemporaryFile(dir=folder)) for n in _BINARY + _LISTS}
        )
        replay = stack.enter_context(spooled(map(columns.add, chunks), folder))
        compressor = zlib.compressobj(1)  # the default takes thrice the time, to save a tenth
        for part in columns.packed(replay()):
            stream.write(compressor.compress(part))
        stream.write(compressor.flush())


class _Columns:
    def __init__(self, files: dict[str, IO[bytes]]) -> None:
        self._files = files
        self._packer = Packer(use_bin_type=True)
        self._attrs = _LEAN.attrs
        self._docs = self._tokens = self._strings = 0
        self._written: set[str] = set()

    @property
    def _token_bytes(self) -> int:
        return self._tokens * len(self._attrs) * 8

    def add(self, chunk: Chunk) -> np.ndarray:
        """Gives back the tokens, whose attributes are known only once all have been seen."""
        self._docs += chunk.docs
        self._tokens += len(chunk.tokens)
        if chunk.tokens.shape[1] > len(self._attrs):
            self._attrs = _FULL.attrs
        if self._token_bytes > MAX_COLUMN_BYTES:
            raise FactsegError(
                f"A .spacy file has no room for {self._docs:,} such decisions: "
                "extract them in parts, or write .jsonl or .parquet."
            )
        new = sorted(chunk.strings - self._written)
        if len(self._written) > _REMEMBERED_STRINGS:
            self._written.clear()
        self._written.update(new)
        self._strings += len(new)
        for name, data in (chunk.columns | {"strings": b"".join(map(self._pack, new))}).items():
            self._files[name].write(data)
        return chunk.tokens

    def packed(self, arrays: Iterable[np.ndarray]) -> Iterator[bytes]:
        yield self._packer.pack_map_header(3 + len(self._files))
        yield from map(self._pack, ("version", _FULL.version, "attrs", self._attrs, "tokens"))
        yield _binary_header(self._token_bytes)
        yield from (self._widened(tokens).tobytes() for tokens in arrays)
        for name, file in self._files.items():
            yield self._pack(name)
            count = self._strings if name == "strings" else self._docs
            is_list = name in _LISTS
            yield self._packer.pack_array_header(count) if is_list else _binary_header(file.tell())
            file.seek(0)
            yield from iter(partial(file.read, 1 << 20), b"")

    def _pack(self, value: Any) -> bytes:
        return self._packer.pack(value)

    def _widened(self, tokens: np.ndarray) -> np.ndarray:
        if tokens.shape[1] == len(self._attrs):
            return tokens
        wide = np.zeros((len(tokens), len(self._attrs)), dtype=np.uint64)
        wide[:, [self._attrs.index(attr) for attr in _LEAN.attrs]] = tokens
        return wide


def _binary_header(size: int) -> bytes:
    """MessagePack's "bin 32", which Packer writes only with all its bytes at hand."""
    return struct.pack(">BI", 0xC6, size)
