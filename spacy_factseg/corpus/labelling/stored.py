"""Labels kept apart from their texts, as offsets keyed by a hash, so that they can be shared."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...errors import FactsegError

StoredLabels = dict[str, dict[str, Any]]


def text_key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def read_stored_labels(paths: Iterable[Path]) -> StoredLabels:
    """From JSON Lines files, or folders of them. Each row's fields are those of a labelled row."""
    stored: StoredLabels = {}
    for path in paths:
        for file in sorted(path.glob("*.jsonl")) if path.is_dir() else [path]:
            try:
                rows = map(json.loads, file.read_text("utf-8-sig").splitlines())
                stored |= {row["sha256"]: row for row in rows}
            except (OSError, ValueError, KeyError, TypeError) as error:
                raise FactsegError(f"Cannot read the labels in {file}: {error!r}") from error
    return stored
