"""spaCy's own commands, on every config."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.cli import app as spacy_app
from spacy.training import Example
from spacy.util import load_config
from typer.testing import CliRunner

from spacy_factseg.cli import app as factseg_app

CONFIGS = sorted((Path(__file__).parent.parent / "configs").glob("*.cfg"))
EMBEDDER = "--components.factseg_embedder.model"


def run(app, *arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture(scope="module")
def facts_corpus(root, tmp_path_factory):
    folder, starter = tmp_path_factory.mktemp("facts"), root / "assets/starter"
    run(
        factseg_app,
        "mine",
        starter,
        "-o",
        folder,
        "--split",
        "1/1/13",
        "--labels",
        root / "assets/labels",
    )
    return folder


@pytest.mark.parametrize("config", CONFIGS, ids=lambda path: path.stem)
def test_each_command_works(config, facts_corpus, roles_corpus, bert, parser, tmp_path):
    workflow = load_config(config)["workflow"]
    if "parser" in workflow:
        pytest.importorskip("gensim")
    corpus = roles_corpus if config.stem.startswith("roles") else facts_corpus
    small = {"encoder": bert, "generic_encoder": bert, "parser": parser, "epochs": 1}
    options = [f"--workflow.{key}={value}" for key, value in small.items() if key in workflow]
    options += [f"--paths.{name}={corpus / name}.spacy" for name in ("train", "dev")]
    if "classifier" in config.stem:
        options += [f"{EMBEDDER}.width=8", f"{EMBEDDER}.depth=1"]

    assert "Config is valid" in run(spacy_app, "debug", "config", config)
    run(spacy_app, "init", "fill-config", config, filled := tmp_path / "filled.cfg")
    # A few documents fail its check of the corpus's size, and no other.
    checks = CliRunner().invoke(
        spacy_app, ["debug", "data", str(config), *options], catch_exceptions=False
    )
    assert "Corpus is loadable" in checks.output and "1 error" in checks.output
    run(spacy_app, "train", filled, "-o", tmp_path, "--training.eval_frequency=99", *options)
    model = tmp_path / "model-last"
    assert "SPAN F" in run(spacy_app, "evaluate", model, corpus / "dev.spacy")
    run(spacy_app, "package", model, tmp_path, "--build", "none")

    assert all(word.isupper() for word in json.loads((model / "vocab/strings.json").read_text()))
    assert str(corpus) not in (model / "config.cfg").read_text()
    nlp = spacy.load(next(tmp_path.glob("??_*/*/*/config.cfg")).parent)
    tagger, text = nlp.get_pipe("factseg_tagger"), "Le bail. The lease."
    gold = {"spans": {tagger.spans_key: [(0, 8, "FACTS")]}}
    optimizer, before = nlp.resume_training(), tagger.model.to_bytes()
    examples = [Example.from_dict(nlp.make_doc(text), gold)]
    nlp.update(examples, sgd=optimizer, annotates=["factseg_sentencizer"])
    assert tagger.model.to_bytes() != before


def test_spacy_train_counts_epochs_and_sources_a_base(root, facts_corpus, nlp, tmp_path):
    config = load_config(root / "configs/default.cfg")
    config["components"] = {name: {"source": "fr_factseg"} for name in nlp.pipe_names}
    config.to_disk(tmp_path / "sourced.cfg", interpolate=False)
    options = [f"--paths.{name}={facts_corpus / name}.spacy" for name in ("train", "dev")]
    options += ["--workflow.epochs=8", "--training.batcher.size=1", "--workflow.learn_rate=0.001"]
    output = run(spacy_app, "train", tmp_path / "sourced.cfg", "-o", tmp_path, *options)
    rows = [line.split() for line in output.splitlines() if line.strip()[:1].isdigit()]
    assert rows[-1][1] == "16"  # 2 decisions
    meta = spacy.load(tmp_path / "model-last").meta
    assert meta["performance"]["facts_f"] > 0.8 and meta["license"] == "CC BY-SA 4.0"


def test_a_missing_gpu_is_one_line(root, tmp_path):
    if spacy.prefer_gpu():
        spacy.require_cpu()
        pytest.skip("needs a machine without a GPU")
    result = CliRunner().invoke(
        factseg_app, ["evaluate", "fr_factseg", str(tmp_path), "--gpu-id", "0"]
    )
    assert result.exit_code == 1 and result.stderr.count("\n") == 1 and "CuPy" in result.stderr
