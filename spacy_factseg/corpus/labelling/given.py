"""Labels that come with a decision: corrected output, or a publisher's zones."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from ...errors import FactsegError
from ...labels import (
    ANALYSIS,
    ANNEX,
    DISSENT,
    FACTS,
    HEADER,
    OTHER,
    OVERVIEW,
    RESUMED,
    ROLE_COLUMNS,
    RULING,
    SECTIONS,
    Part,
)
from ...lang import fold
from ..labelled import with_gaps_marked

# Open Law's names, the Cour de cassation's, and those of its Judilibre API.
_ZONES = {
    "entete": HEADER,
    "expose_litige": FACTS,
    "expose du litige": FACTS,
    "moyens": ANALYSIS,
    "motifs": ANALYSIS,
    "motivation": ANALYSIS,
    "dispositif": RULING,
    "moyens annexes": ANNEX,
    "introduction": HEADER,
    "expose": FACTS,
    "motivations": ANALYSIS,
    "annexes": ANNEX,
}
_CLOSING = (RULING, DISSENT, ANNEX)


def read_ranges(fields: Mapping[str, Any], name: str, length: int, label: str = "") -> list[Part]:
    """A field's ranges: objects, lists of a label (if none is given), start and end, or a pair."""
    ranges = fields.get(name) or []
    try:
        if ranges and isinstance(ranges[0], int):
            ranges = [ranges]
        parts = [
            Part(label or r["label"], r["start"], r["end"])
            if isinstance(r, dict)
            else Part(label, *r)
            if label
            else Part(*r)
            for r in ranges
        ]
        valid = all(type(a) is type(b) is int and 0 <= a <= b <= length for _, a, b in parts)
    except (KeyError, TypeError):
        valid = False
    if not valid:
        raise FactsegError(f"`{name}` must list `start` and `end` offsets within the text")
    return parts


def given_parts(fields: Mapping[str, Any], length: int) -> tuple[Part, ...]:
    """The labels in a row's fields, if any. `facts` prevails over `sections`."""
    sections = read_ranges(fields, "sections", length) or _zones(fields, length)
    if strangers := {part.label for part in sections} - {*SECTIONS, OTHER}:
        raise FactsegError(f"`sections` has unknown labels: {sorted(map(str, strangers))}")
    # A `facts` column of plain text, as in a spreadsheet, is not a label.
    if isinstance(fields.get("facts"), list):
        sections = _around(read_ranges(fields, "facts", length, FACTS), sections, length)
    if not sections:
        return ()

    parts = sections + read_ranges(fields, "unscored", length, FACTS)
    parts += read_ranges(fields, "unscored", length, HEADER)
    parts += read_ranges(fields, "unscored", length, OVERVIEW)
    analysis = [part for part in sections if part.label == ANALYSIS]
    if "facts_resumed" in fields:
        for resumed in read_ranges(fields, "facts_resumed", length, RESUMED):
            parts = _carve(parts, resumed)
    else:
        parts += [part._replace(label=RESUMED) for part in analysis]
    return tuple(part for part in parts if part.start < part.end)


def given_roles(fields: Mapping[str, Any], length: int) -> tuple[Part, ...]:
    """Text between a row's `roles` has none. Without them, only resumed facts have a role."""
    if not isinstance(fields.get("roles"), list) or not fields["roles"]:
        is_listed = isinstance(fields.get("facts_resumed"), list)
        return tuple(read_ranges(fields, "facts_resumed", length, FACTS)) if is_listed else ()
    roles = read_ranges(fields, "roles", length)
    if strangers := {role.label for role in roles} - set(ROLE_COLUMNS):
        raise FactsegError(f"`roles` has unknown labels: {sorted(map(str, strangers))}")
    return with_gaps_marked(roles, length)


def _zones(fields: Mapping[str, Any], length: int) -> list[Part]:
    """Zones are used when they name every part in order, from the header on."""
    zones = fields.get("zones")
    if isinstance(zones, dict):  # Judilibre's, whose last zone may end one past the text
        named = {name: read_ranges(zones, name, length + 1, name) for name in zones}
        parts = sorted(chain(*named.values()), key=lambda part: part.start)
        zones = [part._replace(end=min(part.end, length))._asdict() for part in parts]
    if not isinstance(zones, list) or not all(isinstance(zone, dict) for zone in zones):
        return []
    labels = [_ZONES.get(fold(str(zone.get("label"))), "") for zone in zones]
    if labels[:1] != [HEADER] or "" in labels or labels != sorted(labels, key=SECTIONS.index):
        return []
    ranges = read_ranges({"zones": zones}, "zones", length)
    return [part._replace(label=label) for part, label in zip(ranges, labels, strict=True)]


def _around(facts: list[Part], sections: list[Part], length: int) -> list[Part]:
    """Sections that agree with `facts`."""
    if not facts:
        if sections and all(part.label != FACTS for part in sections):
            return sections
        return [Part(label, 0, length) for label in (OTHER, *SECTIONS) if label != FACTS]
    start, end = min(part.start for part in facts), max(part.end for part in facts)
    closing = [p._replace(start=max(p.start, end)) for p in sections if p.label in _CLOSING]
    analysis = Part(ANALYSIS, end, min((part.start for part in closing), default=length))
    if not sections:
        closing = [Part(label, (end + length) // 2, length) for label in (RULING, ANNEX)]
    overview = min((p.start for p in sections if p.label == OVERVIEW), default=start)
    opening = [Part(HEADER, 0, min(overview, start)), Part(OVERVIEW, overview, start)]
    return [*opening, Part(FACTS, start, end), analysis, *closing]


def _carve(parts: list[Part], resumed: Part) -> list[Part]:
    """Relabel the stretch of the analysis that `resumed` covers."""
    carved = []
    for part in parts:
        start, end = max(part.start, resumed.start), min(part.end, resumed.end)
        if part.label == ANALYSIS and start < end:
            carved += [
                part._replace(end=start),
                Part(RESUMED, start, end),
                part._replace(start=end),
            ]
        else:
            carved.append(part)
    return carved
