"""Read decisions from files and folders."""

import bz2
import gzip
import json
import lzma
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from ..errors import FactsegError
from .decision import Decision, Problem

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}


def read_decisions(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    text_field: str = "text",
    on_problem: Callable[[Problem], None] | None = None,
) -> Iterator[Decision]:
    """Yield the decisions under `paths`, lazily and always in the same order."""
    for root in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
            try:
                yield from _read(path, text_field)
            except (OSError, ValueError, KeyError, EOFError) as error:
                problem = Problem(str(path), str(error))
                if on_problem is None:
                    raise FactsegError(str(problem)) from error
                on_problem(problem)


def _read(path: Path, text_field: str) -> Iterator[Decision]:
    opener = _OPENERS.get(path.suffix.lower())
    name = Path(path.stem) if opener else path
    if name.suffix.lower() not in (".txt", ".jsonl") or name.stem.lower() == "readme":
        return
    with (opener or open)(path, "rt", encoding="utf-8-sig", newline="") as stream:
        if name.suffix.lower() == ".txt":
            yield Decision(name.stem, str(path), stream.read())
            return
        for number, line in enumerate(stream, 1):
            if line.strip():
                row = json.loads(line)
                identifier = str(row.pop("id", f"{name.stem}:{number}"))
                yield Decision(identifier, str(path), row.pop(text_field), row)
