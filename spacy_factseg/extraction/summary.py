"""What became of the inputs."""

from dataclasses import dataclass, fields

from ..formats.records import is_unsure


@dataclass(slots=True)
class Summary:
    """`without_facts` and `unsure` count some of the decisions that are `done`."""

    done: int = 0
    without_facts: int = 0
    unsure: int = 0
    failed: int = 0
    skipped: int = 0

    def count_decision(self, has_facts: bool, confidence: float | None) -> None:
        self.done += 1
        self.without_facts += not has_facts
        self.unsure += is_unsure([confidence])

    def add(self, other: "Summary") -> None:
        for name in (field.name for field in fields(self)):
            setattr(self, name, getattr(self, name) + getattr(other, name))

    def __str__(self) -> str:
        return ", ".join(
            f"{getattr(self, field.name):,} {field.name.replace('_', ' ')}"
            for field in fields(self)
        )
