"""Read a page's picture with Tesseract, which runs on this machine and is given no file."""

import io
import os
import re
import subprocess
from functools import cache
from importlib.util import find_spec
from statistics import median
from typing import Any

from ...errors import FactsegError
from .pdf_layout import Line, Page

ADVICE = "it has no readable text layer, so use `factseg extract --ocr`"
FIELD = "ocr_pages"
PAGE_PIXELS = 3300  # along the longer side: 300 dpi on Letter paper

_PAGE_POINTS = 792
_SECONDS_A_PAGE = 300
_SURE, _LEGIBLE = 70, 40  # mean confidence, out of 100
# Tesseract's French model seldom saw brackets, and takes them for look-alikes.
_PARAGRAPH_NUMBER = re.compile(
    r"^(?:[\[({|]([\dlI]{1,3})[\]}|]+|\[(\d{1,3})[)}J]|[fl](\d{1,3})\])(?= )"
)


@cache
def require_engine() -> None:
    if find_spec("PIL") is None:
        raise FactsegError('--ocr needs an extra: in the checkout, pip install ".[ocr]".')
    try:
        languages = _tesseract("--list-langs").split()
    except (OSError, subprocess.SubprocessError):
        languages = []
    if b"fra" not in languages:
        raise FactsegError(
            "--ocr needs Tesseract and its French data: apt install tesseract-ocr-fra, "
            "or brew install tesseract-lang."
        )


def read_page(picture: Any, number: int, body_size: float = 0) -> Page:
    """`body_size` is that of the document's other pages, which this one is made to match."""
    picture = picture.convert("L")
    best = _recognise(picture)
    for degrees in (270, 90, 180):  # a sheet may have been fed sideways or upside down
        if best[0] < _SURE:
            best = max(best, _recognise(picture.rotate(degrees, expand=True)), key=lambda r: r[0])
    confidence, page = best
    if confidence < _LEGIBLE and page.length > 200:  # a photograph gives only a few stray letters
        raise FactsegError(f"page {number} is illegible: scan it again at 200 dpi or more")
    if page.lines:
        usual = median(line.size for line in page.lines)
        for line in page.lines:  # estimated sizes vary, and a change of size ends a paragraph
            ratio = 1.0 if 0.8 < line.size / usual < 1.4 else line.size / usual
            line.size = ratio * (body_size or 11)
    return page


def _recognise(picture: Any) -> tuple[float, Page]:
    from .markup import parse_html

    image = io.BytesIO()
    picture.save(image, "PPM")
    options = ["-l", "fra", "--psm", "4", "--dpi", "300", "-c", "tessedit_create_hocr=1"]
    try:
        layout = parse_html(_tesseract("stdin", "stdout", *options, data=image.getvalue()).decode())
    except (OSError, subprocess.SubprocessError) as error:
        raise FactsegError(f"Tesseract failed on it ({type(error).__name__})") from error
    rows = [row for row in layout.iterfind(".//p/span") if row.text_content().strip()]
    if not rows:
        return 0, Page([], 0, _PAGE_POINTS)
    scale = _PAGE_POINTS / max(picture.size)
    skew = median(_numbers(row, "baseline", [0])[0] for row in rows)
    lines: list[Line] = []
    for row in rows:
        left, top, right, bottom = _numbers(row, "bbox", [])
        y = bottom + _numbers(row, "baseline", [0, 0])[1]
        text = " ".join(word.text_content().strip() for word in row)
        size = max(1, *_numbers(row, "x_size", [bottom - top]))
        shift, height = skew * y, picture.height - (y - skew * left)
        place = (scale * value for value in (left + shift, right + shift, height, size))
        line = Line(_PARAGRAPH_NUMBER.sub(_mended, text), *place)  # type: ignore[call-arg]
        if not (lines and lines[-1].absorb(line, spaced=True)):
            lines.append(line)
    words = [word for row in rows for word in row]
    confidence = sum(_numbers(word, "x_wconf", [0])[0] for word in words) / len(words)
    if any("textangle" in row.get("title") for row in rows[len(rows) // 2 :][:1]):
        confidence = min(confidence, _SURE - 1)  # read sideways, the lines have no usable places
    return confidence, Page(lines, 0, scale * picture.height)


def _mended(match: re.Match[str]) -> str:
    return f"[{re.sub('[lI]', '1', match[match.lastindex or 0])}]"


def _numbers(element: Any, name: str, default: list[float]) -> list[float]:
    """An hOCR property: title="bbox 61 80 423 91; baseline 0.01 -2"."""
    found = re.search(rf"\b{name} ([^;]+)", element.get("title", ""))
    return [float(value) for value in found[1].split()] if found else default


def _tesseract(*arguments: str, data: bytes = b"") -> bytes:
    return subprocess.run(
        ["tesseract", *arguments],
        input=data,
        capture_output=True,
        check=True,
        timeout=_SECONDS_A_PAGE,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its threads only compete with the workers
    ).stdout
