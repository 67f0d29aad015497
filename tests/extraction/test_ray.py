"""A real two-node cluster on loopback, in a process of its own: Ray reads its settings once."""

import importlib.util
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_factseg.extraction.ray_session import private_environment

from ..formats.sample_files import TEXT, as_pdf

# Runs at the start of each of Ray's Python processes: stops and notes any other host.
LOOPBACK_ONLY = """
import sys

def guard(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in ("127.0.0.1", "::1", "localhost"):
        with open(__file__ + ".hosts", "a") as log:
            print(arguments[0], file=log)
        raise OSError("not loopback")

sys.addaudithook(guard)
"""
NO_PACKING = """
def refuse_package(event, arguments):
    if event == "open" and "_ray_pkg_" in str(arguments[0]):
        raise SystemExit("Ray is packing a folder to upload it")

sys.addaudithook(refuse_package)
"""


@pytest.mark.skipif(not importlib.util.find_spec("ray"), reason="needs the ray extra")
def test_a_killed_actor_loses_and_repeats_nothing(extract, make_corpus, records, tmp_path):
    (tmp_path / "a.pdf").write_bytes(as_pdf(TEXT))
    inputs = [make_corpus(5000).name, "a.pdf", "missing.txt"]
    (tmp_path / "sitecustomize.py").write_text(LOOPBACK_ONLY)
    script = Path(__file__).with_name("two_nodes.py")
    run = subprocess.run(
        [sys.executable, script, *inputs],
        env=os.environ | private_environment(tmp_path) | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert run.returncode == 0, run.stderr
    assert not [log.read_text() for log in tmp_path.glob("*.hosts")]
    report = json.loads(run.stdout.splitlines()[-1])
    assert report["nodes_with_actors"] == 2 and 0 < report["killed_after"] < 2500
    alone = extract(*inputs, "-o", "alone.jsonl", status=1)
    assert report["summary"] == alone.stderr.splitlines()[-1]
    shards = sorted((tmp_path / "out.jsonl").iterdir())
    assert records(*shards) == records(tmp_path / "alone.jsonl")


@pytest.mark.skipif(not importlib.util.find_spec("ray"), reason="needs the ray extra")
@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
def test_under_uv_run_the_working_folder_is_not_uploaded(make_corpus, records, tmp_path):
    """Ray looks for a parent called as `uv run`. It would upload, then start workers with uv."""
    command = f"{shlex.quote(sys.executable)} -m spacy_factseg extract {make_corpus(2).name}"
    (tmp_path / "run").write_text(f"{command} -o out.jsonl --ray local --workers 1\nexit $?\n")
    (tmp_path / "sitecustomize.py").write_text(LOOPBACK_ONLY + NO_PACKING)
    run = subprocess.run(
        ["uv", "run"],
        executable="/bin/sh",
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert run.returncode == 0, run.stderr
    assert len(records(*(tmp_path / "out.jsonl").iterdir())) == 2
    assert not list(tmp_path.glob("*.hosts"))


def test_without_ray_the_extra_is_named(extract, make_corpus, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "ray", None)
    result = extract(make_corpus(2), "-o", "out.jsonl", "--ray", "local", status=1)
    assert "spacy-factseg[ray]" in result.stderr and not list(tmp_path.glob("out*"))


def test_a_folder_of_other_files_is_never_replaced(extract, make_corpus, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "notes.md").touch()
    result = extract(make_corpus(2), "-o", "out", "--ray", "local", "--overwrite", status=1)
    assert "not a folder of shards" in result.stderr and (tmp_path / "out/notes.md").exists()
