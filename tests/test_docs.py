"""Runs the manual's Python blocks, and the `factseg` commands of its bash blocks, page by page."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_factseg.cli import app

ROOT = Path(__file__).parent.parent
PAGES = [
    *(ROOT / folder / "README.md" for folder in (".", "assets", "benchmarks")),
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("pipelines/*/README.md")),
]
BLOCK = re.compile(r"(?ms)^```(python|bash)\n(.*?)^```")


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=name)
def test_snippets_run(page, tmp_path, monkeypatch):
    for folder in ("assets", "configs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            exec(compile(code, str(page), "exec"), namespace)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            if line.startswith("factseg "):
                result = CliRunner().invoke(app, shlex.split(line, comments=True)[1:])
                assert result.exit_code == 0, f"{line}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
