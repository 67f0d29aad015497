"""Holds chunks on disk: a table's columns are known only once its last row has been seen."""

import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any


def folder_of(stream: IO[bytes]) -> Path | None:
    """The output's own disk has room for a spool; the temporary folder may be in memory."""
    name = getattr(stream, "name", None)
    return Path(name).parent if isinstance(name, str) else None


@contextmanager
def spooled(chunks: Iterable[Any], folder: Path | None) -> Iterator[Callable[[], Iterator[Any]]]:
    """Gives a function that replays the chunks."""
    with tempfile.TemporaryFile(dir=folder) as file:
        count = 0
        for chunk in chunks:
            pickle.dump(chunk, file, pickle.HIGHEST_PROTOCOL)
            count += 1

        def replay() -> Iterator[Any]:
            file.seek(0)
            return (pickle.load(file) for _ in range(count))

        yield replay
