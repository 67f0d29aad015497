"""What is particular to DOCX, RTF, HTML and XML."""

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from .sample_files import TEXT, as_docx, as_html, as_xml, paragraphs


def test_docx_gives_what_word_shows(text_of):
    def edit(document):
        run = '<w:r><w:t xml:space="preserve">{}</w:t></w:r>'.format
        document.element.body.insert(
            0,
            parse_xml(
                f"<w:sdt {nsdecls('w')}><w:sdtContent><w:p>{run('Le loyer est ')}"
                f"<w:del><w:r><w:delText>payé</w:delText></w:r></w:del><w:ins>{run('dû')}</w:ins>"
                '<w:r><w:footnoteReference w:id="2"/><w:instrText>REF</w:instrText></w:r>'
                "<w:r><w:rPr><w:vanish/></w:rPr><w:t>caché</w:t></w:r>"
                f"<w:hyperlink>{run(' (art. 1971)')}</w:hyperlink></w:p></w:sdtContent></w:sdt>"
            ),
        )
        document.add_table(1, 2).rows[0].cells[1].text = "850 $"
        for line in ("Un", "Deux"):
            document.add_paragraph(line, style="List Number")
        document.add_paragraph("Trois", style="List Bullet")

    expected = ["Le loyer est dû (art. 1971)", "850 $", "1. Un", "2. Deux", "- Trois"]
    assert paragraphs(text_of("a.docx", as_docx("", edit))) == expected


@pytest.mark.parametrize(
    "body, expected",
    [
        (r"Le bail{\footnote Art. 1971.\par} est r\'e9sili\'e9.", "Le bail est résilié."),
        (r'Voir {\field{\*\fldinst{HYPERLINK "x"}}{\fldrslt{\ul ceci}}}.', "Voir ceci."),
        (r"Loyer {\rtlch \deleted\revauthdel1 pay\'e9}{\revised d\'fb}.", "Loyer dû."),
        (r"{\pntext 1.\tab}Un\cell Deux\cell", "1.\tUn\nDeux"),
        (r"loca\-taire \u-10179?\u-8704? a\\-b \{", "locataire 😀 a\\-b {"),
        (r"Un{\pict\pngblip " + "0f" * 500 + "} deux", "Un deux"),
    ],
    ids=["footnote", "link", "tracked change", "table", "escapes", "picture"],
)
def test_rtf(text_of, body, expected):
    assert text_of("a.rtf", ("{\\rtf1\\ansi " + body + "}").encode()) == expected


@pytest.mark.parametrize(
    "markup, expected",
    [
        ("Le 1<sup>er</sup>\n  <b>mai</b> <i> 2020</i>&nbsp;:", "Le 1er mai 2020\xa0:"),
        ("Un<br>deux<br><br><br>trois<div>quatre</div>", "Un\ndeux\n\ntrois\nquatre"),
        ("<pre>Un\ndeux</pre><table><tr><td>a<td>b</table>", "Un\ndeux\n\na\nb"),
        ('<ol start="4"><li><p>Un<li>Deux</ol>', "4. Un\n\n5. Deux"),
        ("<form><p>Un &lt;script&gt;<!-- x --> deux</form>", "Un <script> deux"),
        (
            '<p>Le bail est résilié.<a href="#_ftn1">[1]</a><div id="ftn1"><p>[1] Art. 9.</div>',
            "Le bail est résilié.",
        ),
        ('<div class="with-sidebar">Le bail.<p hidden>x</div>', "Le bail."),
        ("<p>Site<main><header>Faits</header>Le bail.</main>", "Faits\nLe bail."),
        ("<article>Faits</article><article>Longue analyse</article>", "Faits\nLongue analyse"),
        ("<ul>" + '<li><a href="/">Accueil</a>' * 3 + "</ul><p>Le bail.", "Le bail."),
        ("<html><body><p>Un</p></body></html><p>Deux", "Un\n\nDeux"),
        ("<font>" * 400 + "Un" + "<p>Deux", "Un\n\nDeux"),
    ],
    ids=lambda value: value[:20],
)
def test_html(text_of, markup, expected):
    assert text_of("a.html", markup.encode()) == expected


def test_html_nested_past_the_parser_is_refused_not_cut(cause_of):
    assert "nested" in cause_of("a.html", as_html(TEXT).replace(b"<p>[4]", b"<div>" * 5000))


@pytest.mark.parametrize("doctype", ['[<!ENTITY x SYSTEM "secret.txt">]', 'SYSTEM "secret.dtd"'])
def test_xml_entities_are_never_expanded(cause_of, tmp_path, monkeypatch, doctype):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret.txt").write_text("secret")
    (tmp_path / "secret.dtd").write_text('<!ENTITY x "secret">')
    markup = as_xml("Un @").decode().replace("@", "&x;").replace("?>", f"?><!DOCTYPE a {doctype}>")
    assert "entit" in cause_of("a.xml", markup.encode())


def test_legifrance_gives_its_own_id(read):
    (decision,), _ = read("a.xml", as_xml("Un", "JURITEXT42"))
    assert (decision.id, decision.text) == ("JURITEXT42", "Un")
