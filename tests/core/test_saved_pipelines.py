"""Each zip is a tiny pipeline that a release trained on the starter corpus, with its output."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
import spacy

from spacy_factseg.pipeline import sentence_probabilities

SAVED = sorted(Path(__file__).with_name("saved").glob("*.zip"))


@pytest.fixture(params=SAVED, ids=lambda path: path.stem)
def saved(request, tmp_path):
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path / "saved")
    return tmp_path / "saved"


def test_it_gives_the_same_sentences_and_probabilities(saved, starter_texts):
    doc = spacy.load(saved)(" ".join(starter_texts[0].split()))
    expected = json.loads((saved / "expected.json").read_text())
    np.testing.assert_allclose(sentence_probabilities(doc, "FACTS"), expected, atol=1e-3)


def test_it_is_trained_on_with_its_own_config(saved, factseg, root, tmp_path):
    factseg("mine", root / "assets/starter", "-o", tmp_path)
    options = ("-o", tmp_path, "--base", saved, "workflow.epochs=1")
    result = factseg("train", saved / "config.cfg", tmp_path, *options)
    assert result.exit_code == 0, result.output
    assert "Training on from" in result.output
