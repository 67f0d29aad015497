"""Each zip is a tiny pipeline that a release trained on the starter corpus, with its files."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_factseg import sentence_probabilities

SAVED = sorted(Path(__file__).with_name("saved").glob("*.zip"))


@pytest.fixture(params=SAVED, ids=lambda path: path.stem)
def saved(request, tmp_path):
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path / "saved")
    return tmp_path / "saved"


def test_it_gives_the_same_spans_and_scores(saved, starter_texts):
    docs = list(spacy.load(saved).pipe(starter_texts))
    expected = json.loads((saved / "expected.json").read_text())
    assert expected["spans"] == [
        {key: [[s.label_, s.start_char, s.end_char] for s in doc.spans[key]] for key in doc.spans}
        for doc in docs
    ]
    for doc, scores in zip(docs, expected["scores"], strict=True):
        assert doc.spans["facts"].attrs["scores"] == pytest.approx(scores, abs=0.01)


def test_its_docs_keep_their_probabilities(saved):
    (doc,) = DocBin().from_disk(saved / "output.spacy").get_docs(Vocab())
    expected = json.loads((saved / "expected.json").read_text())["probabilities"]
    np.testing.assert_allclose(sentence_probabilities(doc, "FACTS"), expected)


@pytest.mark.parametrize("from_base", [True, False])
def test_its_config_and_corpus_still_train(saved, factseg, tmp_path, from_base):
    options = ("-o", tmp_path, "--base", saved if from_base else "none", "workflow.epochs=1")
    result = factseg("train", saved / "config.cfg", saved / "corpus", *options)
    assert result.exit_code == 0, result.output
    assert ("Training from the base" in result.output) == from_base
    assert "Tribunal" not in (tmp_path / "model-last/vocab/strings.json").read_text()
