"""From decisions to a labelled corpus without copies, and an account of what was left out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..errors import FactsegError
from ..formats import Decision, Problem, read_decisions
from ..labels import MODEL_WRITTEN, UNKNOWN
from ..lang.headings import HeadingFinder, title_of
from .docbin import is_docbin, read_texts
from .duplicates import DuplicateFinder
from .labelled import LabelledText
from .labelling.account import sections_from_roles
from .labelling.given import given_parts, given_roles, read_ranges
from .labelling.miner import Unminable, heads_prose, mine
from .labelling.role_files import read_role_files, with_standard_roles
from .labelling.stored import StoredLabels, text_key

DUPLICATE = "duplicate"
MINED, GIVEN = "labelled by its headings", "came with labels"
_UNLABELLED_KEPT = 200
_NO_BOUNDARY = (UNKNOWN, "other", "decision")


@dataclass
class Collection:
    texts: list[LabelledText] = field(default_factory=list)
    kept: Counter[str] = field(default_factory=Counter)
    left_out: list[dict[str, str]] = field(default_factory=list)
    # The texts of the first decisions that could not be labelled.
    unlabelled: list[str] = field(default_factory=list)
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


def collect(
    paths: Iterable[Path],
    find_headings: HeadingFinder | None = None,
    text_field: str = "text",
    duplicates: DuplicateFinder | None = None,
    stored: StoredLabels | None = None,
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
        if stored:
            decision.fields |= stored.get(text_key(decision.text), {})
        try:
            text, how = _label(decision, find_headings, collection.unknown_headings)
            text = replace(text, model_written=decision.fields.get("origin") == MODEL_WRITTEN)
            labelled.append((text, how, decision.source))
        except Unminable as reason:
            collection.leave_out(decision.id, decision.source, str(reason))
            if len(collection.unlabelled) < _UNLABELLED_KEPT:
                collection.unlabelled.append(decision.text)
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
    parts, roles = given_parts(fields, len(text)), given_roles(fields, len(text))
    how = GIVEN if parts or roles else MINED
    try:
        parts = parts or mine(decision.id, text, headings).parts
    except Unminable:
        if not roles:
            titles = (h for h in headings if h.label in _NO_BOUNDARY and heads_prose(text, h))
            unknown.update(sorted({title_of(text, heading) for heading in titles}))
            raise
    labelled = LabelledText(decision.id, text, parts, roles=roles)
    if roles and "account" in fields:
        account, dissent = (
            next(iter(read_ranges(fields, name, len(text), name)), None)
            for name in ("account", "dissent")
        )
        known = [heading for heading in headings if heading.label != UNKNOWN]
        labelled = replace(labelled, parts=sections_from_roles(labelled, known, account, dissent))
    if how == GIVEN and isinstance(fields.get("headings"), list):
        listed = read_ranges(fields, "headings", len(text), "other")
        return replace(labelled, headings=tuple(listed)), how
    return labelled.with_headings(headings), how


def collect_roles(path: Path, keep_labels: bool = False) -> list[LabelledText]:
    """The distinct documents that have roles, from files of labelled sentences or a DocBin."""
    texts = list(read_texts(path) if is_docbin(path) else read_role_files(path))
    duplicates = DuplicateFinder()
    texts = texts if keep_labels else with_standard_roles(texts)
    if not (kept := [text for text in texts if text.roles and duplicates.is_new(text.text)]):
        raise FactsegError(f"There is no labelled sentence in {path}.")
    return kept
