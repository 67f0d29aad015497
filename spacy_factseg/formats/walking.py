"""List the files under the paths that a user gave."""

# pathlib would respell what the user typed, and is slow over a million files.
# ruff: noqa: PTH109, PTH113, PTH114, PTH116, PTH118, PTH119, PTH208

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .decision import Problem
from .kinds import is_clutter, is_unrelated, pages_served_by
from .own_files import are_shards

STDIN = "-"
UNRELATED = "not a decision, judging by its name"

StrPath = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class InputFile:
    path: str  # absolute, or STDIN
    source: str  # as the user spelled it
    size: int
    named: bool  # given by the user, not found in a folder


def list_files(paths: StrPath | Iterable[StrPath]) -> Iterator[InputFile | Problem]:
    """Paths in the order given, folders in the order of their names, and nothing twice."""
    roots = [os.fspath(p) for p in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    named_files = {_identity(os.stat(root)) for root in roots if os.path.isfile(root)}
    seen: set[tuple[int, int]] = set()

    def visit(path: str, absolute: str, named: bool) -> Iterator[InputFile | Problem]:
        source = printable_path(path)
        try:
            status = os.stat(path)
            is_folder = stat.S_ISDIR(status.st_mode)
            if named or is_folder:
                if status.st_ino and _identity(status) in seen:
                    return
                seen.add(_identity(status))
            names = sorted(os.listdir(path)) if is_folder else []
        except OSError as error:
            unrelated = not named and is_unrelated(os.path.basename(path))
            yield Problem(source, error.strerror or str(error), unrelated and os.path.islink(path))
            return
        if is_folder:
            is_output = named and are_shards(names)
            for name in names:
                child = os.path.join(path, name)
                if is_clutter(name) or any(map(os.path.isfile, pages_served_by(child))):
                    yield Problem(printable_path(child), UNRELATED, skipped=True)
                else:
                    yield from visit(child, os.path.join(absolute, name), named=is_output)
        elif named:
            yield InputFile(absolute, source, status.st_size, named=True)
        elif status.st_ino and _identity(status) in named_files:
            return
        elif stat.S_ISREG(status.st_mode) and not is_unrelated(os.path.basename(path)):
            yield InputFile(absolute, source, status.st_size, named=False)
        else:
            yield Problem(source, UNRELATED, skipped=True)

    for root in roots:
        if root == STDIN:
            yield InputFile(STDIN, "stdin", 0, named=True)
        else:
            yield from visit(root, os.path.join(os.getcwd(), root), named=True)


def printable_path(path: str) -> str:
    """File names need not be valid Unicode, but records must be."""
    return path.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino
