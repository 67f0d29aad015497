"""Remove what a page adds to a text: headers, footers, page numbers and footnotes."""

import math
import re
from collections import defaultdict
from operator import attrgetter

from ..decision import Decision
from .pdf_layout import PARAGRAPH_NUMBER, Line, Page, body_size, join_lines, line_spacing

_MARGIN = 0.16  # of the page's height, at the top and at the bottom
_MAX_RUNNING_LINES = 4
_PAGE_LABEL = re.compile(r"(?:^|\s)(?:page|p\.)\s*:?\s*(\d+)(?:\s*(?:/|de|sur|of)\s*\d+)?$", re.I)
_BARE_NUMBER = re.compile(r"[-–—\s]*(\d+)(?:\s*(?:/|de|sur|of)\s*\d+)?[-–—\s]*")
_RUNS_ON = re.compile(r"(.?\d|\d[.,])\d")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_NUMBER = re.compile("[0-9][0-9]{0,4}")
_NOTE_NUMBER = re.compile(r"[\[(]?(\d{1,3})(?![\d°])[\])]?(\.)?\s*[^\d\s]")


def set_text(decision: Decision, pages: list[Page]) -> None:
    """Give a decision the body of its pages."""
    size, spacing = body_size(pages), line_spacing(pages)
    _drop_running_lines(pages, size, spacing)
    _drop_footnotes(pages, size, spacing)
    decision.text, decision.page_starts = join_lines(pages, spacing)


def _drop_running_lines(pages: list[Page], size: float, spacing: float) -> None:
    edges = [(_edge(page, top=True), _edge(page, top=False)) for page in pages]
    in_margins = {line for pair in edges for edge in pair for line in edge}
    in_body = {line.text for page in pages for line in page.lines if line not in in_margins}
    found_at: dict[object, list[tuple[float, int]]] = defaultdict(list)
    keys = {}
    for number, (top, bottom) in enumerate(edges if len(pages) > 1 else (), 1):
        for line in top + bottom:
            keys[line] = _keys(line, number)
            for key in keys[line]:
                found_at[key].append((line.y, number))
    enough = max(2, len(pages) // 4)

    # Only what is written often enough has its heights compared.
    found_on: dict[object, set[int]] = defaultdict(set)
    for key, places in found_at.items():
        for y, number in places if len(places) >= enough else ():
            for height in _heights(y):
                found_on[key, height].add(number)

    def repeats(line: Line) -> bool:
        return (
            bool(found_on)
            and line.text not in in_body
            and any(
                len(found_on.get((k, h), ())) >= enough
                for h in _heights(line.y)
                for k in keys[line]
            )
            and not PARAGRAPH_NUMBER.match(line.text)
        )

    def is_lone_caption(line: Line, page: Page, number: int) -> bool:
        """A header that starts on page 2 of 2, or the footer of a single page, cannot repeat."""
        at_top = line.y * 2 > page.top + page.bottom
        if len(pages) > 2 or (at_top and number == 1) or line.text.endswith((".", ";", ":", ",")):
            return False
        inwards = [
            abs(other.y - line.y)
            for other in page.lines
            if (other.y - line.y) * (-1 if at_top else 1) > 1
        ]
        outermost = min(page.top - line.y, line.y - page.bottom) < 0.06 * (page.top - page.bottom)
        signs = [
            outermost and bool(re.search(r"\d", line.text)),
            line.size < 0.93 * size,
            min(inwards, default=0) > 1.4 * spacing,
        ]
        return sum(signs) >= 2 and not PARAGRAPH_NUMBER.match(line.text)

    for number, (page, pair) in enumerate(zip(pages, edges, strict=True), 1):
        dropped: set[Line] = set()
        for edge in pair:
            for index, line in enumerate(edge):
                if _is_page_number(line, number):
                    dropped.update(edge[: index + 1] if number > 1 or edge is pair[1] else [line])
                elif all(outer in dropped for outer in edge[:index]) and (
                    repeats(line) or is_lone_caption(line, page, number)
                ):
                    dropped.add(line)
        page.lines = [line for line in page.lines if line not in dropped]


def _edge(page: Page, *, top: bool) -> list[Line]:
    """The lines in a margin, from the edge of the page inwards."""
    margin = _MARGIN * (page.top - page.bottom)
    low, high = (page.top - margin, math.inf) if top else (-math.inf, page.bottom + margin)
    near = [line for line in page.lines if low < line.y < high]
    return sorted(near, key=attrgetter("y"), reverse=top)[:_MAX_RUNNING_LINES]


def _heights(y: float) -> tuple[float, float]:
    """Lines at nearly one height have one of these in common."""
    return round(y / 4), round(y / 4 + 0.5) - 0.5


def _keys(line: Line, page_number: int) -> list[object]:
    """Equal for lines that are the same, but for a number that follows the page's."""
    text = line.text
    return [
        text,
        *[
            (text[: n.start()], int(n[0]) - page_number, text[n.end() :])
            for n in _NUMBER.finditer(text, 0, 200)
        ],
    ]


def _is_page_number(line: Line, page_number: int) -> bool:
    if not line.text[-1:].isdigit() and len(line.text) > 40:
        return False
    match = _BARE_NUMBER.fullmatch(line.text[:200]) or _PAGE_LABEL.search(line.text[:200])
    return match is not None and abs(int(match[1]) - page_number) <= 1


def _drop_footnotes(pages: list[Page], size: float, spacing: float) -> None:
    """Remove the notes at the foot of each page, and the raised numbers that call them."""
    last_number, unfinished = 0, False
    for page in pages:
        if not unfinished and not any(
            line.raised or line.size < 0.95 * size for line in page.lines
        ):
            continue
        lines = sorted(page.lines, key=lambda line: -line.y)
        blocks = [i for i in range(1, len(lines)) if lines[i - 1].y - lines[i].y > 1.25 * spacing]
        small = len(lines)  # where the small print at the foot of the page begins
        while small > 1 and lines[small - 1].size < 0.95 * size:
            small -= 1
        calls = {number for line in lines for start, _, number in line.raised if start}
        first = small if unfinished else len(lines)
        numbers = set()
        for index, line in enumerate(lines):
            if not (match := _NOTE_NUMBER.match(line.text)):
                continue
            number = int(match[1])
            is_raised = any(start == 0 for start, _, _ in line.raised)
            is_bare = not PARAGRAPH_NUMBER.match(line.text)
            if index >= small:
                is_next = number in (1, last_number + 1) and not match[2]
                is_note = is_raised or is_next or number in calls
            else:  # as large as the body, so only its call tells it from a paragraph
                is_set_off = index in blocks or index > first or unfinished
                is_note = number in calls and (is_raised or (is_bare and is_set_off))
            if is_note:
                if unfinished and first > index:  # the previous page's note goes on above it
                    first = max((start for start in blocks if start <= index), default=index)
                first, last_number = min(first, index), number
                numbers.add(number)
        notes = set(lines[first:])
        unfinished = bool(notes) and not lines[-1].text.endswith((".", "»", ")"))
        page.lines = [line for line in page.lines if line not in notes]
        for line in page.lines:
            for start, end, number in reversed(line.raised):
                if number in numbers and start:
                    line.text = line.text[:start] + line.text[end:]
                elif start and _RUNS_ON.match(line.text, max(0, start - 2)):
                    # Its note is elsewhere, or it is a power. It must not join the number before.
                    raised = line.text[start:end].translate(_SUPERSCRIPTS)
                    line.text = line.text[:start] + raised + line.text[end:]
