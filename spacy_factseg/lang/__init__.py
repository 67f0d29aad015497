"""Legal wording, kept as data: one folder a language."""

import re
import unicodedata
from importlib.resources import files
from typing import Any

import srsly

from ..errors import FactsegError

_PLAIN = str.maketrans({"’": "'", "‘": "'", "ʼ": "'", "`": "'", "´": "'", "œ": "oe", "…": "..."})
_NOT_PLAIN = re.compile(f"[{''.join(map(chr, _PLAIN))}]")
_INVISIBLE = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\ufeff]")


def load_wording(lang: str, name: str) -> dict[str, Any]:
    """Read `lang/<lang>/<name>.yml`."""
    path = files(__name__) / lang / f"{name}.yml"
    if not path.is_file():
        raise FactsegError(f"spacy-factseg has no {name} for the language '{lang}'.")
    wording: dict[str, Any] = srsly.yaml_loads(path.read_text(encoding="utf-8"))  # type: ignore[assignment]
    return wording


def fold(text: str) -> str:
    """Lower-case, without accents, with one kind of apostrophe."""
    text = text.lower()
    if text.isascii() and "`" not in text:
        return text
    # `translate` is slow, and few words need it.
    plain = text.translate(_PLAIN) if _NOT_PLAIN.search(text) else text
    return _INVISIBLE.sub("", unicodedata.normalize("NFD", plain))
