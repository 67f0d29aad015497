import multiprocessing
import os
import signal
import sys

import pytest
import spacy

from spacy_factseg.extraction import extractor, workers
from spacy_factseg.extraction.extractor import Extractor

from ..formats.sample_files import TEXT, as_jsonl, as_pdf

needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="patches must reach the workers")


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_workers_write_what_one_process_does(extract, make_corpus, small_batches, tmp_path, suffix):
    (tmp_path / "a.pdf").write_bytes(as_pdf(TEXT))
    inputs = make_corpus(60), "missing.txt", "a.pdf"
    one = extract(*inputs, "-o", f"1.{suffix}", "--workers", 1, status=1)
    two = extract(*inputs, "-o", f"2.{suffix}", "--workers", 2, status=1)
    assert one.stderr == two.stderr and "61 done" in two.stderr
    assert (tmp_path / f"1.{suffix}").read_bytes() == (tmp_path / f"2.{suffix}").read_bytes()


def test_spawned_workers_do_too(extract, make_corpus, small_batches, monkeypatch):
    expected = extract(make_corpus(12), "-o", "-", "--workers", 1).stdout
    monkeypatch.setattr(workers, "_START_METHOD", "spawn")
    assert extract(make_corpus(12), "-o", "-", "--workers", 2).stdout == expected


@needs_fork
@pytest.mark.parametrize("count, in_workers", [(3, False), (60, True)])
def test_only_large_inputs_get_workers(
    extract, make_corpus, small_batches, monkeypatch, tmp_path, count, in_workers
):
    run_batch = Extractor.__call__

    def noting(self, batch):
        (tmp_path / f"{os.getpid()}.pid").touch()
        return run_batch(self, batch)

    monkeypatch.setattr(Extractor, "__call__", noting)
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)
    extract(make_corpus(count))
    assert (tmp_path / f"{os.getpid()}.pid").exists() != in_workers


@needs_fork
def test_a_killed_worker_stops_the_run(extract, make_corpus, small_batches, monkeypatch, tmp_path):
    def die(self, batch):
        assert multiprocessing.parent_process()
        os.kill(os.getpid(), signal.SIGKILL)

    monkeypatch.setattr(Extractor, "__call__", die)
    result = extract(make_corpus(12), "-o", "out.jsonl", "--workers", 2, status=1)
    assert "A worker was killed" in result.stderr and not (tmp_path / "out.jsonl").exists()


def test_the_vocabulary_stays_bounded(extract, small_batches, monkeypatch):
    rows = as_jsonl({"text": TEXT + " ".join(f"mot{n}x{k}" for k in range(200))} for n in range(20))
    expected = extract("-o", "-", "--workers", 1, input=rows).stdout
    load, pipelines = spacy.load, []
    monkeypatch.setattr(spacy, "load", lambda name: pipelines.append(load(name)) or pipelines[-1])
    monkeypatch.setattr(extractor, "MAX_NEW_STRINGS", 3000)
    assert extract("-o", "-", "--workers", 1, input=rows).stdout == expected
    fresh = len(load("fr_factseg").vocab.strings)
    assert len(pipelines) > 1 and all(len(p.vocab.strings) < fresh + 5000 for p in pipelines)
