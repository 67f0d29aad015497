"""Hand a file that holds one decision to the reader of its kind."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from ..errors import FactsegError
from .charsets import decode
from .decision import Decision
from .sniffing import CONTAINERS, kind_by_signature, kind_inside, kind_of_text

_READER_MODULES = {
    "text": "plain",
    "markdown": "markdown",
    "pdf": "pdf",
    "image": "image",
    "docx": "word",
    "doc": "old_word",
    "odt": "open_document",
    "rtf": "rtf",
    "html": "web_page",
    "mhtml": "web_archive",
    "xml": "court_xml",
}
_ADVICE = {
    "outlook": "save the message as .eml, or save its attachments",
    "unsupported": "save it as DOCX, PDF, CSV or ZIP",
}


@dataclass(frozen=True, slots=True)
class File:
    """A file's bytes, and what its reader may use beside them."""

    data: bytes
    ocr: bool = False
    frame: Callable[[str], bytes | None] = lambda address: None  # a page's frame, if it was saved
    depth: int = 0  # how many documents it is embedded in


def read_into(decision: Decision, kind: str, file: File) -> None:
    if not file.data:
        raise FactsegError("empty file")
    kind = _true_kind(kind, file.data)
    if kind in _ADVICE:
        raise FactsegError(f"not a format that factseg reads: {_ADVICE[kind]}")
    if kind not in _READER_MODULES:
        raise FactsegError(f"its content is {kind}, which its extension does not say")
    import_module(f".readers.{_READER_MODULES[kind]}", __package__).read_into(decision, file)


def _true_kind(named_as: str, data: bytes) -> str:
    kind = kind_by_signature(data[:512])
    if named_as == "unsupported" and kind in (None, "zip"):
        return named_as
    if kind in CONTAINERS:
        if kind == "zip" and named_as == "docx" and b"word/document.xml" in data:
            return named_as  # spares opening the package twice
        return kind_inside(kind, io.BytesIO(data))
    if kind is None and named_as == "doc":
        try:
            return kind_of_text(decode(data))
        except FactsegError:
            return named_as
    return kind or named_as
