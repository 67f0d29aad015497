import io
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from spacy_factseg.formats import read_decisions

from .sample_files import FACTS, TEXT, as_pdf, paragraphs

LONG = "\n".join(f"[{n}] {FACTS[n % 3][4:]} {FACTS[(n + 1) % 3][4:]}" for n in range(1, 41))
SHORT = "\n".join(paragraphs(LONG)[:14])  # two pages


def running_lines(canvas, page):
    canvas.setFont("Helvetica", 11)
    if page > 1:
        canvas.drawString(72, 800, "500-22-123456-190")
        canvas.drawRightString(520, 800, f"PAGE : {page}")
    canvas.drawCentredString(300, 40, f"- {page} -")


def small_footer(canvas, page):
    canvas.setFont("Helvetica", 8)
    canvas.drawString(72, 810, "Gestion Bellerive inc. c. Lacœur")
    canvas.drawString(72, 45, "Copie téléchargée le 3 mai 2024")
    canvas.drawString(72, 30, f"Page {page} sur 9")


def margin_stamp(canvas, page):
    canvas.saveState()
    canvas.rotate(90)
    canvas.drawString(400, -580, "2023 QCTAL 12345 (CanLII)")
    canvas.restoreState()


@pytest.mark.parametrize("text", [TEXT, SHORT, LONG], ids=["1 page", "2 pages", "4 pages"])
@pytest.mark.parametrize("decorate", [None, running_lines, margin_stamp])
def test_only_the_body_is_read(text_of, text, decorate):
    assert paragraphs(text_of("a.pdf", as_pdf(text, decorate=decorate))) == paragraphs(text)


@pytest.mark.parametrize("text", [SHORT, LONG], ids=["2 pages", "4 pages"])
def test_headers_and_footers_of_several_lines(text_of, text):
    assert paragraphs(text_of("a.pdf", as_pdf(text, decorate=small_footer))) == paragraphs(text)


def test_a_sentence_repeated_in_the_body_is_no_header(text_of):
    text = "\n".join(["Le locataire n’a pas payé le loyer."] * 100)
    assert paragraphs(text_of("a.pdf", as_pdf(text))) == paragraphs(text)


@pytest.mark.parametrize("size", [8, 11])
def test_footnotes_and_their_calls_are_left_out(text_of, size):
    def notes(canvas, page):
        canvas.setFont("Helvetica", size)
        lines = {
            1: ["1 Code civil du Québec, art. 1971.", "2 Voir Tremblay c. Roy, où le juge écrit"],
            2: ["que le retard suffit.", "3 Pièce P-3."],
        }
        for index, line in enumerate(lines.get(page, [])):
            canvas.drawString(72, 80 - (size + 2) * index, line)
        running_lines(canvas, page)

    lines = paragraphs(LONG)
    lines[0] = lines[0].replace("bail", "bail^1^", 1)
    lines[1] += "^2^"
    lines[14] = lines[14].replace("loyer", "loyer^3^", 1)
    text = text_of("a.pdf", as_pdf("\n".join(lines), decorate=notes, bottom=110))
    assert paragraphs(text) == paragraphs(LONG)


def drawn(*pages):
    """Each page is a list of (size, text) lines, with None or a shade for a covering image."""
    stream = io.BytesIO()
    canvas = Canvas(stream)
    for lines in pages:
        for index, line in enumerate(lines):
            if not isinstance(line, tuple):
                canvas.drawImage(ImageReader(Image.new("L", (20, 20), line or 200)), 0, 0, 595, 842)
            else:
                canvas.setFont("Helvetica", line[0])
                canvas.drawString(72, 700 - 14 * index, *line[1:])
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


BODY = [(11, line[:80] + ".") for line in FACTS * 3]


def test_a_quotation_in_small_print_is_no_footnote(text_of):
    quotation = "1971. Le locateur peut obtenir la résiliation du bail."
    assert text_of("a.pdf", drawn([*BODY, (9, quotation)])).endswith(quotation)


def test_hyphens_at_line_ends(text_of):
    lines = ["Le locataire demande que le loca-", "taire voisin paie des dommages-", "intérêts."]
    assert text_of("a.pdf", drawn([(11, line) for line in lines])) == (
        "Le locataire demande que le locataire voisin paie des dommages-intérêts."
    )


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("stamp", [[], [(9, "Copie certifiée conforme, greffe de Montréal")]])
def test_a_scan_is_refused_even_with_a_stamp(cause_of, count, stamp):
    assert cause_of("a.pdf", drawn(*[[None, *stamp]] * count)).startswith("scanned:")


@pytest.mark.parametrize("letterhead", [[], [150]])
@pytest.mark.parametrize("stamp", [[], [(9, "Copie certifiée conforme")]])
def test_scanned_pages_among_others_are_refused(cause_of, letterhead, stamp):
    cause = cause_of("a.pdf", drawn([*letterhead, *BODY], [None, *stamp]))
    assert "from page 2" in cause and "--ocr" in cause


@pytest.mark.parametrize(
    "last_page",
    [[150, (11, "Le greffier.")], [None, (11, "Le greffier.", 3)], [(11, "Le greffier."), None]],
    ids=["letterhead", "invisible OCR", "OCR under the picture"],
)
def test_a_short_page_over_a_picture_is_read(text_of, last_page):
    assert text_of("a.pdf", drawn([150, *BODY], last_page)).endswith("Le greffier.")


def test_the_blank_back_of_a_sheet_is_no_scan(text_of):
    assert text_of("a.pdf", drawn(BODY, [250])) == text_of("b.pdf", drawn(BODY))


def test_encryption(text_of, cause_of):
    from reportlab.lib.pdfencrypt import StandardEncryption

    assert "encrypted" in cause_of("a.pdf", as_pdf(TEXT, encrypt="secret"))
    no_printing = StandardEncryption("", "owner", canPrint=0)
    assert paragraphs(text_of("a.pdf", as_pdf(TEXT, encrypt=no_printing))) == paragraphs(TEXT)


def test_page_starts(read):
    data = as_pdf(LONG)
    (decision,), _ = read("a.pdf", data)
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)]
    assert len(pages) > 2
    assert [decision.text[at : at + 8] for at in decision.page_starts] == [p[:8] for p in pages]


@pytest.mark.parametrize(
    "above, below, whole",
    [
        ("l'habita-", "tion", "l'habitation"),
        ("l'habita\xad", "tion", "l'habitation"),
        ("le loca-", "teur", "le locateur"),
        ("la sous-", "location", "la sous-location"),
        ("dit-", "elle", "dit-elle"),
        ("Saint-", "Laurent", "Saint-Laurent"),
        ("la pièce P-", "12", "la pièce P-12"),
    ],
)
def test_cut_words_are_mended_and_compounds_kept(text_of, above, below, whole):
    start, end = "Le demandeur affirme depuis longtemps ceci de ", " et de tout le reste."
    assert text_of("a.pdf", drawn([(11, start + above), (11, below + end)])) == start + whole + end


def test_a_text_cut_at_every_line(text_of):
    lines = [(11, "tion que le demandeur affirme avoir louée est une habita-")] * 40
    assert text_of("a.pdf", drawn(*[lines] * 4)).count("habitation") > 130


@pytest.mark.parametrize("call", ["1", "12", "[1]"])
@pytest.mark.parametrize("word", ["2021", "850", "bail"])
def test_a_call_never_joins_the_word_before(text_of, word, call):
    def note(canvas, page):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(72, 80, f"{call} Pièce P-1.")

    lines = [*FACTS, f"[4] Il parle de {word}^{call}^ et du reste.", FACTS[0]]
    text = text_of("a.pdf", as_pdf("\n".join(lines), decorate=note))
    assert paragraphs(text) == [line.replace(f"^{call}^", "") for line in lines]


def test_a_call_without_its_note_stays_raised(text_of):
    assert "2021¹ et" in text_of("a.pdf", as_pdf(f"{TEXT}\nIl loue depuis 2021^1^ et il paie."))


@pytest.mark.parametrize("shown", [0, 90, 180, 270])
@pytest.mark.parametrize("written", [0, 90, 180, 270])
def test_rotated_pages_are_read_in_order(text_of, shown, written):
    stream = io.BytesIO()
    with pypdfium2.PdfDocument(as_pdf(SHORT, decorate=running_lines)) as document:
        for page in document:
            turn = pypdfium2.PdfMatrix().rotate(written)
            page.set_mediabox(*turn.on_rect(*page.get_mediabox()))
            for shape in page.get_objects():
                shape.transform(turn)
            page.gen_content()
            page.set_rotation(shown)
        document.save(stream)
    assert paragraphs(text_of("a.pdf", stream.getvalue())) == paragraphs(SHORT)


def test_threads_take_turns_at_pdfium(tmp_path):
    (tmp_path / "a.pdf").write_bytes(as_pdf(LONG, decorate=running_lines))
    with ThreadPoolExecutor(8) as pool:
        texts = set(pool.map(lambda _: next(read_decisions(tmp_path)).text, range(200)))
    assert [paragraphs(text) for text in texts] == [paragraphs(LONG)]
