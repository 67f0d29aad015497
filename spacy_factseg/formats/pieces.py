"""Units of reading: small, picklable, and parsed wherever the pipeline runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import FactsegError
from .charsets import decode
from .decision import Decision, Problem
from .kinds import DOCUMENTS, kind_by_signature, kind_of_text
from .limits import check_bytes, check_characters
from .own_files import skip_own
from .readers.json_rows import parse_json, rows_of
from .readers.rows import find_field, missing_field

_READER_MODULES = {
    "text": "plain",
    "pdf": "pdf",
    "docx": "word",
    "rtf": "rtf",
    "html": "web_page",
    "xml": "legifrance",
}


@dataclass(slots=True)
class Document:
    """A file that holds one decision: its path, or its bytes when it has no path of its own."""

    source: str
    stem: str
    kind: str
    content: str | bytes
    size: int
    named: bool

    def read(self) -> Iterator[Decision | Problem]:
        try:
            check_bytes(self.size)
            content = self.content
            data = content if isinstance(content, bytes) else Path(content).read_bytes()
            if not self.named:
                skip_own(self.source, data)
            if not data:
                raise FactsegError("empty file")
            module = import_module(f".readers.{_READER_MODULES[self._kind(data)]}", __package__)
            decision = Decision(self.stem, self.source, "")
            module.read_into(decision, data)
            _check_text(decision.text)
        except Exception as error:  # each library fails in its own ways on a damaged file
            yield Problem.from_error(self.source, error, named=self.named)
        else:
            yield decision

    def _kind(self, data: bytes) -> str:
        if self.kind == "unsupported":
            raise FactsegError("not a format that factseg reads: save it as DOCX, PDF or ZIP")
        kind = kind_by_signature(data[:4096]) or self.kind
        if kind == "doc":
            if "EncryptedPackage".encode("utf-16-le") in data:
                raise FactsegError("encrypted: save a copy without its password")
            if kind_by_signature(data[:8]) or kind_of_text(decode(data)) != "html":
                raise FactsegError("in Word's old .doc format: save it as DOCX")
            return "html"
        if kind == "zip" and self.kind == "docx":
            return "docx"
        if kind not in DOCUMENTS:
            raise FactsegError(f"its content is {kind}, which its extension does not say")
        return kind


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
        text_key = find_field(row, self.text_field)
        if text_key is None:
            raise missing_field(row, self.text_field)
        text = row.pop(text_key)
        if isinstance(text, bytes):
            text = decode(text)
        if not isinstance(text, str | None):
            raise FactsegError(f"the field {text_key!r} holds {type(text).__name__}, not text")
        _check_text(text or "")
        id_key = find_field(row, "id")
        if id_key is not None and type(row[id_key]) in (str, int) and row[id_key] != "":
            identifier = str(row.pop(id_key))
        else:
            number = self.place.rpartition(" ")[2]
            identifier = f"{self.stem}:{number}{id_ending}" if number else self.stem
        return Decision(identifier, self.source, text or "", row)


Piece = Document | Row | Decision | Problem


def read_piece(piece: Piece) -> Iterator[Decision | Problem]:
    return piece.read() if isinstance(piece, Document | Row) else iter([piece])


def _check_text(text: str) -> None:
    check_characters(len(text))
    if not text or text.isspace():
        raise FactsegError("empty: it has no text")
