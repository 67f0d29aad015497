"""PDFs with a text layer: PDFium gives the lines, and `pdf_layout` makes a text of them."""

import ctypes
import math
import re
from collections import Counter
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from ...errors import FactsegError
from ..decision import Decision
from ..limits import MAX_PAGES, check_characters
from .pdf_layout import Line, Page, join_lines
from .pdf_margins import drop_footnotes, drop_running_lines

# PDFium writes U+FFFE for a hyphen that ends a line, and no line end after it.
_LINE = re.compile("[^\\s\ufffe][^\r\n\ufffe]*\ufffe?")
_FOOTNOTE_CALL = re.compile(r" ?\[?(\d{1,3})\]?")
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_STAMP_CHARACTERS = 400  # more than a filing stamp, less than a page of text


def read_into(decision: Decision, data: bytes) -> None:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise FactsegError("encrypted: save a copy without its password") from error
        raise FactsegError("broken file (it is not a PDF, or is cut short)") from error
    with closing(document):
        if len(document) > MAX_PAGES:
            raise FactsegError(f"too large: a PDF may have {MAX_PAGES:,} pages")
        pages, length = [], 0
        for index in range(len(document)):
            with closing(document[index]) as page:
                pages.append(_read_page(page))
            length += pages[-1].length
            check_characters(length)
    _refuse_scans(pages)
    drop_running_lines(pages)
    drop_footnotes(pages)
    decision.text, decision.page_starts = join_lines(pages)
    if len(_UNMAPPED.findall(decision.text)) * 5 > len(decision.text):
        raise FactsegError("its text layer is unreadable: run OCR on it")


def _refuse_scans(pages: list[Page]) -> None:
    def stamp(line: Line) -> str:
        return re.sub(r"\d+", "", line.text)

    stamps = Counter(text for page in pages for text in {stamp(line) for line in page.lines})
    own = [sum(len(line.text) for line in p.lines if stamps[stamp(line)] == 1) for p in pages]
    bare = [
        length < _STAMP_CHARACTERS and page.length < 3 * _STAMP_CHARACTERS
        for page, length in zip(pages, own, strict=True)
    ]
    # Text over a full-page image is OCR or a letterhead, and such a file may have short pages.
    if any(page.image_share > 0.5 and not b for page, b in zip(pages, bare, strict=True)):
        return
    if all(bare) and all(page.image_share > 0.2 for page in pages):
        raise FactsegError("scanned: it has no text layer, so run OCR on it first")
    if scans := [n for n, page in enumerate(pages, 1) if page.image_share > 0.5]:
        raise FactsegError(f"scanned in part, from page {scans[0]}: run OCR on it first")
    if not any(own) and all(page.image_share for page in pages) and all(bare):
        raise FactsegError("scanned: it has no text layer, so run OCR on it first")


def _read_page(page: Any) -> Page:
    with closing(page.get_textpage()) as layer:
        check_characters(layer.count_chars())
        glyphs = _Glyphs(layer)
        matches = list(_LINE.finditer(glyphs.text))
        angles = [glyphs.angle(match.start()) for match in matches]
        weights: Counter[int] = Counter()
        for match, angle in zip(matches, angles, strict=True):
            weights[angle] += len(match[0])
        glyphs.turn = math.radians(max(weights, key=weights.__getitem__, default=0))
        lines: list[Line] = []
        for match, angle in zip(matches, angles, strict=True):
            # What runs across the page's text is a watermark or a stamp in the margin.
            if math.cos(math.radians(angle) - glyphs.turn) > 0.98:
                line = glyphs.line(match)
                spaced = " " in glyphs.text[max(0, match.start() - 3) : match.start()]
                if not (lines and lines[-1].absorb(line, spaced)):
                    lines.append(line)
    left, bottom, right, top = page.get_bbox()
    low, high = sorted([glyphs.upright(left, bottom)[1], glyphs.upright(right, top)[1]])
    covered = sum(map(_area, page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])))
    return Page(lines, low, high, covered / max(1.0, (right - left) * (top - bottom)))


def _area(image: Any) -> float:
    area, shape = 1.0, image
    while shape is not None:  # an image is a unit square, scaled by each form around it
        a, b, c, d, _, _ = shape.get_matrix().get()
        area, shape = area * abs(a * d - b * c), shape.container
    return area


class _Glyphs:
    """Where the characters of a page are, in a frame where its text is upright."""

    def __init__(self, layer: Any) -> None:
        self._layer = layer.raw
        self.turn = 0.0
        self.text: str = layer.get_text_range()
        if len(self.text) != layer.count_chars():  # offsets in the text must be glyph indices
            codes = (pdfium.FPDFText_GetUnicode(layer.raw, i) for i in range(layer.count_chars()))
            self.text = "".join("\ufffe" if code == 2 else chr(code) for code in codes)

    def upright(self, x: float, y: float) -> tuple[float, float]:
        cos, sin = math.cos(self.turn), math.sin(self.turn)
        return x * cos + y * sin, y * cos - x * sin

    def angle(self, index: int) -> int:
        matrix = self._matrix(index)
        return round(math.degrees(math.atan2(matrix.b, matrix.a)))

    def line(self, match: re.Match[str]) -> Line:
        text = match[0].rstrip()
        first, last = match.start(), match.start() + len(text) - 1
        # The ends of a line may be raised footnote numbers, so its size is taken from within.
        inner = [i for i in range(first, last + 1, len(text) // 3 + 1) if self.text[i] != " "]
        sizes = {index: self._size(index) for index in [*inner, last]}
        size = max(sizes.values())
        baseline = self._origin(max(sizes, key=sizes.__getitem__))[1]
        raised = [
            (number.start(), number.end(), int(number[1]))
            for number in _FOOTNOTE_CALL.finditer(text)
            if self._size(first + number.start(1)) < 0.85 * size
        ]
        left, right = self._origin(first)[0], self._origin(last)[0] + sizes[last] / 2
        text = text.replace("\ufffe", "-")
        if not text.isascii():
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return Line(text, left, right, baseline, size, raised)

    def _matrix(self, index: int) -> Any:
        matrix = pdfium.FS_MATRIX()
        pdfium.FPDFText_GetMatrix(self._layer, index, matrix)
        return matrix

    def _size(self, index: int) -> float:
        matrix = self._matrix(index)
        return abs(pdfium.FPDFText_GetFontSize(self._layer, index)) * math.hypot(matrix.c, matrix.d)

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(self._layer, index, x, y)
        return self.upright(x.value, y.value)
