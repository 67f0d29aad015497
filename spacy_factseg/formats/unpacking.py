"""Cut inputs into pieces: open archives, mail and compressed files, and take tables row by row."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from importlib import import_module
from pathlib import Path, PurePath
from typing import IO, Any

from ..errors import FactsegError
from . import kinds, limits, own_files, sniffing
from .archives import Member, tar_members, zip_members
from .charsets import HEAD_BYTES
from .decision import Problem, Unrelated
from .pieces import Document, Piece, Row
from .readers import mail
from .readers.csv_rows import read_csv
from .readers.json_rows import read_json
from .readers.parquet_rows import read_parquet
from .readers.rows import RawRow
from .readers.workbook_rows import read_workbook
from .streams import Metered, random_access, read_whole
from .walking import STDIN, UNRELATED, InputFile, printable_path

# These are read only where they are parsed. A .txt may turn out to be a table.
_READ_LATER = kinds.DOCUMENTS - {"text"}
_ARCHIVES: dict[str, Callable[[IO[bytes]], Iterator[Member]]] = {
    "zip": zip_members,
    "tar": tar_members,
    "mail": mail.parts_of_message,
    "mbox": mail.messages_of_mailbox,
}


class Unpacker:
    """Iterates over the pieces of some files, in order."""

    def __init__(
        self, files: Iterable[InputFile | Problem], text_field: str, ocr: bool = False
    ) -> None:
        if ocr:
            from .readers.ocr import require_engine

            require_engine()
        self._files = files
        self._text_field = text_field
        self._ocr = ocr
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
            if kind and (kind in _READ_LATER or (kind == "text" and _is_plain_text(file))):
                self._finished_bytes += file.size
                yield Document(file.source, stem, kind, file.path, file.size, file.named, self._ocr)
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
            stream = Metered(raw)
            on_disk = not is_stdin and raw.seekable()
            self._tell = raw.tell if on_disk else lambda: stream.count
            yield from self._split(
                stream, file.source, name, 0, file.named, raw if on_disk else None
            )

    def _split(
        self,
        raw: Metered,
        source: str,
        name: str,
        depth: int,
        named: bool,
        seekable: IO[bytes] | None = None,
    ) -> Iterator[Piece]:
        stem, kind = kinds.split_name(name)
        if kind is not None and kind in _READ_LATER:
            yield self._document(raw, source, stem, kind, named)
            return
        stream: Any = io.BufferedReader(raw, HEAD_BYTES)
        head = stream.peek()
        if not named and (rows := own_files.corrections_in(source, kind, head, stream)):
            yield from self._rows(rows, source, stem)
            return
        if not head:
            raise (FactsegError if kind else Unrelated)("empty file")
        kind = self._kind(kind, head, named)
        needs_seeking = kind in (*sniffing.CONTAINERS, "parquet", "workbook")
        with random_access(stream, seekable) if needs_seeking else nullcontext(stream) as stream:
            if kind in sniffing.CONTAINERS:
                stream.seek(0)
                kind = sniffing.kind_inside(kind, stream)
            if kind == "parquet" and not named:
                own_files.skip_own_parquet(stream)
            if needs_seeking:
                stream.seek(0)
            if kind in kinds.DOCUMENTS:
                yield self._document(stream, source, stem, kind, named)
            elif kind not in _ARCHIVES and kind not in kinds.COMPRESSIONS:
                yield from self._rows(self._table(kind, stream, head), source, stem)
            elif depth >= limits.MAX_NESTING:
                raise FactsegError(f"archives are nested more than {limits.MAX_NESTING} deep")
            elif kind in _ARCHIVES:
                yield from self._members(_ARCHIVES[kind](stream), source, stem, depth + 1)
            else:
                with import_module(kind).open(stream) as inner:
                    depth += kinds.split_name(stem)[1] != "tar"
                    yield from self._split(Metered(inner, self._spend), source, stem, depth, named)

    def _kind(self, by_name: str | None, head: bytes, named: bool) -> str:
        signature = sniffing.kind_by_signature(head[:512])
        if by_name in kinds.COMPRESSIONS and signature == "tar":
            return "tar"  # browsers unpack, and keep the name
        if by_name == "text" and signature is None:
            return sniffing.kind_of_txt(head, self._text_field)
        if by_name in (None, "workbook"):  # an .xls is often a CSV or a web page
            kind = sniffing.kind_by_content(head, self._text_field, named=named or bool(by_name))
            if by_name and kind not in (*sniffing.CONTAINERS, "csv"):
                raise FactsegError("not a true workbook: open it and save it as XLSX")
            return kind
        return by_name or ""

    def _document(self, stream: Any, source: str, stem: str, kind: str, named: bool) -> Document:
        data = read_whole(stream)
        return Document(source, stem, kind, data, len(data), named, self._ocr)

    def _table(self, kind: str, stream: IO[bytes], head: bytes) -> Iterator[RawRow]:
        if kind == "parquet":
            return read_parquet(stream, self._text_field)
        if kind == "workbook":
            return read_workbook(stream, self._text_field)
        if kind == "csv":
            return read_csv(stream, head, self._text_field)
        return read_json(stream, head, self._text_field, lines_expected=kind == "jsonl")

    def _rows(self, rows: Iterator[RawRow], source: str, stem: str) -> Iterator[Piece]:
        for row in rows:
            if isinstance(row.value, FactsegError):
                yield Problem(source, f"{row.place}: {row.value}")
            else:
                yield Row(
                    source, stem, row.place, row.value, self._text_field, row.size, row.parsed
                )

    def _members(
        self, members: Iterator[Member], archive: str, stem: str, depth: int
    ) -> Iterator[Piece]:
        member = None
        for member in members:
            path = printable_path(member.path).replace("\\", "/")
            parts = [part for part in path.split("/") if part.strip(".")]
            source = "/".join([archive, *parts])
            if member.is_body:
                source, parts = archive, [stem + PurePath(path).suffix]
            elif not parts or any(map(kinds.is_clutter, parts)) or kinds.is_unrelated(parts[-1]):
                member = member._replace(open=None)
            if member.open is None:
                yield Problem(source, UNRELATED, skipped=True)
                continue
            try:
                frames = {}
                for address, open_frame in member.frames.items():
                    with open_frame() as frame:
                        frames[address] = read_whole(Metered(frame, self._spend))
                with member.open() as stream:
                    metered = Metered(stream, self._spend)
                    for piece in self._split(metered, source, parts[-1], depth, named=False):
                        if frames and isinstance(piece, Document):
                            piece.frames = frames
                        yield piece
            except limits.ExpansionError:
                raise
            except Exception as error:
                yield Problem.from_error(source, error, named=False)
        if member is None:
            raise FactsegError("empty: it holds no files")

    def _spend(self, count: int) -> None:
        self._unpacked_bytes += count
        limits.check_expansion(self._tell(), self._unpacked_bytes)


def _is_plain_text(file: InputFile) -> bool:
    if not file.size:  # a pipe can be read only once
        return False
    with suppress(OSError), open(file.path, "rb", buffering=0) as raw:  # noqa: PTH123
        return not sniffing.may_be_table(raw.read(256))
    return True  # its reader will name the fault
