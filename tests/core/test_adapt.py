import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
import spacy


def rows_in(folder):
    return [json.loads(path.read_text()) for path in sorted(folder.iterdir())]


def roles(nlp, texts):
    return {
        (number, span.start_char, span.label_)
        for number, doc in enumerate(nlp.pipe(texts))
        for span in doc.spans["roles"]
    }


@pytest.fixture(scope="module")
def adapted(factseg, odd_court, tmp_path_factory):
    """A base that holds more than ours does, adapted in place beside the user's own files."""
    folder = tmp_path_factory.mktemp("adapt")
    court, model = odd_court(folder / "court", 10), folder / "model"
    settings = {"components.factseg_sentencizer.abbreviations": ["Rép."]}
    base = spacy.load("fr_factseg", config=settings)
    base.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Tribunal"}])
    base.to_disk(model)
    (model / "corrections.jsonl").write_text("mine")
    (model / "vocab/notes.txt").write_text("mine too")
    result = factseg("adapt", court, "--model", model, "-o", model, "--overwrite")
    assert result.exit_code == 0, result.output
    return court, model, result.output


def test_it_learns_from_corrections_and_says_that_they_are_few(adapted):
    court, model, output = adapted
    docs = spacy.load(model).pipe(row["text"] for row in rows_in(court))
    assert sum("[2]" not in doc.spans["facts"][0].text for doc in docs) >= 9
    assert "too few to judge" in output and "no better" not in output
    assert "reproduces 10 of your 10" in output or "reproduces 9 of your 10" in output


def test_it_keeps_the_roles_that_nobody_corrected(adapted, nlp, starter_texts):
    before, after = (roles(pipeline, starter_texts) for pipeline in (nlp, spacy.load(adapted[1])))
    assert len(before & after) / len(before) > 0.9


def test_it_keeps_all_that_the_base_and_its_folder_held(adapted):
    model = adapted[1]
    nlp = spacy.load(model)
    doc = nlp("Voir Rép. Dalloz, dit le Tribunal.")
    assert [span.text for span in doc.ents] == ["Tribunal"]
    assert len(list(doc.sents)) == 1
    assert nlp.config["components"]["factseg_segmenter"]["follow_headings"]
    assert (model / "corrections.jsonl").read_text() == "mine"
    assert (model / "vocab/notes.txt").read_text() == "mine too"
    assert not list(model.glob(".*"))


def test_a_model_is_replaced_only_on_request(factseg, adapted):
    court, model, _ = adapted
    again = factseg("adapt", court, "-o", model)
    assert again.exit_code == 1 and "--overwrite" in again.output
    elsewhere = factseg("adapt", court, "-o", court, "--overwrite")
    assert elsewhere.exit_code == 1 and "is not a model" in elsewhere.output
    assert (court / "0.jsonl").exists()


def test_it_learns_corrected_roles(factseg, nlp, starter_texts, tmp_path):
    texts = starter_texts[:8]
    with (tmp_path / "corrections.jsonl").open("w") as stream:
        for doc in nlp.pipe(texts):
            facts = [[span.start_char, span.end_char] for span in doc.spans["facts"]]
            corrected = [
                {
                    "start": s.start_char,
                    "end": s.end_char,
                    "label": s.label_.replace("RATIO", "PRECEDENT"),
                }
                for s in doc.spans["roles"]
            ]
            print(json.dumps({"text": doc.text, "facts": facts, "roles": corrected}), file=stream)
    factseg("adapt", tmp_path / "corrections.jsonl", "-o", tmp_path / "model")
    counts = [
        sum(label == "RATIO" for *_, label in roles(pipeline, texts))
        for pipeline in (nlp, spacy.load(tmp_path / "model"))
    ]
    assert counts[1] < counts[0] / 3


def test_it_measures_on_held_back_decisions_when_there_are_enough(factseg, odd_court, tmp_path):
    output = factseg("adapt", odd_court(tmp_path / "court", 25), "-o", tmp_path / "model").output
    (line,) = (line for line in output.splitlines() if line.startswith("End within one"))
    before, after = map(float, line.split()[-2:])
    assert after > before
    assert "Worse than before" in output or "No figure measured got worse" in output


def test_it_refuses_too_few_decisions(factseg, sample, tmp_path):
    (tmp_path / "one.txt").write_text(sample.headed(), "utf-8")
    result = factseg("adapt", tmp_path / "one.txt", "-o", tmp_path / "model")
    assert result.exit_code == 1
    assert "at least 8" in result.output


def test_sigterm_leaves_no_decision_behind(root, tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    corpus = shutil.copytree(root / "assets/starter", tmp_path / "court")
    command = [sys.executable, "-m", "spacy_factseg", "adapt", corpus, "-o", tmp_path / "model"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(temporary)}) as process:
        while process.poll() is None and not list(temporary.glob("*/corpus/train.spacy")):
            time.sleep(0.05)
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert not list(temporary.rglob("*.spacy"))
