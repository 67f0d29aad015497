"""Sentence vectors on disk, keyed by the encoder and the text."""

import hashlib
import os
import shutil
import sqlite3
import tempfile
import weakref
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# Sentences computed between two writes, so that an interrupted run keeps most of its work.
_BLOCK = 4096


class VectorCache:
    """Vectors give away much of their text, so only their owner can read the file.

    Without a folder, the cache is temporary and goes when this object does.
    """

    def __init__(self, folder: str | Path | None, encoder_digest: str) -> None:
        if not folder:
            folder = tempfile.mkdtemp(prefix="factseg-")
            weakref.finalize(self, _remove, folder, os.getpid())
        self._path = Path(folder).expanduser().resolve() / f"{encoder_digest}.sqlite"
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path.touch(mode=0o600)

    def get(
        self, texts: Sequence[str], compute: Callable[[list[str]], NDArray[np.float32]]
    ) -> NDArray[np.float32]:
        """One row for each of at least one text. Those not yet stored are computed."""
        keys = [hashlib.sha256(text.encode()).digest() for text in texts]
        # A connection a call, since one cannot cross a fork or a thread.
        with closing(sqlite3.connect(self._path, timeout=600)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            select = "SELECT key, vector FROM vectors WHERE key = ?"
            found = dict(row for key in keys for row in db.execute(select, (key,)))
            missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
            pending = list(missing)
            for start in range(0, len(pending), _BLOCK):
                block = pending[start : start + _BLOCK]
                vectors = compute([missing[key] for key in block]).astype("<f4")
                rows = dict(zip(block, (vector.tobytes() for vector in vectors), strict=True))
                with db:
                    db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows.items())
                found |= rows
        data = bytearray().join(found[key] for key in keys)
        return np.frombuffer(data, dtype="<f4").reshape(len(keys), -1)


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # not a forked worker
        shutil.rmtree(folder, ignore_errors=True)
