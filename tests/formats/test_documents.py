"""What is particular to DOCX, RTF, HTML, Markdown and XML."""

import re

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from .conftest import reuses_fixtures
from .sample_files import (
    FACTS,
    SAVERS,
    TEXT,
    as_docx,
    as_html,
    as_xml,
    as_zip,
    paragraphs,
    repacked,
)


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
        (r"\binfsxn15 Un{\pict\pngblip " + "0f" * 500 + "} deux", "Un deux"),
        (r"Un{\pict\bin4 }{\v} deux", "Un deux"),
        (r"Un \v a{\b b}\v0 deux {\v c\plain trois}", "Un deux trois"),
        (r"{\listtext 1.\tab}{\deleted a\par}{\listtext 1.\tab}Un", "1.\tUn"),
        (r"\mac d\'8ef {\pc d\'82f} \ansicpg1250 \'e8", "déf déf č"),
        (r"{\fonttbl{\f1\fcharset77 T;}}{\f1 \'8e}\'e9\uc2\u233\'c3\'a9!", "ééé!"),
        (r"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Un}}{\shprslt Un}}", "Un"),
        (r"Un\par}Deux\par", "Un\nDeux"),
    ],
    ids=lambda value: value[:20],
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


def docx_of(body, members=None):
    """A DOCX with this body, and with python-docx's styles."""

    def change(name, data):
        if name == "word/document.xml":
            return re.sub(rb"(?s)(?<=<w:body>).*(?=</w:body>)", body.encode(), data)
        if name == "word/_rels/document.xml.rels" and members:
            link = f'<Relationship Id="x" Type="a/aFChunk" Target="/{next(iter(members))}"/></'
            return data.replace(b"</", link.encode())
        hidden = b'<w:style w:styleId="Note"><w:rPr><w:vanish/></w:rPr></w:style></w:styles>'
        return data.replace(b"</w:styles>", hidden)

    return repacked(repacked(as_docx(""), change), members or {})


def numbered(text, mark=""):
    properties = f'<w:pPr><w:pStyle w:val="ListNumber"/><w:rPr>{mark}</w:rPr></w:pPr>'
    return f"<w:p>{properties}<w:r><w:t>{text}</w:t></w:r></w:p>"


@pytest.mark.parametrize(
    "middle, expected",
    [
        (numbered("", "<w:del/>"), "2. Deux"),
        (numbered("", "<w:moveFrom/>"), "2. Deux"),
        (numbered("Et ", "<w:del/>"), "2. Et Deux"),
        (
            f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{numbered('x')}</w:tc></w:tr></w:tbl>",
            "2. Deux",
        ),
        ('<w:p><w:r><w:rPr><w:rStyle w:val="Note"/></w:rPr><w:t>x</w:t></w:r></w:p>', "2. Deux"),
    ],
    ids=["deleted", "moved", "merged", "deleted row", "hidden by a style"],
)
def test_what_word_does_not_show_takes_no_number(text_of, middle, expected):
    text = text_of("a.docx", docx_of(numbered("Un") + middle + numbered("Deux")))
    assert paragraphs(text) == ["1. Un", expected]


@pytest.mark.parametrize("suffix", ["html", "mhtml", "rtf", "docx", "txt"])
def test_a_docx_that_embeds_another_document(text_of, suffix):
    body = numbered("Un") + '<w:altChunk r:id="x"/>' + numbered("Deux")
    text = text_of("a.docx", docx_of(body, {f"word/chunk.{suffix}": SAVERS[suffix](TEXT)}))
    assert paragraphs(text) == ["1. Un", *paragraphs(TEXT), "2. Deux"]


def test_a_docx_without_what_it_embeds_fails(cause_of):
    assert "missing" in cause_of("a.docx", docx_of(numbered("Un") + '<w:altChunk r:id="x"/>'))


def test_strict_ooxml(text_of):
    def strict(name, data):
        old = rb"schemas.openxmlformats.org/(wordprocessingml|officeDocument)/2006"
        return re.sub(old, rb"purl.oclc.org/ooxml/\1", data)

    assert text_of("a.docx", repacked(docx_of(numbered("Un")), strict)) == "1. Un"


@reuses_fixtures
@given(
    st.text(st.characters(max_codepoint=0x7FFF, categories="LNPS"), min_size=1),
    st.sampled_from(["rtf", "docx", "html", "mhtml", "xml"]),
)
def test_any_word_survives_a_document(text_of, word, suffix):
    assert text_of(f"a.{suffix}", SAVERS[suffix](word)) == word


def test_markdown(text_of):
    source = (
        "---\ntitle: a\n---\n## LES FAITS\n\n7. M. <PERSONNE1> **loue**[^1]\n\n9) [un](http://a) "
        "logement\\.\n\n    [3]: décalé\n\n| a | b |\n|---|---|\n| c | d |\n\n[^1]: Pièce P-1.\n"
    )
    expected = ["LES FAITS", "7. M. <PERSONNE1> loue", "9) un logement.", "[3]: décalé", *"abcd"]
    assert paragraphs(text_of("a.md", source.encode())) == expected


@pytest.mark.parametrize(
    "holder", ["<table><tr><td>{}</table>", "<ul><li>{}</ul>", "<div>{}</div>"]
)
def test_links_inside_the_decision_are_kept(text_of, holder):
    def links(text):
        return holder.format(f'<a href="/">{text}</a> ' * 3)

    page = f"{links('Accueil')}<p>{FACTS[0]}</p>{links('Roy')}<p>{FACTS[1]}</p>{links('Aide')}"
    assert paragraphs(text_of("a.html", page.encode())) == [FACTS[0], "Roy Roy Roy", FACTS[1]]


def test_a_decision_in_a_saved_frame(read, text_of, cause_of, tmp_path):
    page = '<h1>Cour fédérale</h1><iframe src="./d%C3%A9c_files/a.html"></iframe>'.encode()
    assert "frame" in cause_of("déc.html", page)
    (tmp_path / "déc_files").mkdir()
    (tmp_path / "déc_files/a.html").write_bytes(as_html(TEXT))
    (zipped,), _ = read("a.zip", as_zip({"x/déc.html": page, "x/déc_files/a.html": as_html(TEXT)}))
    assert paragraphs(text_of("déc.html", page)) == paragraphs(zipped.text) == paragraphs(TEXT)


@pytest.mark.parametrize("address", ["b.html", "a_files/../b.html", "a_files/..%2Fb.html", "{}"])
def test_a_frame_leads_to_no_other_file(cause_of, tmp_path, address):
    (tmp_path / "a_files").mkdir()
    (tmp_path / "b.html").write_bytes(as_html(TEXT))
    page = f'<iframe src="{address.format(tmp_path / "b.html")}"></iframe>'
    assert "frame" in cause_of("a.html", page.encode())


@pytest.mark.parametrize("stray", ["", "</p>"])
def test_the_administrative_courts_xml(read, stray):
    (decision,), _ = read(
        "a.xml",
        "<Document><Identification>ORTA_1.xml</Identification><Numero_Dossier>24</Numero_Dossier>"
        f"<Decision><Texte_Integral>{stray}<p>Vu.</p><p>Rejet.</p></Texte_Integral></Decision>"
        "</Document>".encode(),
    )
    assert (decision.id, decision.text) == ("ORTA_1", "Vu.\n\nRejet.")
    assert decision.fields == {"number": "24"}
