"""Units of reading: small, picklable, and parsed wherever the pipeline runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import FactsegError
from .charsets import decode
from .decision import Decision, Problem
from .documents import File, read_into
from .kinds import saved_frame
from .limits import check_bytes, check_characters
from .own_files import skip_own
from .readers.field_markup import without_markup
from .readers.json_rows import parse_json, rows_of
from .readers.rows import find_field, locate, missing_field

# Fields that hold offsets into the text as it is written.
_OFFSET_FIELDS = ("facts", "sections", "zones")


@dataclass(slots=True)
class Document:
    """A file that holds one decision: its path, or its bytes when it has no path of its own."""

    source: str
    stem: str
    kind: str
    content: str | bytes
    size: int
    named: bool
    ocr: bool = False
    frames: dict[str, bytes] | None = None  # of a saved page in an archive

    def read(self) -> Iterator[Decision | Problem]:
        try:
            check_bytes(self.size)
            content = self.content
            data = content if isinstance(content, bytes) else Path(content).read_bytes()
            if not self.named:
                skip_own(self.source, data)
            decision = Decision(self.stem, self.source, "")
            read_into(decision, self.kind, File(data, self.ocr, self._frame))
            _check_text(decision.text)
        except Exception as error:  # each library fails in its own ways on a damaged file
            yield Problem.from_error(self.source, error, named=self.named)
        else:
            yield decision

    def _frame(self, address: str) -> bytes | None:
        if (relative := saved_frame(address)) is None:
            return None
        if isinstance(self.content, bytes):
            return (self.frames or {}).get(relative)
        path = Path(self.content).parent / relative
        if not path.is_file():
            return None
        check_bytes(path.stat().st_size)
        return path.read_bytes()


@dataclass(slots=True)
class Row:
    """A row of a table, or a line of JSON that is still to be parsed."""

    source: str
    stem: str
    place: str  # "line 3"; empty if the row is the whole file
    value: Any
    text_field: str
    size: int
    parsed: bool = True

    def read(self) -> Iterator[Decision | Problem]:
        try:
            rows = [self.value] if self.parsed else rows_of(parse_json(self.value), self.text_field)
        except FactsegError as error:
            yield self._problem(error)
            return
        for index, row in enumerate(rows, 1):
            try:
                yield self._decision(row, f".{index}" if len(rows) > 1 else "")
            except FactsegError as error:
                yield self._problem(error)

    def _problem(self, error: FactsegError) -> Problem:
        return Problem(self.source, f"{self.place}: {error}" if self.place else str(error))

    def _decision(self, row: Any, id_ending: str) -> Decision:
        if not isinstance(row, dict):
            raise FactsegError("not an object with named fields")
        if (found := locate(row, self.text_field)) is None:
            raise missing_field(row, self.text_field)
        holder, text_key = found
        text = holder.pop(text_key)
        if isinstance(text, bytes):
            text = decode(text)
        if not isinstance(text, str | None):
            raise FactsegError(f"the field {text_key!r} holds {type(text).__name__}, not text")
        check_characters(len(text or ""))
        has_offsets = any(isinstance(row.get(n), list | dict) and row[n] for n in _OFFSET_FIELDS)
        text = without_markup(text or "", keep_offsets=has_offsets)
        _check_text(text)
        identifier = _pop_id(row) or _pop_id(holder)
        if not identifier:
            number = self.place.partition(" ")[2]
            identifier = f"{self.stem}:{number}{id_ending}" if number else self.stem
        return Decision(identifier, self.source, text, row)


def _pop_id(row: dict[str, Any]) -> str:
    key = find_field(row, "id")
    is_usable = key is not None and type(row[key]) in (str, int) and row[key] != ""
    return str(row.pop(key)) if key is not None and is_usable else ""


Piece = Document | Row | Decision | Problem


def read_piece(piece: Piece) -> Iterator[Decision | Problem]:
    return piece.read() if isinstance(piece, Document | Row) else iter([piece])


def _check_text(text: str) -> None:
    check_characters(len(text))
    if not text or text.isspace():
        raise FactsegError("empty: it has no text")
