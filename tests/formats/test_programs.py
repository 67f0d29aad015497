"""Files as LibreOffice and Chromium save them."""

import html
import subprocess
from pathlib import Path

import pytest

from spacy_factseg.formats import read_decisions

from .sample_files import TEXT, as_html, paragraphs

SOURCE = Path(__file__).with_name("decision.fodt")
SHOWN = """TRIBUNAL ADMINISTRATIF DU LOGEMENT
No dossier :
712345
I - LES FAITS
[1] Noémie Lacœur loue depuis le 1er juillet 2021.
[2] Le loyer est dû depuis mars :
a) 850 $ pour l’habitation;
b) 50 $ pour le garage.
II - ANALYSE
[3] Voir l’article 1971 C.c.Q.
- Le bail est résilié.
Copie conforme
Le greffier x
y"""


@pytest.fixture(scope="module")
def convert(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("libreoffice")
    command = [program("soffice"), f"-env:UserInstallation={folder.as_uri()}/profile", "--headless"]

    def converted(source, suffix):
        options = ["--convert-to", suffix, "--outdir", folder, source]
        subprocess.run(command + options, check=True, capture_output=True, timeout=120)
        return (folder / f"{source.stem}.{suffix}").read_bytes()

    return converted


@pytest.mark.parametrize("suffix", ["fodt", "odt", "doc", "docx", "rtf"])
def test_a_word_processor_s_files(convert, text_of, cause_of, suffix):
    data = SOURCE.read_bytes() if suffix == "fodt" else convert(SOURCE, suffix)
    expected = SHOWN.replace("Copie conforme\n", "") if suffix == "doc" else SHOWN  # a text box
    for name in (f"a.{suffix}", "download"):
        lines = paragraphs(text_of(name, data))
        assert [" ".join(line.split()) for line in lines] == paragraphs(expected)
    assert cause_of(f"a.{suffix}", data[: len(data) // 2])


def sheet(name, rows):
    def cell(value):
        if isinstance(value, str):
            lines = "".join(f"<text:p>{html.escape(line)}</text:p>" for line in value.split("\n"))
            return f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    cells = "".join(f"<table:table-row>{''.join(map(cell, r))}</table:table-row>" for r in rows)
    return f'<table:table table:name="{name}">{cells}</table:table>'


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_workbooks(convert, read, tmp_path, suffix):
    sheets = [
        sheet("Notes", [["À jour"]]),
        sheet("TAL", [[""], ["Décisions"], ["id", "Text", "rent"], [712345, TEXT, 850.5], [""]]),
        sheet("CQ", [[""], ["text"], ["Bail"], ["x" * 32_767]]),
        sheet("CS", [["contenu"], [TEXT]]),
    ]
    opening = SOURCE.read_text("utf-8").partition("<office:styles>")[0]
    (tmp_path / "table.fods").write_text(
        opening.replace("opendocument.text", "opendocument.spreadsheet")
        + f"<office:body><office:spreadsheet>{''.join(sheets)}</office:spreadsheet></office:body>"
        "</office:document>",
        "utf-8",
    )
    data = convert(tmp_path / "table.fods", suffix)
    for name in (f"a.{suffix}", "a"):
        decisions, problems = read(name, data)
        assert [(d.id, d.text) for d in decisions] == [("712345", TEXT), ("a:CQ!3", "Bail")]
        assert decisions[0].fields == {"rent": 850.5}
        assert [p.cause[:22] for p in problems] == [
            "row CQ!4: cut short: a",
            "sheet CS: no field 'te",
        ]


def test_a_browser_s_files(program, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    saved = tmp_path / "saved"
    saved.mkdir()
    (tmp_path / "frame.html").write_bytes(as_html(TEXT))
    (tmp_path / "site.html").write_text('<h1>Cour</h1><iframe src="frame.html"></iframe>')
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=program("chromium")).new_page()
        for name in ("frame", "site"):
            page.goto((tmp_path / f"{name}.html").as_uri())
            snapshot = page.context.new_cdp_session(page).send("Page.captureSnapshot")
            (saved / f"{name}.mhtml").write_bytes(snapshot["data"].encode())
        page.set_content("".join(f"<p>{line}</p>" for line in paragraphs(TEXT) * 4))
        margins = dict.fromkeys(["top", "bottom", "left", "right"], "2cm")
        page.pdf(path=saved / "printed.pdf", margin=margins, display_header_footer=True)
    texts = [paragraphs(decision.text) for decision in read_decisions(saved)]
    assert texts == [paragraphs(TEXT), paragraphs(TEXT) * 4, paragraphs(TEXT)]
