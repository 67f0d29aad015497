"""The lines of a PDF page's text layer, with their places and sizes."""

import ctypes
import math
import re
from collections import Counter
from contextlib import closing
from typing import Any

import pypdfium2.raw as pdfium

from ..limits import check_characters
from .pdf_layout import Line, Page

# PDFium writes U+FFFE for a hyphen that ends a line, and no line end after it.
_LINE = re.compile("[^\\s\ufffe][^\r\n\ufffe]*\ufffe?")
_DIGITS = re.compile("[0-9][0-9]*")  # spelled so, it is found three times faster
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_SPECIAL = re.compile("[\xad\u2010\ud800-\udfff\ufb00-\ufb04]")


def read_page(page: Any) -> Page:
    # PDFium orders text as the page is shown, and scrambles lines that are not upright there.
    shown = page.get_rotation()
    if shown:
        page.set_rotation(0)
    lines, degrees = _read_lines(page)
    if upright := round(degrees / 90) % 4 * 90:
        page.set_rotation(upright)
        lines, degrees = _read_lines(page)
    if shown or upright:
        page.set_rotation(shown)
    left, bottom, right, top = page.get_bbox()
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return Page(lines, *sorted([bottom * cos - left * sin, top * cos - right * sin]))


def _read_lines(page: Any) -> tuple[list[Line], int]:
    """The lines that run as most of the text does, and the angle at which they run."""
    with closing(page.get_textpage()) as layer:
        glyphs = _Glyphs(layer)
        lines, others = glyphs.lines(0)
        if others and max(others.values()) > sum(len(line.text) for line in lines):
            degrees = max(others, key=others.__getitem__)
            return glyphs.lines(degrees)[0], degrees
    return lines, 0


class _Glyphs:
    """Where the characters of a page are. Calls to PDFium are dear, so a line gets few."""

    def __init__(self, layer: Any) -> None:
        self._layer = layer.raw
        self._x, self._y, self._matrix = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX()
        self._cos, self._sin = 1.0, 0.0
        count = layer.count_chars()
        check_characters(count)
        self._text: str = layer.get_text_range(0, count)
        if len(self._text) != count:  # offsets in the text must be glyph indices
            codes = (pdfium.FPDFText_GetUnicode(layer.raw, i) for i in range(count))
            self._text = "".join("\ufffe" if code == 2 else chr(code) for code in codes)

    def lines(self, degrees: int) -> tuple[list[Line], Counter[int]]:
        """The lines at that angle, and how much text runs at each other: stamps and watermarks."""
        self._cos, self._sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        lines: list[Line] = []
        others: Counter[int] = Counter()
        is_plain, usual_size = not _SPECIAL.search(self._text), 0.0
        for match in _LINE.finditer(self._text):
            first, text = match.start(), match[0].rstrip()
            size = self._size(first)
            if degrees or self._matrix.b or self._matrix.a < 0:
                angle = round(math.degrees(math.atan2(self._matrix.b, self._matrix.a)))
                if math.cos(math.radians(angle - degrees)) <= 0.98:
                    others[angle] += len(text)
                    continue
            left, y = self._origin(first)
            right, last_y = self._origin(first + len(text) - 1)
            if size == usual_size and y == last_y:
                line = Line(text, left, right + size / 2, y, size, [])
                # A level line opens with no raised number, so its paragraph number is passed over.
                numbers = _DIGITS.finditer(text, 3 if text[0] == "[" else 0)
            else:
                line = self._uneven_line(text, first, left, right)
                usual_size, numbers = line.size, _DIGITS.finditer(text)
            for digits in numbers:
                if self._origin(first + digits.end() - 1)[1] != line.y:
                    self._note_raised(line, first, *digits.span())
            if text[-1] == "\ufffe":
                line.text = text[:-1] + "-"
            if not is_plain:
                _respell(line)
            is_beside = lines and abs(lines[-1].y - line.y) <= 0.7 * max(lines[-1].size, line.size)
            if not (
                is_beside and lines[-1].absorb(line, " " in self._text[max(0, first - 3) : first])
            ):
                lines.append(line)
        return lines, others

    def _uneven_line(self, text: str, first: int, left: float, right: float) -> Line:
        """The ends of a line may be raised footnote numbers, so its size is taken from within."""
        last = first + len(text) - 1
        inner = [i for i in range(first, last, len(text) // 3 + 1) if self._text[i] != " "]
        sizes = {index: self._size(index) for index in [*inner, last]}
        largest = max(sizes, key=sizes.__getitem__)
        return Line(
            text, left, right + sizes[last] / 2, self._origin(largest)[1], sizes[largest], []
        )

    def _note_raised(self, line: Line, first: int, start: int, end: int) -> None:
        """A call may follow a year with nothing between them, so each digit is measured."""
        at = end
        while at > max(start, end - 4) and self._size(first + at - 1) < 0.85 * line.size:
            at -= 1
        if 0 < end - at <= 3:
            number = int(line.text[at:end])
            if line.text[at - 1 : at] + line.text[end : end + 1] in ("[]", "()"):
                at, end = at - 1, end + 1
            line.raised.append((at - (line.text[at - 1 : at] == " "), end, number))

    def _size(self, index: int) -> float:
        pdfium.FPDFText_GetMatrix(self._layer, index, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return abs(pdfium.FPDFText_GetFontSize(self._layer, index)) * scale

    def _origin(self, index: int) -> tuple[float, float]:
        """In a frame where the text is upright."""
        pdfium.FPDFText_GetCharOrigin(self._layer, index, self._x, self._y)
        x, y = self._x.value, self._y.value
        if self._cos == 1:
            return x, y
        return x * self._cos + y * self._sin, y * self._cos - x * self._sin


def _respell(line: Line) -> None:
    def plain(text: str) -> str:
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return re.sub("\xad(?!$)", "", text.translate(_LIGATURES))

    text = line.text
    if _SPECIAL.search(text):
        line.raised = [(len(plain(text[:a])), len(plain(text[:b])), n) for a, b, n in line.raised]
        line.text = re.sub("[\xad\u2010]$", "-", plain(text))
