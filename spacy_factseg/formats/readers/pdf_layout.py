"""Lines on pages, and how they join into paragraphs."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from .hyphens import Hyphens

PARAGRAPH_NUMBER = re.compile(r"(\[\d{1,4}\.?\]|\d{1,3}[.)°]/?|[-–•])\s")
_CLOSED = re.compile(r"[.:;!?…»](\[?\d{1,3}\]?)?$")


@dataclass(eq=False, slots=True)
class Line:
    text: str
    left: float
    right: float
    y: float  # of the baseline, growing upwards
    size: float
    raised: list[tuple[int, int, int]] = field(default_factory=list)  # start, end, number

    def absorb(self, other: "Line", spaced: bool) -> bool:
        """Take in what continues this line: PDFium breaks at superscripts and table cells."""
        size = max(self.size, other.size)
        if abs(self.y - other.y) > 0.7 * size or other.left < self.right - size:
            return False
        if self.text.isdecimal() and self.size < 0.85 * size:
            self.raised = [(0, len(self.text), int(self.text))]
        end = len(self.text)
        self.text += " " if spaced or other.left - self.right > 0.25 * size else ""
        if other.text.isdecimal() and other.size < 0.85 * size:
            self.raised.append((end, len(self.text) + len(other.text), int(other.text)))
        self.raised += [(a + len(self.text), b + len(self.text), n) for a, b, n in other.raised]
        self.text += other.text
        if other.size > self.size:
            self.y, self.size = other.y, other.size
        self.right = other.right
        return True


@dataclass(slots=True)
class Page:
    lines: list[Line]  # in reading order
    bottom: float
    top: float
    may_be_scan: bool = False

    @property
    def length(self) -> int:
        return sum([len(line.text) for line in self.lines])


def body_size(pages: list[Page]) -> float:
    exact: dict[float, int] = defaultdict(int)
    for page in pages:
        for line in page.lines:
            exact[line.size] += len(line.text)
    sizes: dict[float, int] = defaultdict(int)
    for size, length in exact.items():
        sizes[round(size, 1)] += length
    return max(sizes, key=sizes.__getitem__, default=0.0)


def line_spacing(pages: list[Page]) -> float:
    """The distance between two lines of one paragraph."""
    steps = Counter(
        round(above.y - below.y)
        for page in pages
        for above, below in pairwise(page.lines)
        if above.y > below.y and below.text[:1].islower()
    )
    return max(steps, key=steps.__getitem__) if steps else 1.2 * body_size(pages)


def join_lines(pages: list[Page], spacing: float) -> tuple[str, list[int]]:
    """The text, one paragraph a line, and the offset at which each page begins."""
    lines = [line for page in pages for line in page.lines]
    if not lines:
        return "", []
    left = min(line.left for line in lines)
    right = sorted(line.right for line in lines)[len(lines) * 19 // 20]
    hyphens = Hyphens([line.text for line in lines])
    parts: list[str] = []
    starts, length, above = [], 0, None
    for page in pages:
        start = length
        for line in page.lines:
            if above is not None:
                opens_page = line is page.lines[0]
                if not opens_page and above.y - line.y > 1.25 * spacing:
                    joint = "\n\n"
                elif not _wraps(above, line, left, right):
                    joint = "\n\n" if opens_page else "\n"
                elif _ends_in_hyphen(above):
                    joint = ""
                    if hyphens.cuts_a_word(above.text, line.text):
                        parts[-1], length = parts[-1][:-1], length - 1
                else:
                    joint = " "
                parts.append(joint)
                length += len(joint)
                start = length if opens_page else start
            parts.append(line.text)
            length += len(parts[-1])
            above = line
        starts.append(start)
    return "".join(parts), starts


def _ends_in_hyphen(line: Line) -> bool:
    return line.text[-1:] == "-" and line.text[-2:-1].isalnum()


def _wraps(above: Line, below: Line, left: float, right: float) -> bool:
    """Whether `below` goes on with the paragraph of `above`."""
    if abs(above.size - below.size) > 0.15 * above.size:
        return False
    closed = not above.text[-1].isalpha() and bool(_CLOSED.search(above.text[-8:]))
    if (closed or below.text[0] == "[") and PARAGRAPH_NUMBER.match(below.text):
        return False
    filled = (above.right - above.left) / max(1.0, right - left)
    if below.text[0].islower() and not closed and (filled > 0.4 or _ends_in_hyphen(above)):
        return True
    if below.text.isupper() and len(below.text) > 4 and closed:
        return False
    first_word = below.text.split(" ", 1)[0]
    needed = (len(first_word) + 1) * (below.right - below.left) / len(below.text)
    slack, shortest = (0.02, 50) if closed else (0.15, 30)
    is_long = filled > 0.5 and len(above.text) > shortest
    return is_long and above.right + needed > right - slack * (right - left)
