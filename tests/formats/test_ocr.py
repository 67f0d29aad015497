import json
import os
import subprocess
import sys

import pytest
from PIL import Image
from typer.testing import CliRunner

from spacy_factseg.cli import app
from spacy_factseg.errors import FactsegError
from spacy_factseg.formats import read_decisions

from .sample_files import FACTS, as_pdf, as_scan, paragraphs, scanned
from .scans import ends_alike

SHORT = "\n".join(FACTS)


@pytest.fixture(autouse=True)
def engine(program):
    program("tesseract")


@pytest.mark.parametrize("form, degrees", [("PDF", 1), ("JPEG", 180), ("TIFF", 90)])
def test_a_scan_is_read_only_on_request(read, cause_of, form, degrees):
    name, data = f"a.{form}", as_scan(scanned(as_pdf(SHORT), degrees), form)
    assert "--ocr" in cause_of(name, data)
    (decision,), _ = read(name, data, ocr=True)
    assert decision.fields == {"ocr_pages": [1]}
    assert [line[:22] for line in paragraphs(decision.text)] == [line[:22] for line in FACTS]


def test_only_scanned_pages_are_read_that_way(read, tmp_path):
    import pypdfium2

    with pypdfium2.PdfDocument(as_pdf(FACTS[0])) as document:
        for data in (as_scan(scanned(as_pdf(FACTS[1]))), as_pdf(FACTS[2])):
            with pypdfium2.PdfDocument(data) as other:
                document.import_pages(other)
        document.save(tmp_path / "a.pdf")
    (decision,) = read_decisions(tmp_path, ocr=True)
    assert decision.fields == {"ocr_pages": [2]}
    assert [decision.text[at : at + 3] for at in decision.page_starts] == ["[1]", "[2]", "[3]"]


def test_a_logo_is_skipped_and_a_page_is_not(tmp_path):
    Image.effect_noise((900, 200), 50).save(tmp_path / "logo.png")
    assert list(read_decisions(tmp_path)) == []
    Image.effect_noise((900, 1200), 50).save(tmp_path / "page.png")
    with pytest.raises(FactsegError, match="page.png: scanned"):
        list(read_decisions(tmp_path))


def test_a_missing_engine_is_named(tmp_path):
    script = "from spacy_factseg.formats import *; list(read_decisions([], ocr=True))"
    environment = os.environ | {"PATH": str(tmp_path)}
    result = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert b"FactsegError: --ocr needs Tesseract" in result.stderr


@pytest.mark.pipeline
def test_facts_end_where_they_do_in_the_text(root, tmp_path, nlp):
    texts = [path.read_text("utf-8") for path in sorted(root.glob("assets/starter/*"))[:20]]
    for number, text in enumerate(texts):
        scan = as_scan(scanned(as_pdf(text), degrees=(number % 5 - 2) / 2 or 0.3))
        (tmp_path / f"{number:02}.pdf").write_bytes(scan)
    result = CliRunner().invoke(app, ["extract", str(tmp_path), "--ocr", "-o", "-"])
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert all(record["ocr_pages"][0] == 1 for record in records)
    pairs = zip(nlp.pipe(texts), records, strict=True)
    assert sum(ends_alike(doc, record) for doc, record in pairs) >= 18
