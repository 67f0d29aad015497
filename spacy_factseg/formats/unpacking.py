"""Cut inputs into pieces: open archives and compressed files, and take tables row by row.

Members of archives are read as streams. Nothing is ever written under a member's name.
"""

import io
import shutil
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path, PurePath
from typing import IO, Any

from ..errors import FactsegError
from . import kinds, limits, own_files
from .charsets import HEAD_BYTES
from .decision import Problem
from .pieces import Document, Piece, Row
from .readers.csv_rows import read_csv
from .readers.json_rows import read_json
from .readers.parquet_rows import read_parquet
from .readers.rows import RawRow
from .walking import STDIN, UNRELATED, InputFile, printable_path


class Unpacker:
    """Iterates over the pieces of some files, in order."""

    def __init__(self, files: Iterable[InputFile | Problem], text_field: str) -> None:
        self._files = files
        self._text_field = text_field
        self._finished_bytes = 0
        self._tell: Callable[[], int] = int  # position in the file being read
        self._unpacked_bytes = 0

    @property
    def position(self) -> int:
        """How many bytes of the files have been handed out."""
        return self._finished_bytes + self._tell()

    def __iter__(self) -> Iterator[Piece]:
        for file in self._files:
            if isinstance(file, Problem):
                yield file
                continue
            name = PurePath(file.source).name
            stem, kind = kinds.split_name(name)
            if kind in kinds.DOCUMENTS:
                self._finished_bytes += file.size
                yield Document(file.source, stem, kind, file.path, file.size, file.named)
                continue
            try:
                yield from self._open(file, name)
            except Exception as error:  # each library fails in its own ways on a damaged file
                yield Problem.from_error(file.source, error, named=file.named)
            self._tell, self._unpacked_bytes = int, 0
            self._finished_bytes += file.size

    def _open(self, file: InputFile, name: str) -> Iterator[Piece]:
        is_stdin = file.path == STDIN
        with nullcontext(sys.stdin.buffer) if is_stdin else Path(file.path).open("rb") as raw:
            stream = _Metered(raw)
            on_disk = not is_stdin and raw.seekable()
            self._tell = raw.tell if on_disk else lambda: stream.count
            yield from self._split(
                stream, file.source, name, 0, file.named, raw if on_disk else None
            )

    def _split(
        self,
        raw: "_Metered",
        source: str,
        name: str,
        depth: int,
        named: bool,
        seekable: IO[bytes] | None = None,
    ) -> Iterator[Piece]:
        stem, kind = kinds.split_name(name)
        if kind in kinds.DOCUMENTS:
            yield _document(raw, source, stem, kind, named)
            return
        stream = io.BufferedReader(raw, HEAD_BYTES)
        head = stream.peek()
        if not named and (rows := own_files.corrections_in(source, kind, head, stream)):
            yield from self._rows(rows, source, stem)
            return
        if not head:
            raise FactsegError("empty file")
        signature = kinds.kind_by_signature(head[:512])
        if kind in kinds.COMPRESSIONS and signature == "tar":  # browsers unpack, and keep the name
            kind = "tar"
        kind = kind or kinds.kind_by_content(head, self._text_field)
        if kind in kinds.DOCUMENTS:
            yield _document(stream, source, stem, kind, named)
        elif kind in kinds.COMPRESSIONS or kind in ("zip", "tar"):
            if depth >= limits.MAX_NESTING:
                raise FactsegError(f"archives are nested more than {limits.MAX_NESTING} deep")
            if kind == "tar":
                yield from self._members(_tar_members(stream), source, depth + 1)
            elif kind == "zip":
                with _random_access(stream, seekable) as file:
                    yield from self._members(_zip_members(file), source, depth + 1)
            else:
                with import_module(kind).open(stream) as inner:
                    depth += kinds.split_name(stem)[1] != "tar"
                    yield from self._split(_Metered(inner, self._spend), source, stem, depth, named)
        elif kind == "parquet":
            with _random_access(stream, seekable) as file:
                if not named:
                    own_files.skip_own_parquet(file)
                yield from self._rows(read_parquet(file, self._text_field), source, stem)
        elif kind == "csv":
            yield from self._rows(read_csv(stream, head, self._text_field), source, stem)
        else:
            rows = read_json(stream, head, self._text_field, lines_expected=kind == "jsonl")
            yield from self._rows(rows, source, stem)

    def _rows(self, rows: Iterator[RawRow], source: str, stem: str) -> Iterator[Piece]:
        row = None
        for row in rows:
            if isinstance(row.value, FactsegError):
                yield Problem(source, f"{row.place}: {row.value}")
            else:
                yield Row(
                    source, stem, row.place, row.value, self._text_field, row.size, row.parsed
                )
        if row is None:
            raise FactsegError("empty: it has no rows")

    def _members(self, members: Iterator["_Member"], archive: str, depth: int) -> Iterator[Piece]:
        path = None
        for path, open_member in members:
            parts = [p for p in printable_path(path).replace("\\", "/").split("/") if p.strip(".")]
            source = "/".join([archive, *parts])
            if not parts or any(map(kinds.is_clutter, parts)) or kinds.is_unrelated(parts[-1]):
                yield Problem(source, UNRELATED, skipped=True)
                continue
            try:
                with open_member() as member:
                    stream = _Metered(member, self._spend)
                    yield from self._split(stream, source, parts[-1], depth, named=False)
            except limits.ExpansionError:
                raise
            except Exception as error:
                yield Problem.from_error(source, error, named=False)
        if path is None:
            raise FactsegError("empty: the archive has no files")

    def _spend(self, count: int) -> None:
        self._unpacked_bytes += count
        limits.check_expansion(self._tell(), self._unpacked_bytes)


class _Metered(io.RawIOBase):
    """Counts what is read from a stream, and leaves it open."""

    def __init__(self, stream: IO[bytes], on_read: Callable[[int], object] = int) -> None:
        self._stream = stream
        self._on_read = on_read
        self._error: Exception | None = None
        self.count = 0

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        """As many bytes as asked, or those before a damaged place, which the next call reports."""
        parts, missing = [], size
        while missing > 0 and self._error is None:
            try:
                part = self._stream.read1(min(missing, 1 << 16))  # type: ignore[attr-defined]
                self.count += len(part)
                self._on_read(len(part))
            except Exception as error:
                self._error = error
                break
            if not part:
                break
            parts.append(part)
            missing -= len(part)
        if self._error and not parts:
            raise self._error
        return b"".join(parts)

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


_Member = tuple[str, Callable[[], IO[bytes]]]


def _document(stream: Any, source: str, stem: str, kind: str, named: bool) -> Document:
    data = bytearray()
    while part := stream.read(HEAD_BYTES):
        data += part
        limits.check_bytes(len(data))
    return Document(source, stem, kind, bytes(data), len(data), named)


@contextmanager
def _random_access(stream: IO[bytes], seekable: IO[bytes] | None) -> Iterator[IO[bytes]]:
    if seekable is not None:
        yield seekable
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        yield copy


def _zip_members(file: IO[bytes]) -> Iterator[_Member]:
    def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
        if member.flag_bits & 1:
            raise FactsegError("encrypted: unpack the archive with its password first")
        return archive.open(member)

    size = file.seek(0, io.SEEK_END)
    with zipfile.ZipFile(file) as archive:
        limits.check_expansion(size, sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            is_link = member.external_attr >> 28 == 0o12
            if not member.is_dir():
                yield member.filename, _refuse_link if is_link else partial(open_member, member)


def _tar_members(stream: IO[bytes]) -> Iterator[_Member]:
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictHeader) as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # else it keeps them all
            if not member.isdir():
                opener: Any = partial(archive.extractfile, member)
                yield member.name, opener if member.isfile() else _refuse_link
    while stream.read(HEAD_BYTES):  # the checksum of a compressed archive comes last
        pass


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a cut or damaged header for the end of the archive."""

    @classmethod
    def frombuf(cls, buf: Any, encoding: str, errors: str) -> Any:
        try:
            return super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError as error:
            if buf != bytes(tarfile.BLOCKSIZE):
                raise FactsegError(f"broken archive ({error})") from error
            raise


def _refuse_link() -> IO[bytes]:
    raise FactsegError("a link inside an archive, which is never followed")
