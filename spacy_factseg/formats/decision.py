"""What readers give: decisions, and problems in place of those that could not be read."""

from dataclasses import dataclass, field
from typing import Any

from ..errors import FactsegError


@dataclass(slots=True)
class Decision:
    """One decision. `fields` holds the other fields of its row, untouched."""

    id: str
    source: str
    text: str
    fields: dict[str, Any] = field(default_factory=dict)
    page_starts: list[int] = field(default_factory=list)  # offsets into text; PDFs only


class Unrelated(FactsegError):
    """A sound file that holds no decision. It is skipped, unless the user named it."""


@dataclass(frozen=True, slots=True)
class Problem:
    """A file or row that gave no decision: it failed, or was skipped as unrelated."""

    source: str
    cause: str
    skipped: bool = False

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"

    @classmethod
    def from_error(cls, source: str, error: Exception, *, named: bool = True) -> "Problem":
        if isinstance(error, FactsegError):
            return cls(source, str(error), skipped=isinstance(error, Unrelated) and not named)
        if isinstance(error, OSError) and error.strerror:
            return cls(source, error.strerror)
        return cls(source, f"broken file ({str(error) or type(error).__name__})")
