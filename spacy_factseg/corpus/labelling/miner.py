"""Labels a decision from its own headings (Lou 2021, section 3.2)."""

import re

from ...labels import (
    ANALYSIS,
    ANNEX,
    DISSENT,
    FACTS,
    HEADER,
    OVERVIEW,
    RESUMED,
    RULING,
    UNKNOWN,
    Part,
)
from ...lang.headings import title_key
from ..labelled import LabelledText

NO_ANALYSIS = "no analysis heading"
NO_ACCOUNT = "no account before the analysis heading"
OUT_OF_ORDER = "facts heading after the analysis heading"

# Running text: tables of contents and headers have little of it.
_PROSE = re.compile(r"(?:[^\W\d_]{2,}\W{1,4}){4}[^\n]{0,60}?(?:[.;]\s|[.;]$|,\s[a-z])")
# How many characters of headings and sub-headings may stand above a paragraph.
_HEADING_REACH = 100
_FIRST_PARAGRAPH = re.compile(r"\[1\.?\]\s")


class Unminable(Exception):
    """The headings do not say where the facts end. The message says why."""


def mine(id: str, text: str, headings: list[Part]) -> LabelledText:
    known = [heading for heading in headings if heading.label != UNKNOWN]
    known = _without_contents(text, known)
    # A dissent has facts and an analysis of its own.
    dissent = next((h.start for h in known if h.label == "dissent" and h != known[0]), len(text))
    majority = [heading for heading in known if heading.start < dissent]
    opening, closing = _frame_facts(text, _over_prose(text, _with_analysis(majority)))
    end = closing.start
    if opening:
        start = opening.start
        # An overview, or numbered paragraphs above the heading, may well be part of the account.
        paragraph = _FIRST_PARAGRAPH.search(text, 0, start)
        earliest = text.rfind("\n", 0, paragraph.start()) + 1 if paragraph else start
    else:
        # Only the end is known: the last paragraph is facts, and any above it may be.
        *_, last_prose = _PROSE.finditer(text, 0, end)
        start, earliest = text.rfind("\n", 0, last_prose.start()) + 1, 0

    parts = [Part(HEADER, 0, start), Part(OVERVIEW, earliest, start), Part(FACTS, earliest, end)]
    parts += _after_facts(text, known, end, dissent)
    return LabelledText(id, text, tuple(p for p in parts if p.start < p.end)).with_headings(
        headings
    )


def heads_prose(text: str, heading: Part) -> bool:
    """Whether running text follows at once, as it does not after the short lines of a header."""
    line = text[heading.end : heading.end + 300].partition("\n")[0]
    return len(line) > 55 and sum(word.islower() for word in line.split()) > 6


def _without_contents(text: str, headings: list[Part]) -> list[Part]:
    """Drop a table of contents: the headings well above paragraph [1], if they recur."""
    paragraph = _FIRST_PARAGRAPH.search(text, 0, len(text) // 2)
    body = text.rfind("\n", 0, max(paragraph.start() - _HEADING_REACH, 0)) if paragraph else 0
    above = [heading for heading in headings if heading.start < body]
    below = headings[len(above) :]
    listed, used = ({title_key(text, heading) for heading in part} for part in (above, below))
    return below if len(listed & used) > 1 else headings


def _with_analysis(headings: list[Part]) -> list[Part]:
    """Some judges head their reasons "Décision". Others give that name to a title or a ruling."""
    kinds = [heading.label for heading in headings]
    if "facts" not in kinds or {"issues", "analysis"} & set(kinds):
        return headings
    ruling = max((h.start for h in headings if h.label == "ruling"), default=0)
    body = range(headings[kinds.index("facts")].end, ruling)
    return [
        h._replace(label="analysis") if h.label == "decision" and h.start in body else h
        for h in headings
    ]


def _over_prose(text: str, headings: list[Part]) -> list[Part]:
    """The headings that can frame the facts: running text lies under them."""
    kept: list[Part] = []
    prose_follows, limit = False, len(text)
    next_label = ""
    for heading in reversed(headings):
        if heading.label not in ("facts", "overview", "issues", "analysis"):
            continue
        opens_facts = heading.label in ("facts", "overview")
        same_side = opens_facts == (next_label in ("facts", "overview"))
        prose_follows = bool(_PROSE.search(text, heading.end, limit)) or (
            prose_follows and same_side
        )
        if prose_follows:
            kept.append(heading)
        next_label, limit = heading.label, heading.start
    return kept[::-1]


def _frame_facts(text: str, headings: list[Part]) -> tuple[Part | None, Part]:
    """The heading that opens the facts, if there is one, and the one that closes them."""
    analysis = next((h.start for h in headings if h.label == "analysis"), len(text))
    openings = [h for kind in ("facts", "overview") for h in headings if h.label == kind]
    opening = next((h for h in openings if h.start < analysis), None)
    if openings and not opening:
        raise Unminable(OUT_OF_ORDER)
    after = opening.end if opening else 0
    closing = next(
        (h for h in headings if h.label in ("issues", "analysis") and h.start >= after), None
    )
    if not closing:
        raise Unminable(NO_ANALYSIS)
    if not _PROSE.search(text, after, closing.start):
        raise Unminable(NO_ACCOUNT)
    return opening, closing


def _after_facts(text: str, headings: list[Part], start: int, dissent: int) -> list[Part]:
    annex = next((h.start for h in headings if h.label == "annex" and h.start > start), len(text))
    end = min(annex, dissent)
    # The last ruling formula counts, since earlier ones are quoted.
    titles = [h for h in headings if start < h.start < end]
    formulas = ([h.start for h in titles if h.label == kind] for kind in ("ruling", "orders"))
    ruling = next((starts[-1] for starts in formulas if starts), end)
    # Headings do not show where testimony resumes, nor a ruling that has no formula.
    parts = [Part(ANALYSIS, start, ruling), Part(RESUMED, start, ruling)]
    parts.append(Part(RULING, ruling if ruling < end else (start + end) // 2, end))
    return [*parts, Part(DISSENT, end, annex), Part(ANNEX, annex, len(text))]
