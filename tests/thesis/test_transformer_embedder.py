import gc
import pickle
import shutil
import tempfile

import numpy as np
import pytest
import spacy
import torch
from thinc.api import Adam
from transformers import AutoModel, AutoTokenizer

from spacy_factseg.errors import FactsegError
from spacy_factseg.models.encoders.pretrained import Encoder
from spacy_factseg.models.encoders.transformer import build_transformer_embedder

SENTENCES = ["Le locateur réclame le loyer.", "Elle conteste.", "Le Tribunal résilie le bail."]
LONG = "le loyer " * 200 + "est dû"


@pytest.fixture(scope="module")
def split():
    nlp = spacy.blank("xx")
    nlp.add_pipe("sentencizer")
    return lambda *texts: list(nlp.pipe(texts))


@pytest.fixture
def embedder(camembert):
    def build(name=camembert, precision="float32", **settings):
        return build_transformer_embedder(name, precision=precision, **settings).initialize()

    return build


@pytest.fixture
def reads(monkeypatch):
    """The number of windows in each call to the encoder."""
    counts, read = [], Encoder.read

    def counted(self, windows, *args):
        counts.append(len(windows))
        return read(self, windows, *args)

    monkeypatch.setattr(Encoder, "read", counted)
    return counts


@pytest.mark.parametrize("pooling", ["mean", "first"])
def test_vectors_are_those_of_each_sentence_alone(camembert, embedder, split, pooling):
    tokenizer, model = (auto.from_pretrained(camembert) for auto in (AutoTokenizer, AutoModel))
    with torch.no_grad():
        states = [
            model(**tokenizer(s, return_tensors="pt")).last_hidden_state[0] for s in SENTENCES
        ]
    expected = np.stack([rows.mean(0) if pooling == "mean" else rows[0] for rows in states])

    docs = split(" ".join(SENTENCES), "", SENTENCES[1].replace(" ", "\r\n"))
    whole, empty, wrapped = embedder(pooling=pooling).predict(docs)
    np.testing.assert_allclose(whole, expected, atol=1e-5)
    np.testing.assert_allclose(wrapped, expected[1:2], atol=1e-5)
    assert empty.shape == (0, 32)


def test_blank_documents(embedder, split):
    model = embedder()
    assert model.predict([]) == []
    assert model.predict(split(""))[0].shape == (0, 32)
    assert np.isfinite(model.predict(split(" \n "))[0]).all()


@pytest.mark.parametrize("truncate", [False, True])
def test_the_end_of_a_long_sentence_counts_unless_truncated(embedder, split, truncate):
    one, other = embedder(truncate=truncate).predict(split(LONG, LONG + " au Tribunal"))
    assert np.allclose(one, other, atol=1e-6) == truncate


def test_only_the_lowest_layers_are_read(camembert, embedder, split):
    pieces = AutoTokenizer.from_pretrained(camembert)(SENTENCES[0], return_tensors="pt")
    states = AutoModel.from_pretrained(camembert)(**pieces, output_hidden_states=True).hidden_states
    (vector,) = embedder(layers=1).predict(split(SENTENCES[0]))[0]
    matches = [np.allclose(vector, layer[0].mean(dim=0).detach(), atol=1e-5) for layer in states]
    assert matches == [False, True, False]


def test_bfloat16_is_close_to_float32(embedder, split):
    exact, quick = (embedder(precision=p).predict(split(LONG))[0] for p in ("float32", "bfloat16"))
    assert quick.dtype == np.float32
    assert 0 < np.abs(exact - quick).max() < 0.05


def test_the_cache_is_keyed_by_model_and_text(embedder, split, reads, tmp_path):
    cache = str(tmp_path / "cache")
    first = embedder(cache=cache).begin_update(split(*SENTENCES[:2]))[0]
    again = embedder(cache=cache).begin_update(split(*SENTENCES))[0]
    assert reads == [2, 1]
    np.testing.assert_array_equal(first, again[:2])
    for other in ({"pooling": "first"}, {"max_pieces": 50}, {"precision": "bfloat16"}):
        embedder(cache=cache, **other).predict(split(*SENTENCES))
    assert reads[2:] == [3, 3, 3]
    for path in (tmp_path / "cache").iterdir():
        assert path.stat().st_mode & 0o077 == 0
        assert b"locateur" not in path.read_bytes()


def test_new_weights_under_the_same_name_miss_the_cache(camembert, embedder, split, tmp_path):
    folder = shutil.copytree(camembert, tmp_path / "model")
    before = embedder(str(folder), cache=str(tmp_path)).predict(split(SENTENCES[0]))
    AutoModel.from_config(AutoModel.from_pretrained(camembert).config).save_pretrained(folder)
    after = embedder(str(folder), cache=str(tmp_path)).predict(split(SENTENCES[0]))
    assert not np.allclose(before, after)


def test_a_reloaded_encoder_finds_its_cache(camembert, embedder, split, reads, tmp_path):
    folder = shutil.copytree(camembert, tmp_path / "model")
    tokenizer = AutoTokenizer.from_pretrained(folder)
    tokenizer("Sentence-Transformers saves these.", truncation=True, max_length=8, padding=True)
    tokenizer.save_pretrained(folder)
    model = embedder(str(folder), cache=str(tmp_path))
    model.predict(split(LONG))
    embedder(cache=str(tmp_path)).from_bytes(model.to_bytes()).predict(split(LONG))
    assert len(reads) == 1 and reads[0] > 1


def test_the_default_cache_is_temporary(embedder, split, reads, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    model = embedder()
    for _ in range(2):
        model.begin_update(split(*SENTENCES))
    assert reads == [3] and list(tmp_path.rglob("*.sqlite"))
    del model
    gc.collect()
    assert not list(tmp_path.rglob("*.sqlite"))


def test_a_saved_embedder_needs_no_source_and_writes_no_cache(camembert, embedder, split, tmp_path):
    folder = shutil.copytree(camembert, tmp_path / "model")
    model, docs = embedder(str(folder)), split(" ".join(SENTENCES), LONG)
    saved = model.to_bytes()
    shutil.rmtree(folder)
    for _ in range(2):
        loaded = build_transformer_embedder(
            str(folder), precision="float32", cache=str(tmp_path / "cache")
        ).from_bytes(saved)
        saved = loaded.to_bytes()
    assert loaded.get_dim("nO") == 32
    for copy in (loaded, pickle.loads(pickle.dumps(loaded))):
        for ours, theirs in zip(copy.predict(docs), model.predict(docs), strict=True):
            np.testing.assert_allclose(ours, theirs, atol=1e-6)
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(
    "settings, learns",
    [
        ({}, False),
        ({"fine_tune": True, "learn_rate": 0.0}, False),
        ({"fine_tune": True, "learn_rate": 0.01}, True),
        (
            {"fine_tune": True, "learn_rate": 0.01, "frozen_layers": 1, "precision": "bfloat16"},
            True,
        ),
    ],
)
def test_fine_tuning_goes_at_its_own_rate(embedder, split, settings, learns):
    model, docs, optimizer = embedder(**settings), split(" ".join(SENTENCES), ""), Adam(0.5)
    target = np.resize(np.float32([1, -1]), 32)

    def error():
        return ((model.predict(docs)[0] - target) ** 2).mean()

    before = error()
    for _ in range(10):
        vectors, backprop = model.begin_update(docs)
        backprop([rows - target for rows in vectors])
        model.finish_update(optimizer)
    assert error() < before / 2 if learns else error() == before


def test_fine_tuning_on_much_text_keeps_no_hidden_states(embedder, split):
    model, docs, sizes = embedder(fine_tune=True), split(" ".join([LONG] * 20)), []

    def keep(tensor):
        sizes.append(tensor.numel())
        return tensor

    with torch.autograd.graph.saved_tensors_hooks(keep, lambda tensor: tensor):
        model.begin_update(docs)
    assert 0 < max(sizes) < 1024 * 32  # the states of one batch


def test_bad_settings_are_named(tmp_path):
    with pytest.raises(FactsegError, match="pooling is mean or first"):
        build_transformer_embedder(pooling="max")
    with pytest.raises(FactsegError, match="Cannot load the encoder"):
        build_transformer_embedder(str(tmp_path)).initialize()
