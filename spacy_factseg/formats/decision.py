"""What readers give: decisions, and problems in place of those that could not be read."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Decision:
    """One decision. `fields` holds the other fields of its row, untouched."""

    id: str
    source: str
    text: str
    fields: dict[str, Any] = field(default_factory=dict)
    page_starts: list[int] = field(default_factory=list)  # offsets into text; PDFs only


@dataclass(frozen=True, slots=True)
class Problem:
    """A file or row that gave no decision: it failed, or was skipped as unrelated."""

    source: str
    cause: str
    skipped: bool = False

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"
