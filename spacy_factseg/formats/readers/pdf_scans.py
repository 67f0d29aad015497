"""Find the pages of a PDF whose text is only a picture."""

import re
from collections import Counter
from contextlib import closing
from typing import Any

import pypdfium2.raw as pdfium

from .pdf_layout import Page

_STAMP_CHARACTERS = 400  # more than a filing stamp, less than a page of text
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_OUTLINE_SEGMENTS = 3000  # a few lines of letters drawn as shapes; a frame or a table has fewer


def may_be_scan(page: Any, length: int) -> bool:
    """A quick look, which spares most pages a closer one."""
    if not 0 < length < 3 * _STAMP_CHARACTERS:
        return not length
    count = pdfium.FPDFPage_CountObjects(page.raw)
    kinds = {
        pdfium.FPDFPageObj_GetType(pdfium.FPDFPage_GetObject(page.raw, i)) for i in range(count)
    }
    return bool(kinds & {pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM})


def scanned_pages(document: Any, pages: list[Page]) -> list[int]:
    """Their indices. A page with a text layer of its own, even from OCR, is not among them."""
    texts = ["\n".join([line.text for line in page.lines]) for page in pages]
    scans = [index for index, text in enumerate(texts) if _is_unreadable(text)]
    pictured = {}
    for index, text in enumerate(texts):
        if pages[index].may_be_scan and index not in scans:
            with closing(document[index]) as page:
                if images := _images(page):
                    pictured[index] = sum(map(_area, images)) / _page_area(page)
                elif not text and _has_outlined_text(page):
                    scans.append(index)
    if not pictured:
        return sorted(scans)

    stamps = Counter(line for text in texts for line in set(re.sub(r"\d+", "", text).split("\n")))
    own = [sum(len(s) for s in re.sub(r"\d+", "", t).split("\n") if stamps[s] == 1) for t in texts]
    full = [i for i, t in enumerate(texts) if max(own[i], len(t) // 3) >= _STAMP_CHARACTERS]
    letterheads: set[bytes] = set()
    for index in {*full[:2], *full[-1:]}:
        with closing(document[index]) as page:
            letterheads.update(bytes(image.get_data()) for image in _images(page))
    has_no_text = not any(own) and len(pictured) == len(pages)
    for index, share in pictured.items():
        least = 0.5 if own[index] and len(pictured) < len(pages) else 0 if has_no_text else 0.2
        if index not in full and share > least:
            with closing(document[index]) as page:
                is_new = any(bytes(image.get_data()) not in letterheads for image in _images(page))
                if is_new and not _has_ocr_layer(page) and not _is_blank(page):
                    scans.append(index)
    return sorted(scans)


def _is_unreadable(text: str) -> bool:
    """A font may not say which letters its shapes are. Bullets alone do not count."""
    sample = text[len(text) // 3 :][:200]
    return len(_UNMAPPED.findall(sample)) * 5 > max(len(sample), 40)


def _images(page: Any) -> list[Any]:
    return list(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))


def _page_area(page: Any) -> float:
    return max(1.0, page.get_width() * page.get_height())


def _area(image: Any) -> float:
    area, shape = 1.0, image
    while shape is not None:  # an image is a unit square, scaled by each form around it
        a, b, c, d, _, _ = shape.get_matrix().get()
        area, shape = area * abs(a * d - b * c), shape.container
    return area


def _has_outlined_text(page: Any) -> bool:
    paths = page.get_objects([pdfium.FPDF_PAGEOBJ_PATH])
    return sum(pdfium.FPDFPath_CountSegments(path) for path in paths) > _OUTLINE_SEGMENTS


def _has_ocr_layer(page: Any) -> bool:
    """OCR programs write their text in invisible ink, or under the picture."""
    has_text = False
    for shape in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT, pdfium.FPDF_PAGEOBJ_IMAGE]):
        if shape.type == pdfium.FPDF_PAGEOBJ_TEXT:
            has_text = True
            if pdfium.FPDFTextObj_GetTextRenderMode(shape) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE:
                return True
        elif has_text and _area(shape) > 0.95 * _page_area(page):
            return True
    return False


def _is_blank(page: Any) -> bool:
    """Duplex scanners keep the empty backs of sheets."""
    with closing(page.render(1000 / max(page.get_size()), grayscale=True)) as bitmap:
        return len(bytes(bitmap.buffer).translate(None, bytes(range(210, 256)))) < 100
