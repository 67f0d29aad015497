"""The command, from files to each output, with the shipped French pipeline."""

import csv
import gzip
import json
import shutil
import unicodedata

import pyarrow.parquet
import pytest
import spacy
from spacy.tokens import DocBin, SpanGroup

from ..formats.sample_files import FACTS, SAVERS, TEXT, as_csv, as_jsonl, paragraphs


def test_readable_text_from_standard_input(extract):
    result = extract(input=TEXT.encode())
    assert FACTS[1] in result.stdout and "CONDAMNE" not in result.stdout
    assert result.stderr.startswith("1 done, 0 without facts")


def test_one_decision_gives_the_same_facts_however_it_is_saved(extract, records, tmp_path):
    files = {f"a.{suffix}": save(TEXT) for suffix, save in SAVERS.items()}
    files["crlf.txt"] = TEXT.replace("\n", "\r\n").encode("cp1252")
    files["nfd.txt"] = unicodedata.normalize("NFD", TEXT).encode("utf-16")
    files["excel.csv"] = as_csv([{"text": TEXT, "id": 1}], ";").decode().encode("cp1252")
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    extract(*files, "-o", "out.jsonl")
    found = {}
    for record in records(tmp_path / "out.jsonl"):
        (facts,) = record["facts"]
        assert record["text"][facts["start"] : facts["end"]] == facts["text"]
        assert facts.get("pages") == ([1] if record["source"] == "a.pdf" else None)
        found[record["source"]] = paragraphs(unicodedata.normalize("NFC", facts["text"]))
    assert len(found) == len(files) and found["a.txt"][-3:] == FACTS
    assert found == dict.fromkeys(found, found["a.txt"])


def test_every_output_holds_the_same_facts_as_text(extract, records, tmp_path):
    text = TEXT.replace("850 $", "<script>alert(1)</script>")
    rows = [{"id": "=1+1", "text": text, "court": "TAL"}, {"id": "b", "text": "Bonjour."}]
    (tmp_path / "in.jsonl.gz").write_bytes(gzip.compress(as_jsonl(rows)))
    for suffix in ("jsonl", "CSV", "parquet", "spacy", "html"):
        result = extract("in.jsonl.gz", "-o", f"new/out.{suffix}", "--csv-separator", ",")
        assert result.stderr.startswith("2 done, 1 without facts")
    out = tmp_path / "new"
    assert len(list(out.iterdir())) == 5
    first, second = records(out / "out.jsonl")
    facts = first["facts"][0]["text"]
    assert "<script>" in facts and first["court"] == "TAL" and second["facts"] == []
    assert json.loads(extract("in.jsonl.gz", "-o", "-").stdout.splitlines()[0]) == first
    with (out / "out.CSV").open(encoding="utf-8-sig", newline="") as file:
        assert [(r["id"], r["facts"]) for r in csv.DictReader(file)] == [
            ("'=1+1", facts),
            ("b", ""),
        ]
    assert pyarrow.parquet.read_table(out / "out.parquet")["facts"][0][0]["text"].as_py() == facts
    doc, _ = DocBin().from_disk(out / "out.spacy").get_docs(spacy.blank("xx").vocab)
    assert (doc.text, doc.spans["facts"][0].text, doc.user_data["id"]) == (text, facts, "=1+1")
    assert not any("vectors" in key for key in doc.user_data)
    assert "FACTS" in spacy.displacy.render(doc, "span", options={"spans_key": "facts"})
    page = (out / "out.html").read_text(encoding="utf-8")
    assert "alert(1)" in page and "<script>alert(1)" not in page


def test_no_facts_can_be_unsure_too(extract, monkeypatch):
    nlp = spacy.blank("xx")

    def pipe(texts):
        for doc in map(nlp.make_doc, texts):
            doc.spans["facts"] = SpanGroup(doc, attrs={"confidence": float(doc.text)})
            yield doc

    monkeypatch.setattr(nlp, "pipe", pipe)
    monkeypatch.setattr(spacy, "load", lambda name: nlp)
    rows = as_jsonl({"text": text} for text in ("0.89", "0.9", "0.2"))
    for _ in range(2):
        result = extract("-o", "out.jsonl", "--resume", input=rows)
        assert result.stderr.startswith("3 done, 3 without facts, 2 unsure")


@pytest.mark.parametrize("workers", [1, 2])
def test_english_text_gets_one_plain_hint(extract, small_batches, nlp, tmp_path, workers):
    model = shutil.copytree(nlp.path, tmp_path / "model")
    spacy.blank("fr").add_pipe("factseg_sentencizer").to_disk(model / "factseg_sentencizer")
    text = "The tenant was told of the notice, and he has not paid the rent that is due. " * 40
    result = extract("--model", model, "--workers", workers, input=as_jsonl([{"text": text}] * 6))
    hint, summary = result.stderr.splitlines()
    assert hint.startswith("Note: ") and "en_factseg" in hint and summary.startswith("6 done")


def test_failures_are_named_and_the_rest_is_done(extract, records, tmp_path):
    (tmp_path / "in").mkdir()
    files = {"a.pdf": b"<html>", "b.txt": TEXT.encode(), "c.txt": b" ", "logo.png": b"x"}
    for name, data in files.items():
        (tmp_path / "in" / name).write_bytes(data)
    result = extract("in", "missing.txt", "-o", "in/out.jsonl", status=1)
    for line in ("a.pdf: broken file", "c.txt: empty", "missing.txt: No such", "Skipped: in"):
        assert line in result.stderr
    assert result.stderr.endswith("3 failed, 1 skipped\n")
    assert [record["id"] for record in records(tmp_path / "in/out.jsonl")] == ["b"]


def test_a_decision_that_breaks_the_pipeline_costs_only_itself(extract, monkeypatch):
    nlp = spacy.load("fr_factseg")
    pipe = nlp.pipe
    monkeypatch.setattr(nlp, "pipe", lambda texts: pipe(None if t == "x" else t for t in texts))
    monkeypatch.setattr(spacy, "load", lambda name: nlp)
    result = extract(input=as_jsonl([{"text": TEXT}, {"text": "x"}, {"text": TEXT}]), status=1)
    assert "the pipeline failed on stdin:2" in result.stderr and "2 done" in result.stderr


@pytest.mark.parametrize(
    "options, message",
    [
        (["-o", "out.xlsx"], "must end in one of"),
        (["-o", "out.csv", "--resume"], "--resume needs"),
        (["-o", "out.csv", "--ray", "local"], "folder of shards"),
        (["--gpus", "1"], "needs --ray"),
        (["-o", "out.jsonl", "--model", "fr_missing"], "No pipeline 'fr_missing'"),
        (["-o", "out.csv", "--model", "blank:xx"], 'does not set doc.spans["facts"]'),
        (["-o", "a.txt/out.jsonl"], "Cannot write"),
    ],
)
def test_mistakes_get_a_message_and_leave_no_file(extract, tmp_path, options, message):
    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    assert message in extract("a.txt", *options, status=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


# What the facts must hold near their start and their end, and what comes just after them.
REAL = {
    "67514c046b10f0edcea72f2f": ("Selon l'arrêt", "diagnostiqueur en responsabilité", "font grief"),
    "JURITEXT000048430349": ("Selon le jugement attaqué", "dépôt de garantie", "fait grief"),
    "pourvoi_n_23-81.811_13_12_2023": ("Il résulte de", "a interjeté appel", "Le moyen critique"),
    "pourvoi_n_23-83.107_13_12_2023": ("Il résulte de", "est intervenue", "Le moyen critique"),
}


def test_real_files(extract, records, shared, tmp_path):
    result = extract(shared / "samples", "-o", "out.jsonl")
    assert result.stderr.endswith("0 failed, 1 skipped\n")
    facts = {record["id"]: record["facts"] for record in records(tmp_path / "out.jsonl")}
    for name, (first, last, after) in REAL.items():
        text = facts[name][0]["text"]
        assert first in text[:80] and last in text and after not in text
    assert facts["pourvoi_n_23-81.811_13_12_2023"][0]["pages"] == [1, 2]
    assert facts["pourvoi_n_21-24.923_30_11_2023"] == []
