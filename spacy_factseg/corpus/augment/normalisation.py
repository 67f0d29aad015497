"""The thesis's training text (Lou 2021, section 3.3)."""

import random
import re
from collections.abc import Callable

from ..labelled import Edit, LabelledText

# A line break, a semicolon or a dash (not a hyphen), with the blanks and breaks around it.
_BREAK = re.compile(r"(?<!\s)(?:\s*+(?:[;–—]|(?<!\S)-++(?!\S)))++\s*+|(?<!\s)[^\S\r\n]*+[\r\n]\s*+")


def normalised(labelled: LabelledText) -> LabelledText:
    """Each break becomes a full stop, unless one is there already."""
    text = labelled.text

    def stop(start: int) -> str:
        return "" if start == 0 else " " if text[start - 1] in ".!?…" else ". "

    return labelled.edited(Edit(*m.span(), stop(m.start())) for m in _BREAK.finditer(text))


def build_gold_standard(
    normalise: bool = False,
) -> Callable[[LabelledText, random.Random], LabelledText]:
    """A variation that always removes the headings. Sentences stay the same on every epoch."""

    def vary(labelled: LabelledText, rng: random.Random) -> LabelledText:
        bare = labelled.without_headings()
        return normalised(bare) if normalise else bare

    return vary
