"""--resume gives each decision once, and all from one pipeline."""

import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import spacy

from spacy_factseg.extraction import extractor
from spacy_factseg.extraction.extractor import Extractor

from ..formats.sample_files import TEXT, as_jsonl


@pytest.mark.parametrize("kept_lines, torn", [(0, 9), (2, 0), (2, 100), (4, -1), (5, 0), (6, 0)])
def test_resuming_gives_each_decision_once(
    extract, make_corpus, records, tmp_path, kept_lines, torn
):
    extract(make_corpus(6), "-o", "whole.jsonl")
    lines = [*(tmp_path / "whole.jsonl").read_bytes().splitlines(keepends=True), b""]
    partial = tmp_path / "out.jsonl.partial"
    partial.write_bytes(b"".join(lines[:kept_lines]) + lines[kept_lines][:torn])
    assert "--resume" in extract("corpus.jsonl", "-o", "out.jsonl", status=1).stderr
    assert extract("corpus.jsonl", "-o", "out.jsonl", "--resume").stderr.startswith("6 done")
    out, whole = records(tmp_path / "out.jsonl"), records(tmp_path / "whole.jsonl")
    assert [r["text"] for r in out] == [r["text"] for r in whole] and not partial.exists()


def test_resuming_adds_new_and_mended_files(extract, records, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    (folder / "b.txt").touch()
    (folder / "c.txt").write_text(TEXT, encoding="utf-8")
    extract("in", "-o", "out.jsonl", "--resume", status=1)
    for name in ("a.txt", "b.txt"):
        (folder / name).write_text(TEXT, encoding="utf-8")
    extract("in", "-o", "out.jsonl", "--resume")
    assert [record["id"] for record in records(tmp_path / "out.jsonl")] == ["c", "a", "b"]


def test_resuming_with_other_inputs_changes_nothing(extract, make_corpus, tmp_path):
    extract(make_corpus(3), "-o", "out.jsonl")
    before = (tmp_path / "out.jsonl").read_bytes()
    result = extract("-o", "out.jsonl", "--resume", input=TEXT.encode(), status=1)
    assert "3 of the earlier records" in result.stderr
    assert [path.read_bytes() for path in tmp_path.glob("out*")] == [before]


def test_ctrl_c_can_be_resumed(extract, make_corpus, records, small_batches, monkeypatch, tmp_path):
    run_batch, calls = Extractor.__call__, iter(range(100))

    def interrupted(self, batch):
        if next(calls) == 2:
            raise KeyboardInterrupt
        return run_batch(self, batch)

    monkeypatch.setattr(Extractor, "__call__", interrupted)
    arguments = make_corpus(12), "-o", "out.jsonl", "--workers", 1
    assert "add --resume" in extract(*arguments, status=130).stderr
    extract(*arguments, "--resume")
    assert len(records(tmp_path / "out.jsonl")) == 12


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_kill_9_then_resume(extract, make_corpus, records, tmp_path):
    corpus, partial = make_corpus(3000), tmp_path / "out.jsonl.partial"
    command = [sys.executable, "-m", "spacy_factseg", "extract", "-o", "out.jsonl", "--workers=2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        process.stdin.write(corpus.read_bytes() * 2)  # left open, so the run cannot finish
        while not (partial.exists() and partial.stat().st_size):
            assert process.poll() is None
            time.sleep(0.05)
        second = extract(corpus, "-o", "out.jsonl", "--resume", status=1)
        workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        process.send_signal(signal.SIGKILL)
    assert "Another run" in second.stderr and not (tmp_path / "out.jsonl").exists()
    extract("-o", "out.jsonl", "--resume", "--workers=1", input=corpus.read_bytes() * 2)
    assert [r["id"] for r in records(tmp_path / "out.jsonl")] == [
        r["id"] for r in records(corpus)
    ] * 2
    assert len(workers) == 2
    for status in (Path(f"/proc/{pid}/status") for pid in workers):
        assert not status.exists() or "zombie" in status.read_text()


@pytest.mark.parametrize("kept_lines, torn", [(0, 0), (1, 50), (3, 0), (4, 50)])
def test_a_killed_resume_of_a_finished_output_can_be_repeated(
    extract, records, tmp_path, kept_lines, torn
):
    rows = as_jsonl({"id": n, "text": TEXT} for n in range(6))
    lines = extract("-o", "-", input=rows).stdout_bytes.splitlines(keepends=True)
    out, partial = tmp_path / "out.jsonl", tmp_path / "out.jsonl.partial"
    out.write_bytes(b"".join(lines[:3]))
    partial.write_bytes(b"".join(lines[:kept_lines]) + lines[kept_lines][:torn])
    assert extract("-o", out, "--resume", input=rows).stderr.startswith("6 done")
    assert [record["id"] for record in records(out)] == list("012345") and not partial.exists()


def test_resuming_loses_neither_of_two_different_runs(extract, make_corpus, records, tmp_path):
    out, partial = tmp_path / "out.jsonl", tmp_path / "out.jsonl.partial"
    partial.write_bytes(extract(make_corpus(2), "-o", "-").stdout_bytes)
    out.write_text('{"precious": 1}')
    assert "another run" in extract("corpus.jsonl", "-o", out, "--resume", status=1).stderr
    partial.rename("aside")
    assert "not a record" in extract("corpus.jsonl", "-o", out, "--resume", status=1).stderr
    assert out.read_text() == '{"precious": 1}' and not partial.exists()
    Path("aside").rename(partial)
    extract("corpus.jsonl", "-o", out, "--resume", "--overwrite")
    assert len(records(out)) == 2


@pytest.fixture
def copy_of_the_model(nlp, tmp_path):
    return shutil.copytree(nlp.path, tmp_path / "model")


def retrain(folder):
    """Other weights, under the same name and version."""
    tagger = spacy.load(folder).get_pipe("factseg_tagger")
    next(tagger.model.shims[0]._model.parameters()).data.mul_(1.01)
    tagger.to_disk(folder / "factseg_tagger", exclude=["vocab"])


def test_another_pipeline_is_refused(extract, copy_of_the_model, records, tmp_path):
    rows = [{"id": name, "text": TEXT} for name in "ab"]
    out, options = tmp_path / "out.jsonl", ("-o", "out.jsonl", "--resume", "--model", "model")
    extract("-o", out, input=as_jsonl(rows[:1]))
    (copy_of_the_model / "corrections.jsonl").touch()
    extract(*options, input=as_jsonl(rows))
    (name,) = {record["pipeline"] for record in records(out)}
    before = out.read_bytes()
    retrain(copy_of_the_model)
    assert (
        f"made by {name}, and model is" in extract(*options, input=as_jsonl(rows), status=1).stderr
    )
    assert [path.read_bytes() for path in tmp_path.glob("out*")] == [before]


def test_a_pipeline_replaced_during_a_run_stops_it(
    extract, make_corpus, copy_of_the_model, small_batches, records, monkeypatch, tmp_path
):
    run_batch = Extractor.__call__
    monkeypatch.setattr(extractor, "MAX_NEW_STRINGS", 0)
    monkeypatch.setattr(
        Extractor, "__call__", lambda *call: (run_batch(*call), retrain(copy_of_the_model))[0]
    )
    options = "-o", "out.jsonl", "--model", "model", "--workers", 1
    assert "replaced during the run" in extract(make_corpus(9), *options, status=1).stderr
    assert len({record["pipeline"] for record in records(tmp_path / "out.jsonl.partial")}) == 1


@pytest.mark.parametrize("change, status", [(0, 0), (0.05, 1)])
def test_records_of_version_0_2_are_made_again_to_tell(
    extract, make_corpus, records, tmp_path, change, status
):
    out = tmp_path / "out.jsonl"
    extract(make_corpus(2), "-o", out)
    old = [record | {"pipeline": "the user's", "confidence": "too"} for record in records(out)]
    old[-1]["facts"][0]["score"] -= change
    out.write_bytes(as_jsonl(old))
    result = extract("corpus.jsonl", "-o", out, "--resume", status=status)
    assert ("gives other results" if status else "2 done") in result.stderr
