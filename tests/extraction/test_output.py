"""Nothing is overwritten, and nothing partial passes for complete."""

import errno
import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_factseg.cli import app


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


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_full_standard_output_is_one_line(unbuffered):
    with Path("/dev/full").open("wb") as full:
        run = subprocess.run(
            [sys.executable, "-m", "spacy_factseg", "--help"],
            stdout=full,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
        )
    assert run.returncode == 1 and re.fullmatch(b"Error: .*No space left on device.\n", run.stderr)


class FillingDisk(io.RawIOBase):
    """As an unbuffered file does, takes what fits of a write, and fails on the next."""

    room = 10

    def writable(self):
        return True

    def write(self, data):
        if not self.room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        taken = min(self.room, len(data))
        self.room -= taken
        return taken


@pytest.mark.parametrize("options", [[], ["-o", "-"]])
def test_facts_are_never_cut_short_in_silence(make_corpus, monkeypatch, capsys, options):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(FillingDisk(), write_through=True))
    with pytest.raises(SystemExit, match="1"):
        app(["extract", str(make_corpus(2)), *options])
    assert capsys.readouterr().err == "Error: standard output: No space left on device.\n"
