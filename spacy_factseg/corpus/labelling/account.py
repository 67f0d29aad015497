"""The sections of a decision whose sentences have roles and whose main account is marked."""

from collections.abc import Sequence

from ...labels import (
    ANALYSIS,
    ANNEX,
    DISSENT,
    FACTS,
    HEADER,
    NO_ROLE,
    OVERVIEW,
    RATIO,
    RESUMED,
    RULING,
    RULING_PRESENT,
    Part,
)
from ..labelled import LabelledText


def sections_from_roles(
    known: LabelledText, headings: Sequence[Part], account: Part | None, dissent: Part | None
) -> tuple[Part, ...]:
    """The court's own boundaries, in `known.parts`, prevail unless they take in its outcome."""
    spoken = [role for role in known.roles if role.label != NO_ROLE]
    if not spoken:
        return (Part(HEADER, 0, len(known.text)),)
    opening = _with_heading(spoken[0].start, headings)
    if account:
        parts = _up_to_analysis(known, headings, account, opening)
    else:
        parts = [Part(HEADER, 0, opening)]
    parts += _from_analysis(known, headings, parts[-1].end, dissent)
    if not account:  # the recitals of a bare order are header or analysis
        parts += [part._replace(label=HEADER) for part in parts if part.label == ANALYSIS]
    return tuple(part for part in parts if part.start < part.end)


def _with_heading(start: int, headings: Sequence[Part]) -> int:
    """A heading belongs to the section that it opens."""
    for heading in reversed(headings):
        if heading.start < start <= heading.end:
            start = heading.start
    return start


def _up_to_analysis(
    known: LabelledText, headings: Sequence[Part], account: Part, opening: int
) -> list[Part]:
    earliest = latest = _with_heading(account.start, headings)
    end = account.end
    outcomes = [role for role in known.roles if role.label == RULING_PRESENT]
    if facts := [p for p in known.parts if p.label == FACTS and p.end > account.start]:
        start, known_end = min(p.start for p in facts), max(p.end for p in facts)
        if not any(account.start <= outcome.start < known_end for outcome in outcomes):
            end = known_end
        if start:  # or else only the end is known
            header = max((p.end for p in known.parts if p.label == HEADER), default=start)
            earliest, latest = min(start, earliest), header if header < end else earliest
    if any(outcome.end <= account.start for outcome in outcomes):
        start = _with_heading(account.start, headings)
        return [Part(HEADER, 0, opening), Part(OVERVIEW, opening, start), Part(FACTS, start, end)]
    return [Part(HEADER, 0, latest), Part(FACTS, earliest, end)]


def _from_analysis(
    known: LabelledText, headings: Sequence[Part], start: int, dissent: Part | None
) -> list[Part]:
    length = len(known.text)
    annex = next((h.start for h in headings if h.label == "annex" and h.start > start), length)
    annex = max(
        (p.start for p in known.parts if p.label == ANNEX and known.is_sure(p)), default=annex
    )
    closing = []
    if dissent and dissent.start > start:
        annex = max(annex, dissent.end)
        closing = [Part(DISSENT, dissent.start, annex), Part(ANNEX, dissent.end, length)]
    stop = closing[0].start if closing else annex
    spoken = [r for r in known.roles if r.label != NO_ROLE and start <= r.start < stop]
    # The orders are the last run of outcomes, unless the court goes on reasoning after them.
    court = [role for role in spoken if role.label in (RATIO, RULING_PRESENT)]
    last = court[-1] if court else spoken[-1] if spoken else Part("", start, start)
    ruling = last.end
    for role in reversed([role for role in spoken if role.end <= last.end]):
        if role.label != RULING_PRESENT:
            break
        ruling = _with_heading(role.start, headings)
    formulas = [h.start for h in headings if h.label in ("ruling", "orders")]
    formulas += [p.start for p in known.parts if p.label == RULING and known.is_sure(p)]
    ruling = max((at for at in formulas if start <= at < last.end), default=max(ruling, start))
    has_orders = ruling < last.end
    analysis = Part(ANALYSIS, start, ruling if has_orders else stop)
    parts = [analysis, analysis._replace(label=RESUMED), Part(RULING, ruling, stop)]
    # Nothing marks where the signatures stop and an annex without a heading starts.
    return parts + (closing or [Part(ANNEX, annex if annex < length else last.end, length)])
