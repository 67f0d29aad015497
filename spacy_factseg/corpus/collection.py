"""From decisions to a labelled, deduplicated, split corpus, and an account of what was left out."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import FactsegError
from ..formats import Decision, Problem, read_decisions
from .duplicates import DuplicateFinder
from .given import given_parts, read_ranges
from .headings import HeadingFinder, title_of
from .labelled import MODEL_WRITTEN, UNKNOWN, LabelledText
from .miner import Unminable, heads_prose, mine

DUPLICATE = "duplicate"
MINED, GIVEN = "labelled by its headings", "came with labels"


class Splits(NamedTuple):
    train: list[LabelledText]
    dev: list[LabelledText]
    test: list[LabelledText]


@dataclass
class Collection:
    texts: list[LabelledText] = field(default_factory=list)
    kept: Counter[str] = field(default_factory=Counter)
    left_out: list[dict[str, str]] = field(default_factory=list)
    unreadable: list[Problem] = field(default_factory=list)
    unknown_headings: Counter[str] = field(default_factory=Counter)
    duplicates: DuplicateFinder = field(default_factory=DuplicateFinder)

    def leave_out(self, id: str, source: str, reason: str) -> None:
        self.left_out.append({"id": id, "source": source, "reason": reason})

    def commonest_unknown(self, count: int = 15) -> list[tuple[str, int]]:
        """Among the decisions that could not be mined."""
        return [(title, n) for title, n in self.unknown_headings.most_common(count) if n > 1]

    def report(self) -> dict[str, Any]:
        return {
            "read": len(self.texts) + len(self.left_out),
            "kept": dict(self.kept),
            "left_out": dict(Counter(row["reason"] for row in self.left_out)),
            "unknown_headings": dict(self.commonest_unknown(50)),
            "unreadable": [str(problem) for problem in self.unreadable],
            "left_out_decisions": self.left_out,
        }

    def describe(self) -> str:
        report = self.report()
        lines = [f"Read {report['read']} decisions and kept {len(self.texts)}."]
        lines += [f"{count:7} {how}" for how, count in report["kept"].items()]
        lines += [f"{count:7} left out: {why}" for why, count in report["left_out"].items()]
        lines += [f"Could not read {problem}" for problem in self.unreadable]
        if len(self.texts) < max(len(self.left_out), 20) and self.commonest_unknown():
            lines.append("Commonest unknown headings in the decisions left out:")
            lines += [f"{count:7} {title}" for title, count in self.commonest_unknown()]
            lines.append("Name yours with --facts-heading and --analysis-heading, or --headings.")
        return "\n".join(lines)

    def split(self, shares: Sequence[float] = (75, 10, 15)) -> Splits:
        """The same texts give the same splits, whatever their order or file names."""
        ordered = sorted(self.texts, key=lambda t: hashlib.sha256(t.text.encode()).digest())
        dev, test = (max(round(len(ordered) * s / sum(shares)), s > 0) for s in shares[1:])
        if shares[0] and len(ordered) <= dev + test:
            raise FactsegError(f"Too few labelled decisions to train on.\n{self.describe()}")
        return Splits(ordered[dev + test :], ordered[test : dev + test], ordered[:test])


def collect(
    paths: Iterable[Path],
    find_headings: HeadingFinder | None = None,
    text_field: str = "text",
    duplicates: DuplicateFinder | None = None,
) -> Collection:
    """Label the decisions under `paths`, from their own labels or else their headings."""
    paths = list(paths)
    if missing := [str(path) for path in paths if not path.exists()]:
        raise FactsegError(f"The corpus does not exist: {', '.join(missing)}")
    collection = Collection(duplicates=duplicates or DuplicateFinder())
    find_headings = find_headings or HeadingFinder()

    def note(problem: Problem) -> None:
        if not problem.skipped:
            collection.unreadable.append(problem)

    labelled: list[tuple[LabelledText, str, str]] = []
    for decision in read_decisions(paths, text_field=text_field, on_problem=note):
        try:
            text, how = _label(decision, find_headings, collection.unknown_headings)
            text = replace(text, model_written=decision.fields.get("origin") == MODEL_WRITTEN)
            labelled.append((text, how, decision.source))
        except Unminable as reason:
            collection.leave_out(decision.id, decision.source, str(reason))
        except FactsegError as error:
            note(Problem(f"{decision.source} ({decision.id})", str(error)))
    # Given labels go first, so that a correction prevails over the original beside it.
    for text, how, source in sorted(labelled, key=lambda entry: entry[1] != GIVEN):
        if collection.duplicates.is_new(text.text):
            collection.texts.append(text)
            collection.kept[how] += 1
        else:
            collection.leave_out(text.id, source, DUPLICATE)
    if not collection.texts:
        what = "could be labelled" if collection.left_out else "was found"
        where = ", ".join(map(str, paths))
        raise FactsegError(f"No decision {what} in {where}.\n{collection.describe()}")
    return collection


def _label(
    decision: Decision, find_headings: HeadingFinder, unknown: Counter[str]
) -> tuple[LabelledText, str]:
    text, fields = decision.text, decision.fields
    headings = list(find_headings(text))
    if parts := given_parts(fields, len(text)):
        if isinstance(fields.get("headings"), list):
            listed = tuple(read_ranges(fields, "headings", len(text), "other"))
            return LabelledText(decision.id, text, parts, listed), GIVEN
        return LabelledText(decision.id, text, parts).with_headings(headings), GIVEN
    try:
        return mine(decision.id, text, headings), MINED
    except Unminable:
        titles = (
            h
            for h in headings
            if h.label in (UNKNOWN, "other", "decision") and heads_prose(text, h)
        )
        unknown.update(sorted({title_of(text, heading) for heading in titles}))
        raise
