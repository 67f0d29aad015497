import json

import pytest
from typer.testing import CliRunner

from spacy_factseg.cli import app

from ..formats.sample_files import TEXT, as_jsonl


@pytest.fixture
def extract(tmp_path, monkeypatch):
    """Runs the command in a scratch folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, **options):
        result = CliRunner().invoke(app, ["extract", *map(str, arguments)], **options)
        assert isinstance(result.exception, SystemExit | None), result.exc_info
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def records():
    return lambda *paths: [json.loads(line) for p in paths for line in p.read_bytes().splitlines()]


@pytest.fixture
def make_corpus(tmp_path):
    """Saves a table of decisions. The last two rows are twins, and both must come out."""

    def save(count):
        rows = [{"id": f"d{n}", "text": TEXT.replace("712345", str(n))} for n in range(count - 1)]
        (tmp_path / "corpus.jsonl").write_bytes(as_jsonl([*rows, rows[-1]]))
        return tmp_path / "corpus.jsonl"

    return save


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("spacy_factseg.extraction.batches.BATCH_BYTES", 3000)
