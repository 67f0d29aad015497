"""Name a pipeline by what it is made of, since a name and a version outlive retraining."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.language import Language

_DIGITS = 12
_IDENTITY = re.compile(rf".+\+[0-9a-f]{{{_DIGITS}}}")


def identify(nlp: "Language") -> str:
    """Such as `fr_factseg-0.3.0+5d41402abc4b`. It is the same wherever the folder is copied."""
    digest = hashlib.sha256()
    for part in _saved_parts(nlp, nlp.path) if nlp.path else [nlp.to_bytes(exclude=["vocab"])]:
        digest.update(part)
    meta = nlp.meta
    return f"{meta['lang']}_{meta['name']}-{meta['version']}+{digest.hexdigest()[:_DIGITS]}"


def is_identity(value: Any) -> bool:
    """In a record of version 0.2, a `pipeline` field is the user's own."""
    return isinstance(value, str) and bool(_IDENTITY.fullmatch(value))


def _saved_parts(nlp: "Language", folder: Path) -> Iterator[bytes]:
    """Only what spaCy loads: the user may keep other files in the folder."""
    for name in ("config.cfg", "tokenizer", "vocab/vectors", *nlp.pipe_names):
        place = folder / name
        files = sorted(place.rglob("*"), key=Path.as_posix) if place.is_dir() else [place]
        for file in files:
            if file.is_file() and not file.name.startswith("."):
                with file.open("rb") as stream:
                    yield hashlib.file_digest(stream, "sha256").digest()
