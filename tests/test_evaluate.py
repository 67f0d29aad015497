import json
import sys

import numpy as np
import pytest
import spacy
from spacy.language import Language
from spacy.tokens import DocBin, Span
from typer.testing import CliRunner

from spacy_factseg.cli import app
from spacy_factseg.labels import SECTIONS
from spacy_factseg.models.sentences import sentence_offsets
from spacy_factseg.pipeline.annotations import SentenceTags, set_tags

FACT = "Le locateur déclare avoir réclamé le loyer numéro {} sans succès.\n"
REASON = "Le Tribunal estime que le motif numéro {} est bien fondé.\n"


@Language.component("keyword_tagger")
def keyword_tagger(doc):
    """Facts are the sentences with 'déclare'; under a visible heading, only those above it."""
    (offsets,), text = sentence_offsets([doc]), doc.text
    limit = text.find("ANALYSE") % (len(text) + 1)
    is_fact = [a < limit and ("déclare" in text[a:b] or "FAITS" in text[a:b]) for a, b in offsets]
    rows = np.eye(len(SECTIONS), dtype=np.float32)[[2 if fact else 3 for fact in is_fact]]
    set_tags(doc, SentenceTags(offsets, SECTIONS, rows))
    return doc


def decision(seed, facts=10, lookalikes=0):
    numbers = iter(range(100 * seed, 100 * seed + 100))
    account, reasons = [FACT] * facts, [FACT] * lookalikes + [REASON] * 10
    lines = ["LES FAITS\n", *account, "ANALYSE\n", *reasons]
    return "".join(line.format(f"{next(numbers)} de la série {seed}") for line in lines)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    nlp = spacy.blank("xx")
    nlp.add_pipe("sentencizer", config={"punct_chars": [".", "\n"]})
    nlp.add_pipe("keyword_tagger")
    nlp.add_pipe("factseg_segmenter")
    nlp.to_disk(folder := tmp_path_factory.mktemp("model"))
    return folder


@pytest.fixture
def corpus(tmp_path):
    (folder := tmp_path / "my decisions").mkdir()
    for seed, (name, lookalikes) in enumerate({"right": 0, "late": 2, "lost": 6}.items(), 1):
        (folder / f"{name}.txt").write_text(decision(seed, lookalikes=lookalikes), encoding="utf-8")
    return folder


def run(*arguments):
    return CliRunner().invoke(app, ["evaluate", *map(str, arguments)])


def figures(*arguments):
    result = run(*arguments, "-o", "-")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def filled(row):
    return {column: count for column, count in row.items() if count}


def test_figures_offsets_and_worst_decisions(model, corpus):
    result = figures(model, corpus)
    assert result["decisions"] == 3
    assert result["end_exact"] == pytest.approx(1 / 3)
    assert (result["facts_p"], result["facts_r"]) == (pytest.approx(30 / 38), 1)
    assert result["facts_acc"] == pytest.approx(60 / 68)
    assert filled(result["offsets"]["pipeline"]) == {"0": 1, "2": 1, ">4": 1}
    assert [(row["id"][:4], row["end_offset"]) for row in result["worst"]] == [
        ("lost", 6),
        ("late", 2),
    ]


def test_the_purity_rule_as_written_overshoots_a_perfect_tagger(model, corpus):
    offsets = figures(model, corpus / "right.txt")["offsets"]
    assert {name: filled(row) for name, row in offsets.items()} == {
        "pipeline": {"0": 1},
        "0.6": {"-3": 1},
        "0.8": {"-1": 1},
        "1": {"1": 1},
        "1.2": {"3": 1},
        "1.4": {">4": 1},
    }


def test_headings_are_shown_only_on_request(model, corpus):
    assert figures(model, corpus, "--keep-headings")["end_exact"] == 1


def test_a_docbin_loses_its_headings_too(model, tmp_path):
    doc = spacy.blank("xx")(decision(1, lookalikes=2))
    cut = next(token.i for token in doc if token.text == "ANALYSE")
    doc.spans["sections"] = [Span(doc, 0, cut, "FACTS"), Span(doc, cut, len(doc), "ANALYSIS")]
    DocBin(docs=[doc]).to_disk(tmp_path / "mine.spacy")
    assert figures(model, tmp_path / "mine.spacy")["worst"][0]["end_offset"] == 2


def test_tables_file_and_plot(model, corpus, tmp_path):
    pytest.importorskip("matplotlib")
    result = run(model, corpus, "-o", tmp_path / "a/m.json", "--plot", tmp_path / "b/m.png")
    assert "precision is 0.789" in result.stdout
    assert json.loads((tmp_path / "a/m.json").read_text())["decisions"] == 3
    assert (tmp_path / "b/m.png").read_bytes().startswith(b"\x89PNG")


def test_it_opens_in_plain_words_and_keeps_the_table_for_an_option(model, corpus):
    first, second, *rest = run(model, corpus).stdout.splitlines()
    assert "in 33% of 3 decisions" in first and "analysis in 67%" in second
    assert not any("gamma" in line for line in rest)
    assert "gamma 1.4" in run(model, corpus, "--offsets").stdout


def test_leaks_are_measured_against_roles(model, tmp_path):
    roles = ["FACTS", "RULING_PRESENT", "RATIO", "FACTS"]
    lines = [form.format(n) for n, form in enumerate([FACT, FACT, REASON, REASON])]
    ends = np.cumsum([0, *map(len, lines)]).tolist()
    row = {
        "text": "".join(lines),
        "facts": [0, ends[1]],
        "roles": list(zip(roles, ends, ends[1:], strict=False)),
    }
    (tmp_path / "row.jsonl").write_text(json.dumps(row))
    result = figures(model, tmp_path / "row.jsonl")
    assert [result[key] for key in ("outcome_leak", "reasoning_share", "events_kept")] == [
        1,
        0.5,
        0.5,
    ]


def test_a_missing_extra_is_named(model, corpus, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "spacy_factseg.evaluation.plots", raising=False)
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert "spacy-factseg[plots]" in run(model, corpus, "--plot", tmp_path / "m.png").stderr


def test_bad_input_is_named(model, corpus, tmp_path):
    (tmp_path / "broken.spacy").write_text("no")
    (corpus / "rows.json").write_text("[]")
    DocBin(docs=[spacy.blank("xx")("Rien.")]).to_disk(tmp_path / "bare.spacy")
    for arguments, message in [
        ((model, tmp_path / "absent.spacy"), "does not exist"),
        ((model, tmp_path / "broken.spacy"), "not a DocBin"),
        ((model, tmp_path / "bare.spacy"), "No Doc in"),
        ((model, corpus, "-o", corpus / "rows.json"), "is in the corpus"),
        ((model, corpus, "--plot", "plot.doc"), "--plot takes"),
        (("blank:xx", corpus), "no factseg_segmenter"),
    ]:
        result = run(*arguments)
        assert result.exit_code == 1 and message in result.stderr
