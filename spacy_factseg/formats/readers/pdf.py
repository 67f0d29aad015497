"""PDFs: PDFium gives each page's lines, or its picture for OCR, and `pdf_layout` joins them."""

import os
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from ...errors import FactsegError
from ..decision import Decision
from ..documents import File
from ..limits import MAX_PAGES, check_characters
from ..sniffing import ENCRYPTED
from . import ocr
from .pdf_layout import Page, body_size
from .pdf_lines import read_page
from .pdf_margins import set_text
from .pdf_scans import may_be_scan, scanned_pages

# PDFium may not be called from two threads at once, even for different documents.
_PDFIUM = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_PDFIUM.acquire, after_in_parent=_PDFIUM.release, after_in_child=_PDFIUM.release
    )


def read_into(decision: Decision, file: File) -> None:
    with _opened(file.data) as document:
        if len(document) > MAX_PAGES:
            raise FactsegError(f"too large: a PDF may have {MAX_PAGES:,} pages")
        pages: list[Page] = []
        length = 0
        for index in range(len(document)):
            with closing(document[index]) as page:
                pages.append(read_page(page))
                own_length = pages[-1].length
                pages[-1].may_be_scan = may_be_scan(page, own_length)
            length += own_length
            check_characters(length)
        scans = scanned_pages(document, pages)
    if scans and not file.ocr:
        extent = (
            "scanned" if len(scans) == len(pages) else f"scanned in part, from page {scans[0] + 1}"
        )
        raise FactsegError(f"{extent}: {ocr.ADVICE}")
    if scans:
        size = body_size([page for index, page in enumerate(pages) if index not in scans])
        for index in scans:
            pages[index] = ocr.read_page(_picture(file.data, index), index + 1, size)
        decision.fields[ocr.FIELD] = [index + 1 for index in scans]
    set_text(decision, pages)


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise FactsegError(ENCRYPTED) from error
            raise FactsegError("broken file (it is not a PDF, or is cut short)") from error
        with closing(document):
            yield document


def _picture(data: bytes, index: int) -> Any:
    """The file is opened for each page, so that other threads do not wait for Tesseract."""
    with _opened(data) as document, closing(document[index]) as page:
        scale = ocr.PAGE_PIXELS / max(page.get_size())
        with closing(page.render(scale, grayscale=True)) as bitmap:
            return bitmap.to_pil().copy()
