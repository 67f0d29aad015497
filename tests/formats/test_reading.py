"""Every format, folders, standard input and encodings."""

import io
import json
import os
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_factseg.errors import FactsegError
from spacy_factseg.formats import read_decisions

from .conftest import reuses_fixtures
from .sample_files import FACTS, SAVERS, TEXT, as_csv, as_jsonl, as_zip, paragraphs

SAVED = {suffix: save(TEXT) for suffix, save in SAVERS.items()}


@pytest.mark.parametrize("suffix", SAVERS)
def test_every_format_gives_the_same_paragraphs(text_of, suffix):
    text = text_of(f"Décision n° 1.{suffix.upper()}", SAVED[suffix])
    assert paragraphs(text) == paragraphs(TEXT)


@pytest.mark.parametrize("suffix", SAVERS)
def test_standard_input_is_recognised_by_content(monkeypatch, suffix):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAVED[suffix])))
    (decision,) = read_decisions("-")
    assert paragraphs(decision.text) == paragraphs(TEXT)
    assert decision.source.startswith("stdin")


@pytest.mark.parametrize("suffix", ["txt", "html", "xml", "json", "jsonl", "csv"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_encodings(text_of, suffix, encoding):
    saved = ("\ufeff" if encoding.endswith("be") else "") + SAVED[suffix].decode()
    assert text_of(f"a.{suffix}", saved.encode(encoding)) == text_of(f"b.{suffix}", SAVED[suffix])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("shift", range(3))
def test_a_long_table_is_read_in_one_encoding(read, encoding, shift):
    rows = [{"text": "x" * shift + "é’" * 50_000}] * 12
    decisions, problems = read("a.jsonl", as_jsonl(rows).decode().encode(encoding))
    assert not problems and [d.text for d in decisions] == [row["text"] for row in rows]


@pytest.mark.parametrize(
    "data",
    [
        "Décision rédigée".encode() + "é".encode("cp1252"),
        "Décision rédigée".encode("mac_roman"),
        "Décision rédigée".encode("cp850"),
        "Décision rédigée".encode("utf-16-le"),
    ],
)
def test_other_encodings_are_refused_not_misread(cause_of, data):
    assert "not text" in cause_of("a.txt", data)


def test_text_files_are_not_altered(text_of):
    text = unicodedata.normalize("NFD", TEXT).replace("\n", "\r\n") + " \r\n"
    assert text_of("a.txt", text.encode()) == text


@reuses_fixtures
@given(
    st.lists(
        st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1).filter(
            str.strip
        ),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from(["jsonl", ",", ";", "\t"]),
)
def test_any_text_survives_a_table(read, texts, layout):
    rows = [{"text": text, "id": f"d{number}"} for number, text in enumerate(texts)]
    saved = ("a.jsonl", as_jsonl(rows)) if layout == "jsonl" else ("a.csv", as_csv(rows, layout))
    decisions, problems = read(*saved)
    assert not problems
    assert [{"text": d.text, "id": d.id} for d in decisions] == rows


@reuses_fixtures
@given(st.sampled_from(sorted(SAVERS)), st.floats(0, 1), st.binary(max_size=8))
def test_damage_gives_a_decision_or_a_problem(read, suffix, where, noise):
    data = SAVED[suffix]
    at = int(where * len(data))
    decisions, problems = read(f"a.{suffix}", data[:at] + noise + data[at + 8 :])
    assert decisions or problems


@pytest.mark.parametrize("suffix", sorted(set(SAVERS) - {"txt", "html"}))
def test_a_file_cut_short_fails(cause_of, suffix):
    assert cause_of(f"a.{suffix}", SAVED[suffix][: len(SAVED[suffix]) // 2])


@pytest.mark.parametrize("suffix", SAVERS)
def test_an_empty_file_fails(cause_of, suffix):
    assert "empty" in cause_of(f"a.{suffix}", b"")


@pytest.mark.parametrize("suffix", ["txt", "html", "xml", "rtf", "docx", "jsonl", "csv", "parquet"])
def test_the_length_limit(monkeypatch, text_of, cause_of, suffix):
    monkeypatch.setattr("spacy_factseg.formats.limits.MAX_CHARACTERS", 1000)
    assert len(text_of(f"a.{suffix}", SAVERS[suffix]("a" * 1000))) == 1000
    assert "too large" in cause_of(f"a.{suffix}", SAVERS[suffix]("a" * 1001))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(10**10)
    with pytest.raises(FactsegError, match="a.txt: too large"):
        list(read_decisions(tmp_path))


@pytest.mark.parametrize("real", ["rtf", "html", "docx", "mhtml", "txt"])
def test_a_doc_file_that_is_really_something_else(text_of, real):
    assert paragraphs(text_of("a.doc", SAVED[real])) == paragraphs(TEXT)


@pytest.mark.parametrize(
    "name, data, advice",
    [
        ("a.7z", b"7z\xbc\xaf" + bytes(100), "save it as"),
        ("a.pages", as_zip({"Index/Document.iwa": b"\0"}), "save it as"),
        ("a.pptx", as_zip({"[Content_Types].xml": b"<a/>", "ppt/a.xml": b"<a/>"}), "save it as"),
        ("winmail.dat", b"\x78\x9f\x3e\x22" + bytes(100), "attachments"),
        ("a.msg", b"\0" * 100, ".eml"),
        ("a.doc", b"\xdb\xa5" + bytes(600), "soffice --headless --convert-to docx"),
        ("a.sam", bytes(3000) + TEXT.encode("cp1252"), "not a format"),
        ("a.json", json.dumps({"corps": "\n".join(FACTS[:1])}).encode(), "--text-field"),
        ("a.xml", f"<a><p>{FACTS[0][:90]}</p><p>{FACTS[1]}</p></a>".encode(), "Texte_Integral"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_may_hold_a_decision_is_never_skipped(tmp_path, name, data, advice):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(FactsegError, match=advice):
        list(read_decisions(tmp_path))


@pytest.mark.parametrize("suffix", SAVERS)
def test_a_file_of_a_folder_needs_no_extension(tmp_path, suffix):
    (tmp_path / "2023 QCTAL 1.2").write_bytes(SAVED[suffix])
    (decision,) = read_decisions(tmp_path)
    assert paragraphs(decision.text) == paragraphs(TEXT)


def test_a_folder(tmp_path):
    decisions = ["a.txt", "b/c.TXT", "b/d/e.txt", "page.html"]
    unrelated = [
        "README.txt",
        "logo.png",
        "notes",
        ".git/x.txt",
        "~$a.docx",
        "page_files/frame.html",
    ]
    for name in reversed(decisions + unrelated):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("Le bail.")
    (tmp_path / "package.json").write_text('{"name": "x"}')
    (tmp_path / "sitemap.xml").write_text("<urlset/>")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    problems = []
    found = read_decisions([tmp_path, tmp_path / "b"], on_problem=problems.append)
    assert [d.source for d in found] == [str(tmp_path / name) for name in decisions]
    assert [problem.skipped for problem in problems] == [True] * 8
    assert len(list(read_decisions([tmp_path, tmp_path / "a.txt"]))) == 4
    assert len(list(read_decisions(tmp_path / "README.txt"))) == 1


def test_without_a_callback_a_failure_raises(tmp_path):
    with pytest.raises(FactsegError, match="missing.txt: No such file"):
        list(read_decisions([tmp_path / "missing.txt"]))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf8(tmp_path):
    (tmp_path / os.fsdecode(b"d\xe9cision.txt")).write_text("Le bail.")
    (decision,) = read_decisions(tmp_path)
    assert (decision.id, decision.text) == ("d\\xe9cision", "Le bail.")


def test_help_and_reading_import_nothing_slow(tmp_path):
    (tmp_path / "a.txt").write_text("Le bail.")
    script = (
        "import sys, spacy_factseg.cli, spacy_factseg.formats as f;"
        "assert not {'spacy', 'torch', 'lxml', 'pyarrow', 'pypdfium2', 'bs4'} & set(sys.modules);"
        "list(f.read_decisions(sys.argv[1]));"
        "assert not {'spacy', 'torch', 'pyarrow'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)


def test_real_files(shared):
    decisions = {d.id: d for d in read_decisions(shared / "samples")}
    assert len(decisions) == 13  # two of the 14 files are one decision
    for decision in decisions.values():
        for furniture in ("Page 1 /", "Pourvoi N°2", "Télécharger", "Exposé du litige\n", "<br"):
            assert furniture not in decision.text
    across_pages = "pièces de procédure ce qui suit.\n\n2. M. [V] [X] a été poursuivi"
    assert across_pages in decisions["pourvoi_n_23-81.811_13_12_2023"].text
    assert decisions["JURITEXT000048430349"].fields["date"] == "2023-11-16"
