"""Find the facts in court decisions with spaCy.

spaCy imports this package for every pipeline that it loads, so each name is imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .errors import FactsegError
    from .formats import read_decisions
    from .formats.records import to_record
    from .pipeline import sentence_probabilities

__all__ = ["FactsegError", "read_decisions", "sentence_probabilities", "to_record"]
_MODULES = dict(zip(__all__, (".errors", ".formats", ".pipeline", ".formats.records"), strict=True))


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
