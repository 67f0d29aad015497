"""Read decisions from files, folders, archives and standard input."""

from collections.abc import Callable, Iterable, Iterator

from ..errors import FactsegError
from .decision import Decision, Problem
from .pieces import read_piece
from .unpacking import Unpacker
from .walking import StrPath, list_files


def read_decisions(
    paths: StrPath | Iterable[StrPath],
    *,
    text_field: str = "text",
    on_problem: Callable[[Problem], None] | None = None,
    ocr: bool = False,
) -> Iterator[Decision]:
    """Yield the decisions under `paths`, lazily and always in the same order.

    `on_problem` is told of each file or row that fails and of each unrelated file (`skipped`),
    and reading goes on. Without it, the first failure raises FactsegError. With `ocr`, scanned
    pages are read by Tesseract and listed in the field `ocr_pages`.
    """
    for piece in Unpacker(list_files(paths), text_field, ocr):
        for item in read_piece(piece):
            if isinstance(item, Decision):
                yield item
            elif on_problem is not None:
                on_problem(item)
            elif not item.skipped:
                raise FactsegError(str(item))
