"""Pictures of pages, as scanners save them. A TIFF may hold several."""

import io
from typing import Any

import imagesize

from ...errors import FactsegError
from ..decision import Decision, Unrelated
from ..documents import File
from ..limits import MAX_PAGES
from . import ocr
from .pdf_margins import set_text

_LEAST_PIXELS = 550  # across a page at 72 dpi. Logos and banners are smaller on one side.
_LEAST_BYTES = 500
_FORMATS = ("TIFF", "PNG", "JPEG", "JPEG2000", "WEBP", "BMP", "GIF")


def read_into(decision: Decision, file: File) -> None:
    if (
        len(file.data) < _LEAST_BYTES
        or 0 <= min(imagesize.get(io.BytesIO(file.data))) < _LEAST_PIXELS
    ):
        raise Unrelated("a picture too small to be a page")
    if not file.ocr:
        raise FactsegError(f"scanned: {ocr.ADVICE}")
    from PIL import Image, ImageSequence

    with Image.open(io.BytesIO(file.data), formats=_FORMATS) as image:
        if getattr(image, "n_frames", 1) > MAX_PAGES:
            raise FactsegError(f"too large: a scan may have {MAX_PAGES:,} pages")
        frames = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
        pages = [ocr.read_page(_as_a_page(frame), n) for n, frame in enumerate(frames, 1)]
    decision.fields[ocr.FIELD] = list(range(1, len(pages) + 1))
    set_text(decision, pages)


def _as_a_page(picture: Any) -> Any:
    """Upright, on white, at the size that Tesseract reads best, and square-pixelled if a fax."""
    from PIL import Image, ImageOps

    across, down = (float(dots) for dots in picture.info.get("dpi", (1, 1)))
    picture = ImageOps.exif_transpose(picture)
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA"))
    elif picture.mode.startswith("I"):  # 16 bits a pixel
        picture = picture.convert("I").point(lambda level: level / 256)
    height = picture.height * (across / down if 1 < across / (down or across or 1) < 3 else 1)
    # A long screenshot keeps its width.
    scale = max(ocr.PAGE_PIXELS / max(picture.width, height), min(1, 1200 / picture.width))
    return picture.convert("L").resize((round(picture.width * scale), round(height * scale)))
