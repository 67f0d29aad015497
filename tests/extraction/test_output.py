"""Nothing is overwritten, and nothing partial passes for complete."""

import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from spacy_factseg.extraction.extractor import Extractor

from ..formats.sample_files import TEXT


def test_an_output_is_replaced_only_on_request(extract, make_corpus, records, tmp_path):
    out = tmp_path / "out.jsonl"
    out.write_text("precious\n")
    out.chmod(0o600)
    assert "--overwrite" in extract(make_corpus(2), "-o", out, status=1).stderr
    assert "not a record" in extract(make_corpus(2), "-o", out, "--resume", status=1).stderr
    assert "No decision" in extract("missing", "-o", out, "--overwrite", status=1).stderr
    assert out.read_text() == "precious\n"
    extract(make_corpus(2), "-o", out, "--overwrite")
    assert len(records(out)) == 2 and out.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("given", ["corpus.jsonl", ".", "link.jsonl"])
@pytest.mark.parametrize("option", ["--overwrite", "--resume"])
def test_an_input_is_never_replaced(extract, make_corpus, tmp_path, given, option):
    corpus = make_corpus(2)
    before = corpus.read_bytes()
    (tmp_path / "link.jsonl").symlink_to(corpus)
    assert "among the inputs" in extract(given, "-o", corpus, option, status=1).stderr
    assert corpus.read_bytes() == before


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet", "spacy", "html"])
def test_a_full_disk_leaves_no_output(extract, make_corpus, monkeypatch, tmp_path, suffix):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in extract(make_corpus(2), "-o", f"out.{suffix}", status=1).stderr
    kept = ["out.jsonl.partial"] if suffix == "jsonl" else []
    assert [path.name for path in tmp_path.glob("out*")] == kept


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
