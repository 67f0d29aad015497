"""What factseg wrote is no input, unless it is named or corrected."""

import gzip
import json
import shutil
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_factseg.cli import app
from spacy_factseg.formats import read_decisions

from ..formats.sample_files import TEXT, as_csv, as_jsonl, as_parquet, as_zip

# The outputs of extract, mine and evaluate, and the small files of a pipeline.
OLD_OUTPUTS = Path(__file__).with_name("outputs-0.2.0.zip")
ROWS = [{"id": "a", "text": TEXT, "court": "TAL"}, {"id": "b", "text": "Bonjour."}]


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    source = tmp_path_factory.mktemp("source") / "rows.jsonl"
    source.write_bytes(as_jsonl(ROWS))
    folder = tmp_path_factory.mktemp("outputs")
    for suffix in ("jsonl", "csv", "parquet", "spacy", "html", "txt"):
        run("extract", source, "-o", folder / f"out.{suffix}", "--csv-separator", ";")
    return folder


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


def ids(*paths, **options):
    """Raises if any file fails."""
    return [decision.id for decision in read_decisions(paths, **options)]


@pytest.mark.parametrize("text_field", ["text", "contenu"])
def test_outputs_are_skipped_wherever_they_lie(outputs, folder, text_field):
    files = {path.name: path.read_bytes() for path in outputs.iterdir()}
    files["out.jsonl.gz"] = gzip.compress(files["out.jsonl"])
    files["powershell.txt"] = files["out.txt"].decode().replace("\n", "\r\n").encode("utf-16")
    files["saved-by-excel.csv"] = files["out.csv"].decode("utf-8-sig").encode("cp1252")
    for name, data in (files | {"all.zip": as_zip(files), "real.txt": TEXT.encode()}).items():
        (folder / name).write_bytes(data)
    problems = []
    assert ids(folder, text_field=text_field, on_problem=problems.append) == ["real"]
    assert [problem.skipped for problem in problems] == [True] * 2 * len(files)


def test_so_are_those_of_version_0_2(folder):
    shutil.unpack_archive(OLD_OUTPUTS, folder)
    assert ids(OLD_OUTPUTS, folder) == []
    assert ids(folder / "out.jsonl") == ids(folder / "out.parquet") == ["01-qctal", "none"]


def test_naming_an_output_reads_it(outputs, folder):
    assert ids(outputs, outputs / "out.jsonl", outputs / "out.parquet") == ["a", "b"] * 2
    shards = folder / "facts.parquet"
    shards.mkdir()
    shutil.copy(outputs / "out.parquet", shards / "part-00000.parquet")
    assert (ids(shards), ids(folder)) == (["a", "b"], [])


def test_corrections_are_read(outputs, folder, records):
    guess, without_facts = records(outputs / "out.jsonl")
    (facts,) = guess["facts"]
    downloaded = {name: guess[name] for name in ("id", "source", "text", "facts", "sections")}
    rows = [
        guess,
        guess | {"id": "moved", "facts": [facts | {"end": facts["end"] - 5}]},
        guess | {"id": "removed", "facts": []},
        without_facts,
        downloaded | {"id": "confirmed", "facts": [{n: facts[n] for n in facts if n != "score"}]},
        downloaded | {"id": "none", "facts": [], "sections": []},
        downloaded | {"id": "no", "facts": [], "sections": [], "facts_resumed": [], "review": "x"},
    ]
    (folder / "all.jsonl").write_bytes(as_jsonl(rows))
    assert ids(folder) == ["moved", "removed", "confirmed", "none", "no"]


def test_users_files_of_a_like_shape_are_read(folder):
    row = {"id": "a", "source": "CanLII", "text": TEXT, "facts": "Un bail.", "sections": "3"}
    table = dict.fromkeys(["id", "source", "facts", "score", "start", "end", "pages"], "a")
    files = {
        "1.jsonl": as_jsonl([row]),
        "2.json": json.dumps(row).replace(', "facts"', ',\n"facts"').encode(),
        "3.parquet": as_parquet([row]),
        "4.csv": as_csv([table | {"facts_resumed": "", "text": TEXT}]),
        "a.txt": f"== Jugement\n[1] {TEXT}".encode(),
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    assert ids(folder) == ["a"] * 5


def test_an_output_in_the_input_folder_is_resumed_or_replaced(extract, folder, records):
    out = folder / "out.jsonl"
    for count, option in enumerate(("--resume", "--resume", "--overwrite"), 1):
        (folder / f"{count}.txt").write_text(TEXT, encoding="utf-8")
        extract(folder, "-o", out, option)
        assert len(records(out)) == count
    assert "among the inputs" in extract(out, "-o", out, "--overwrite", status=1).stderr
    out.write_bytes(as_jsonl([*records(out), records(out)[0] | {"facts": []}]))
    assert "among the inputs" in extract(folder, "-o", out, "--overwrite", status=1).stderr


def test_standard_output_redirected_into_the_input_folder(folder, monkeypatch):
    (folder / "a.txt").write_text(TEXT, encoding="utf-8")
    with (folder / "facts.txt").open("w") as redirected:
        monkeypatch.setattr(sys, "stdout", redirected)
        assert not app(["extract", str(folder)], standalone_mode=False)


def test_guesses_never_pass_for_labels(root, nlp, folder):
    shutil.copytree(root / "assets/starter", folder, dirs_exist_ok=True)
    shutil.copytree(nlp.path, folder / "model", ignore=shutil.ignore_patterns("__*", "model"))
    run("extract", folder, "-o", folder / "out.jsonl")
    run("evaluate", "fr_factseg", folder, "-o", folder / "figures.json")
    for _ in range(2):
        run("mine", folder, "-o", folder / "corpus")
    report = json.loads((folder / "corpus/report.json").read_bytes())
    assert (report["read"], report["unreadable"]) == (30, [])
    assert list(report["kept"]) == ["labelled by its headings"]
