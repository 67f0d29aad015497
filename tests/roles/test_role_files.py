import json
import lzma
import tarfile
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_factseg.cli import app
from spacy_factseg.corpus.collection import collect_roles
from spacy_factseg.corpus.labelled import roles_of
from spacy_factseg.corpus.labelling.role_files import read_role_files
from spacy_factseg.corpus.reader import build_corpus, to_example
from spacy_factseg.corpus.splits import without_overlap
from spacy_factseg.errors import FactsegError
from spacy_factseg.labels import ENGLISH_ROLES

AILA = "He paid Rs\tFacts\n240 a year\tFacts\n\nAppeal dismissed\tRuling by Present Court\n"
TEXT = "IN THE HIGH COURT\n\nHe left.\n We allow the appeal."


def task(*ranges, **fields):
    result = [{"value": {"start": a, "end": b, "labels": [label]}} for a, b, label in ranges]
    return {"data": {"text": TEXT}, "annotations": [{"result": result}], **fields}


BUILD = task((27, 49, "RPC"), (0, 17, "PREAMBLE"), (17, 27, "FAC"))


def sentences(labelled):
    return [(labelled.text[start:end], label) for label, start, end in labelled.roles]


def prepare(*arguments):
    return CliRunner().invoke(app, ["prepare-roles", *map(str, arguments)])


@pytest.mark.parametrize("name", ["d1.txt", "d1.TSV"])
@pytest.mark.parametrize("encoding, line_end", [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_aila_becomes_running_text(name, encoding, line_end, tmp_path):
    (tmp_path / name).write_bytes(AILA.replace("\n", line_end).encode(encoding))
    [read] = collect_roles(tmp_path)
    assert (read.id, read.text) == ("d1", "He paid Rs. 240 a year. Appeal dismissed.")
    assert [part.label for part in read.roles] == ["FACTS", "FACTS", "RULING_PRESENT"]


@pytest.mark.parametrize("name", ["d1.txt", "d1.tsv"])
def test_an_archive_is_read_like_its_folder(name, tmp_path):
    (file := tmp_path / name).write_text(AILA)
    with tarfile.open(tmp_path / "all.tar.xz", "w:xz") as archive:
        archive.add(file, f"train/{name}")
    assert collect_roles(tmp_path / "all.tar.xz") == collect_roles(file)


words = st.text("abé.;« ", min_size=1).map(lambda text: f"x{text}y.")


@given(st.lists(st.tuples(words, st.sampled_from(["FAITS", "Règle de droit"])), min_size=1))
def test_any_sentences_and_labels_come_back(rows):
    with tempfile.TemporaryDirectory() as folder:
        lines = "".join(f"{sentence}\t{label}\n" for sentence, label in rows)
        Path(folder, "a.tsv").write_text(lines, encoding="utf-8")
        assert sentences(*collect_roles(Path(folder))) == rows


def test_a_spreadsheets_header_and_quotes_are_not_text(tmp_path):
    rows = 'Sentence\tLabel\n"He said ""no"", twice."\tA\n"No." he said.\tB\nUnsure.\t\n'
    (tmp_path / "a.tsv").write_text(rows)
    [read] = collect_roles(tmp_path)
    assert sentences(read) == [('He said "no", twice.', "A"), ('"No." he said.', "B")]
    assert read.text.endswith("Unsure.")


def test_build_keeps_its_text_and_either_label_set(tmp_path):
    path = tmp_path / "build.json.xz"
    path.write_bytes(lzma.compress(json.dumps([BUILD, BUILD, task()]).encode()))
    [seven], [thirteen] = collect_roles(path), collect_roles(path, keep_labels=True)
    assert seven.text == TEXT
    assert sentences(seven) == [("He left.", "FACTS"), ("We allow the appeal.", "RULING_PRESENT")]
    assert roles_of([thirteen]) == ["FAC", "PREAMBLE", "RPC"]


def test_json_lines_hold_tasks_too(tmp_path):
    (tmp_path / "a.jsonl").write_text(f"{json.dumps(BUILD)}\n" * 2)
    assert [len(text.roles) for text in read_role_files(tmp_path)] == [3, 3]


def test_own_labels_that_resemble_public_ones_are_kept(tmp_path):
    (tmp_path / "a.txt").write_text("One.\tFACTS\nTwo.\tANALYSIS\nThree.\tISSUE\n")
    assert roles_of(collect_roles(tmp_path)) == ["ANALYSIS", "FACTS", "ISSUE"]


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.txt", "One.\tA\nTwo. B\n", "a.txt: line 2 has no tab"),
        ("a.txt", "One.\t\n", "no labelled sentence"),
        ("a.json", json.dumps([task((0, 99, "A"))]), "item 1 has a label outside its text"),
        ("a.json", json.dumps([task((0, 9, "A"), (5, 12, "B"))]), "overlap"),
        ("a.json", json.dumps([{"data": "text"}]), "not a Label Studio task"),
        ("a.json", "[{", "not valid JSON"),
    ],
)
def test_bad_files_are_named(name, content, message, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(FactsegError, match=message):
        collect_roles(tmp_path / name)


def test_given_sentences_outlast_the_splitter(tmp_path):
    (tmp_path / "a.txt").write_text("He paid Rs.\tA\n240.\tA\nHeading\tB\nHe left. So did I.\tB\n")
    [read] = collect_roles(tmp_path)
    nlp = spacy.blank("en")
    nlp.add_pipe("factseg_sentencizer")
    doc = nlp(to_example(nlp, read, given_sentences=True).predicted)
    assert [span.text.strip() for span in doc.sents] == [text for text, _ in sentences(read)]


def test_a_judgment_with_another_header_and_no_end_overlaps(starter):
    copy = replace(starter[0], text="IN THE SUPREME COURT\n" + starter[0].text[:600].upper())
    quoting = replace(starter[1], text=starter[1].text + starter[0].text[:120])
    assert without_overlap([copy, quoting, starter[2]], starter[:1]) == [quoting, starter[2]]


def test_prepare_keeps_test_documents_out_of_training(root, tmp_path):
    corpus = root / "assets/roles"
    test = corpus / "01-tenancy.tsv"
    result = prepare(corpus, "--test", test, "--extra", f"{test},{test}", "-o", tmp_path)
    assert "Left out 3 documents" in result.output and "starter corpus" in result.output
    assert "6 train, 1 dev, 1 test, 0 extra" in result.output
    assert "01-tenancy" not in {text.id for text in collect_roles(tmp_path / "train.spacy")}


def test_a_teacher_labels_raw_judgments_for_training(root, english_folder, tmp_path):
    (raw := tmp_path / "raw.txt").write_text("The suit was filed in 1990. Appeal dismissed.")
    teaching = ["--unlabelled", raw, "--teacher", english_folder]
    assert "1 extra" in prepare(root / "assets/roles", "-o", tmp_path, *teaching).output
    examples = build_corpus(tmp_path / "train.spacy", extra=1)(spacy.blank("en"))
    [taught] = [eg.reference for eg in examples if eg.reference.user_data["id"] == "raw"]
    assert [span.label_ for span in taught.spans["roles"]] == ["FACTS", "RULING_PRESENT"]


def test_two_documents_are_too_few(tmp_path):
    (tmp_path / "a.txt").write_text(AILA)
    (tmp_path / "b.txt").write_text("Something else.\tFacts")
    assert "Too few" in prepare(tmp_path, "-o", tmp_path / "out").output


def test_the_public_sets_have_their_published_sizes(shared):
    aila = collect_roles(shared / "roles/aila2021-train.tar.xz")
    counts = Counter(part.label for text in aila for part in text.roles)
    assert (len(aila), counts.total(), counts["FACTS"]) == (60, 11285, 2622)
    assert set(counts) == set(ENGLISH_ROLES)
    build = list(read_role_files(shared / "roles/build-train.json.xz"))
    assert (len(build), len(roles_of(build))) == (247, 13)
