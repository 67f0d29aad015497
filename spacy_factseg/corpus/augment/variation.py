"""The forms in which one decision may reach us. Training draws a new one on each epoch."""

import random
import re
from collections.abc import Callable
from dataclasses import replace

from ...labels import FACTS, UNKNOWN
from ..labelled import Edit, LabelledText

Variation = Callable[[LabelledText, random.Random], LabelledText]

_KEPT_CHARACTERS = (3_000, 12_000)
_SENTENCE_END = re.compile(r"[a-zé]{3} ?[.;]\s+(?=[A-Z\[])")
_LINE_BREAK = re.compile(r"[\r\n]")


def on_one_line(labelled: LabelledText) -> LabelledText:
    return replace(labelled, text=_LINE_BREAK.sub(" ", labelled.text))


def hard_wrapped(labelled: LabelledText, columns: int) -> LabelledText:
    full_line = rf"(?m)([^\n]{{0,{columns}}}$)|([^\n]{{1,{columns}}}) |\S+"
    wrapped = re.sub(full_line, lambda line: f"{line[2]}\n" if line[2] else line[0], labelled.text)
    return replace(labelled, text=wrapped)


def shortened(labelled: LabelledText, rng: random.Random) -> LabelledText:
    """Cut the middle out of long facts and of what follows them, far from any boundary."""
    facts = [part for part in labelled.parts if part.label == FACTS]
    if not facts:
        return labelled
    start, end = max(part.start for part in facts), max(part.end for part in facts)
    cuts = []
    for first, last in ((start, end), (end, len(labelled.text))):
        kept = rng.randint(*_KEPT_CHARACTERS)
        before = int(kept * rng.uniform(0.25, 0.75))
        resume = _SENTENCE_END.search(labelled.text, max(first, last - kept + before), last)
        pause = _SENTENCE_END.search(labelled.text, first + before, last)
        if pause and resume and pause.end() < resume.end():
            cuts.append(Edit(pause.end(), resume.end()))
    return labelled.edited(cuts)


def unheaded(labelled: LabelledText, rng: random.Random) -> LabelledText:
    """Decisions without section headings often have topic headings and a ruling formula."""
    spared = [kind for kind in (UNKNOWN, "ruling") if rng.random() < 0.5]
    edits: list[Edit] = []
    for kind, start, end in labelled.headings:
        # Left alone, the first topic would mark just where its section's heading stood.
        opens_section = kind == UNKNOWN and bool(edits) and edits[-1].end == start
        if kind not in spared or (opens_section and rng.random() < 0.85):
            edits.append(Edit(start, end))
    return labelled.edited(edits)


def headings_run_in(labelled: LabelledText) -> LabelledText:
    """Each heading on the line of its first paragraph, as some courts' sites give them."""
    text = labelled.text
    return labelled.edited(
        Edit(start + len(text[start:end].rstrip()), end, " ") for _, start, end in labelled.headings
    )


def build_variation(
    keep_headings: float = 0.25,
    one_line: float = 0.12,
    wrapped: float = 0.1,
    shorten: float = 0.0,
    cut_short: float = 0.0,
    run_in: float = 0.0,
) -> Variation:
    """Each setting is the share of examples given that form."""

    def vary(labelled: LabelledText, rng: random.Random) -> LabelledText:
        if rng.random() < shorten:
            labelled = shortened(labelled, rng)
        if rng.random() < cut_short:
            length = len(labelled.text)
            labelled = labelled.edited([Edit(int(length * rng.uniform(0.15, 0.95)), length)])
        if rng.random() >= keep_headings:
            labelled = unheaded(labelled, rng)
        layout = rng.random()
        if layout < one_line:
            return on_one_line(labelled)
        if layout < one_line + wrapped:
            return hard_wrapped(labelled, rng.randint(60, 110))
        return headings_run_in(labelled) if layout < one_line + wrapped + run_in else labelled

    return vary
