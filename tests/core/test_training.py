import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
import spacy
from spacy.training import Example

from spacy_factseg.pipeline import sentence_probabilities
from spacy_factseg.pipeline.annotations import get_tags


def test_the_tagger_learns_any_labels_from_partial_ones():
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("fr")
    nlp.add_pipe("factseg_sentencizer")
    nlp.add_pipe("factseg_embedder", config={"model": {"rows": 1024, "dropout": 0.0}})
    nlp.add_pipe("factseg_tagger", config={"spans_key": "weather"})
    text = "Il pleut fort. Le soleil brille. Rien à dire."
    # The first sentence is RAIN or SUN in one example, and RAIN or SNOW in the other.
    examples = [
        Example.from_dict(nlp.make_doc(text), {"spans": {"weather": spans}})
        for spans in (
            [(0, 14, "RAIN"), (0, 14, "SUN"), (15, 32, "SUN")],
            [(0, 14, "RAIN"), (0, 14, "SNOW")],
        )
    ]
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.02
    for _ in range(40):
        nlp.update(examples, sgd=optimizer, annotates=["factseg_sentencizer"])
    doc = nlp(text)
    assert sentence_probabilities(doc, "RAIN")[0][2] > 0.9
    assert sentence_probabilities(doc, "SUN")[1][2] > 0.9


def test_only_common_words_are_learned_and_they_outlive_further_training(tmp_path):
    def train(nlp, optimizer, texts):
        spans = {"spans": {"sections": [(0, 2, "A"), (0, 2, "B")]}}
        examples = [Example.from_dict(nlp.make_doc(text), spans) for text in texts]
        nlp.update(examples, sgd=optimizer, annotates=["factseg_sentencizer"])

    def is_known(nlp, word):
        docs = [nlp(f"Le {noun} reste") for noun in (word, "inconnu")]
        ours, strangers = nlp.get_pipe("factseg_embedder").predict(docs)
        return (ours != strangers).any()

    nlp = spacy.blank("fr")
    nlp.add_pipe("factseg_sentencizer")
    nlp.add_pipe("factseg_embedder", config={"model": {"rows": 4096, "min_share": 0.5}})
    nlp.add_pipe("factseg_tagger").add_label("A")
    nlp.get_pipe("factseg_tagger").add_label("B")
    train(nlp, nlp.initialize(), ["Le bail"] * 3 + ["Le tapis tapis tapis"])
    assert is_known(nlp, "bail")
    assert not is_known(nlp, "tapis")

    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    train(nlp, nlp.resume_training(), ["Le loyer"] * 20)
    assert [is_known(nlp, word) for word in ("bail", "loyer", "tapis")] == [True, True, False]


@pytest.mark.parametrize(("origin", "familiar"), [("model-written", False), ("archive", True)])
def test_only_real_decisions_make_a_court_familiar(
    factseg, root, starter_texts, tmp_path, origin, familiar
):
    rows = (json.dumps({"text": text, "origin": origin}) for text in starter_texts[:10])
    (tmp_path / "court.jsonl").write_text("\n".join(rows))
    factseg("mine", tmp_path / "court.jsonl", "-o", tmp_path)
    tracking = "components.factseg_tagger.track_familiarity=true"
    options = ("--base", "none", "workflow.epochs=1", tracking)
    factseg("train", root / "configs/default.cfg", tmp_path, "-o", tmp_path, *options)
    docs = spacy.load(tmp_path / "model-last").pipe(starter_texts[:10])
    assert (max(get_tags(doc).familiarity for doc in docs) > 0.9) == familiar


def test_weights_of_another_width_are_not_trained_on(factseg, root, tmp_path):
    config = (root / "configs/default.cfg").read_text().replace("layout = true\n", "")
    (tmp_path / "plain.cfg").write_text(config)
    factseg("mine", root / "assets/starter", "-o", tmp_path)
    options = ("--base", "fr_factseg", "workflow.epochs=1")
    result = factseg("train", tmp_path / "plain.cfg", tmp_path, "-o", tmp_path, *options)
    assert result.exit_code == 0
    assert "do not fit" in result.output


def test_the_shipped_pipeline_resumes_training_through_spacy(sample):
    nlp = spacy.load("fr_factseg")
    end = len(sample.text)
    example = Example.from_dict(
        nlp.make_doc(sample.text), {"spans": {"sections": [(0, end, "ANNEX")]}}
    )
    optimizer = nlp.resume_training()
    for _ in range(30):
        nlp.update([example], sgd=optimizer, annotates=["factseg_sentencizer"])
    doc = nlp(sample.text)
    assert [span.label_ for span in doc.spans["sections"]] == ["ANNEX"]


def test_the_workflow_builds_a_wheel_that_has_learned_the_court(root, odd_court, tmp_path):
    project = tmp_path / "my project"
    for folder in ("configs", "assets/labels", "pipelines/fr_factseg/fr_factseg"):
        shutil.copytree(root / folder, project / folder)
    corpus = odd_court(tmp_path / "mes décisions", 40)
    for name in ("project.yml", "assets/headings.yml"):
        shutil.copy(root / name, project / name)
    command = [
        sys.executable,
        "-m",
        "spacy",
        "project",
        "run",
        "all",
        ".",
        "--vars.corpus",
        corpus,
        "--vars.overrides",
        "system.seed=1 workflow.epochs=40",
    ]
    offline = os.environ | {"PIP_NO_INDEX": "1"}
    run = subprocess.run(command, cwd=project, env=offline, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Training from the base" in run.stdout
    metrics = json.loads((project / "metrics/default.json").read_text())
    assert metrics["base"]["end_within_1"] <= 0.25 and metrics["end_within_1"] >= 0.75
    assert metrics["trained_on"] == 0

    (wheel,) = (project / "packages").glob("fr_factseg-*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    (model,) = (tmp_path / "site/fr_factseg").glob("fr_factseg-*")
    nlp = spacy.load(model)
    row = json.loads((corpus / "0.jsonl").read_text())
    doc = nlp(row["text"])
    assert "[2]" not in doc.spans["facts"][0].text
    (metadata,) = (tmp_path / "site").glob("*.dist-info/METADATA")
    assert "License: CC BY-SA 4.0" in metadata.read_text("utf-8")
    assert all(word.isupper() for word in json.loads((model / "vocab/strings.json").read_text()))
    assert str(tmp_path) not in (model / "config.cfg").read_text()
    assert "seed = 1" in (model / "config.cfg").read_text()


def test_evaluate_says_what_the_base_was_trained_on(factseg, root, tmp_path):
    factseg("mine", root / "assets/starter", "-o", tmp_path)
    output = factseg(
        "evaluate", "fr_factseg", tmp_path / "test.spacy", "--base", "fr_factseg"
    ).output
    assert "The base was trained on 4 of these 4 decisions" in output
    assert "trained on" not in factseg("evaluate", "fr_factseg", root / "assets/quebec/dev").output


def test_training_from_scratch(factseg, root, sample, tmp_path):
    assert "starter corpus" in factseg("mine", root / "assets/starter", "-o", tmp_path).output
    options = (
        "--base",
        "none",
        "workflow.epochs=30",
        "--components.factseg_embedder.model.rows",
        4096,
    )
    result = factseg("train", root / "configs/default.cfg", tmp_path, "-o", tmp_path, *options)
    assert "Training from scratch" in result.output
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.meta["performance"]["facts_f"] > 0.7
    assert "roles" not in nlp(sample.text).spans  # headings alone taught none
