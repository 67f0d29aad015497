"""One module an output format, each with the two functions of `Writer`."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import IO, TYPE_CHECKING, Any, Protocol, cast

from ..decision import Decision

if TYPE_CHECKING:
    from spacy.tokens import Doc

Annotated = Sequence[tuple[Decision, "Doc"]]

_MODULES = {
    ".jsonl": "json_lines",
    ".csv": "spreadsheet",
    ".parquet": "parquet",
    ".spacy": "docbin",
    ".html": "web_report",
    ".txt": "readable",
}
SUFFIXES = tuple(_MODULES)


class Writer(Protocol):
    def encode(self, batch: Annotated) -> Any:
        """A picklable chunk. This runs in the workers, so it does as much as it can."""

    def write(self, chunks: Iterable[Any], stream: IO[bytes]) -> None:
        """Write all the chunks, and leave the stream open."""


def writer_for(suffix: str) -> Writer:
    return cast(Writer, import_module(f".{_MODULES[suffix]}", __name__))
