"""The result of `evaluate_facts` in plain words, and as tables."""

from collections.abc import Mapping, Sequence
from typing import Any

from .offsets import COLUMNS, UNMATCHED, row_title


def describe_facts(
    result: Mapping[str, Any], notes: Sequence[str] = (), offsets: bool = False
) -> str:
    lines = [*_summary(result), *notes]
    if offsets:
        lines += ["", "Decisions by the offset of the end, in sentences (negative: cut too early)"]
        lines.append(" " * 10 + "".join(f"{column:>6}" for column in COLUMNS))
        for name, counts in result["offsets"].items():
            lines.append(f"{row_title(name):10}" + "".join(f"{n:6}" for n in counts.values()))
    if result["worst"]:
        lines += ["", "Worst decisions", "Wrong sentences   Start     End   Score  Id"]
    for row in result["worst"]:
        ends = (row["start_offset"], row["end_offset"])
        cells = [UNMATCHED if offset is None else f"{offset:+}" for offset in ends]
        cells.append("" if row["score"] is None else f"{row['score']:.2f}")
        padded = "".join(f"{cell:>8}" for cell in cells)
        lines.append(f"{row['wrong_sentences']:15}{padded}  {row['id']}")
    return "\n".join(lines)


def _summary(result: Mapping[str, Any]) -> list[str]:
    templates = {
        "decisions": "The facts end within one sentence of the right place in {end_within_1:.0%} "
        "of {decisions} decisions, and exactly there in {end_exact:.0%}.",
        "end_late": "They run on into the court's analysis in {end_late:.0%}, and into its ruling "
        "in {ruling_leak:.0%}.",
        "outcome_leak": "Among decisions with roles, the outcome is in the facts of "
        "{outcome_leak:.0%}. The facts keep {events_kept:.0%} of the events, and "
        "{reasoning_share:.0%} of their sentences are the court's own.",
        "role_accuracy": "{role_accuracy:.0%} of those decisions' sentences get the right role.",
        "facts_f": "Over sentences, precision is {facts_p:.3f}, recall {facts_r:.3f} and F1 "
        "{facts_f:.3f}.",
    }
    return [template.format(**result) for key, template in templates.items() if key in result]
