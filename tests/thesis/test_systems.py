import io
import json
import random
import shutil

import numpy as np
import pytest
import spacy
import srsly
import torch
from spacy.util import load_config
from typer.testing import CliRunner

from spacy_factseg.cli import app
from spacy_factseg.corpus.augment import plsda
from spacy_factseg.corpus.docbin import read_texts
from spacy_factseg.evaluation.offsets import evaluate_facts
from spacy_factseg.models.tagger.attention import build_attention
from spacy_factseg.models.tagger.heads import build_softmax_head
from spacy_factseg.models.tagger.network import build_tagger, network_of
from spacy_factseg.models.tagger.recurrent import build_bilstm
from spacy_factseg.pipeline.annotations import get_tags
from spacy_factseg.training.comparison import SYSTEMS
from spacy_factseg.training.loop import train_pipeline
from spacy_factseg.training.schedules import step_decay
from spacy_factseg.training.variants import variant

FACTS = "la locataire déclare avoir payé quitté logement loyer hiver voisin".split()  # noqa: SIM905
REASONS = "selon article 1971 jurisprudence Tribunal estime fardeau preuve juge".split()  # noqa: SIM905
EMBEDDER, CONTEXT = "components.factseg_embedder.model", "components.factseg_tagger.model.context"
QUICK = {"workflow.epochs": 15, "workflow.learn_rate": 0.02, "training.eval_frequency": 30}
QUICK["training.batcher.size"] = 1  # ten decisions would be one step an epoch
SMALL_CLASSIFIER = {
    f"{EMBEDDER}.width": 8,
    f"{EMBEDDER}.depth": 2,
    f"{EMBEDDER}.words.width": 16,
}


def decision(seed, headings=True):
    rng = random.Random(seed)

    def section(title, words):
        lines = [
            f"Puis {' '.join(rng.sample(words, 8))} en droit." for _ in range(rng.randint(2, 6))
        ]
        return "\n".join([title] * headings + lines)

    return f"{section('LES FAITS', FACTS)}\n{section('ANALYSE', REASONS)}\n"


def factseg(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture(scope="module")
def decisions(tmp_path_factory):
    path = tmp_path_factory.mktemp("raw") / "decisions.jsonl"
    rows = [{"id": f"mined-{i}", "text": decision(i)} for i in range(20)]
    rows += [{"id": f"bare-{i}", "text": decision(i, headings=False)} for i in range(26)]
    srsly.write_jsonl(path, [row for row in rows if row["id"][0] == "m" or int(row["id"][5:]) > 19])
    srsly.write_jsonl(path.with_name("with-copies.jsonl"), rows)
    return path


@pytest.fixture(scope="module")
def corpus(decisions, tmp_path_factory):
    factseg(
        "mine", decisions, "-o", folder := tmp_path_factory.mktemp("corpus"), "--split", "2/1/1"
    )
    return folder


@pytest.fixture
def train(root, corpus, tmp_path):
    def run(name, overrides, **switches):
        config = variant(load_config(root / f"configs/{name}.cfg"), **switches)
        return train_pipeline(
            config, corpus, tmp_path / "out", overrides=QUICK | overrides, log=io.StringIO()
        )

    return run


@pytest.fixture
def tiny_plsda(lexical_resources, monkeypatch):
    thesaurus = plsda._thesaurus("omw-fr", lexical_resources)
    monkeypatch.setattr(plsda, "_thesaurus", lambda lexicon, tagger: thesaurus)


def check_learned(nlp, corpus):
    result = evaluate_facts(nlp, list(read_texts(corpus / "test.spacy")))
    assert result["end_within_1"] >= 0.8 and result["facts_r"] > 0.9
    assert set(nlp(decision(99)).spans) == {"facts", "sections", "facts_resumed"}
    assert [len(doc.spans["facts"]) for doc in nlp.pipe(["", " ", "Seule."])] == [0, 0, 0]


@pytest.mark.parametrize(
    "name, overrides",
    [
        ("camembert_gru", {f"{CONTEXT}.width": 16}),
        ("camembert_gru", {f"{CONTEXT}.width": 16, f"{EMBEDDER}.fine_tune": True}),
        (
            "camembert_published",
            {f"{CONTEXT}.width": 16, "components.factseg_segmenter.decoder.gamma": 1.0},
        ),
        ("camembert_lstm", {f"{CONTEXT}.width": 16}),
        ("camembert_attention", {f"{CONTEXT}.width": 16}),
        ("camembert_classifier", SMALL_CLASSIFIER | {f"{EMBEDDER}.words.fine_tune": True}),
    ],
)
def test_transformer_configs_learn_and_reload_without_their_encoder(
    train, corpus, camembert, tmp_path, name, overrides
):
    encoder = shutil.copytree(camembert, tmp_path / "encoder")
    model = train(name, overrides, encoder=str(encoder))
    shutil.rmtree(encoder)
    check_learned(spacy.load(model), corpus)
    assert str(corpus) not in (model / "config.cfg").read_text()


@pytest.mark.parametrize("with_vectors", [False, True])
def test_the_sentence_classifier_reads_each_sentence_alone(train, corpus, tmp_path, with_vectors):
    source = spacy.blank(
        "fr", config={"nlp": {"tokenizer": {"@tokenizers": "spacy_factseg.FrenchTokenizer.v1"}}}
    )
    for i, word in enumerate(FACTS + REASONS):
        source.vocab.set_vector(word, np.eye(24, dtype="float32")[i])
    source.vocab.set_vector("bailleur", source.vocab.get_vector("locataire"))
    source.to_disk(tmp_path / "vectors")
    vectors = {"paths.vectors": str(tmp_path / "vectors")} if with_vectors else {}
    nlp = spacy.load(train("sentence_classifier", SMALL_CLASSIFIER | vectors))
    check_learned(nlp, corpus)

    def last(text):
        return get_tags(nlp(text)).probabilities[-1]

    alone = last("Le locataire.")
    np.testing.assert_allclose(last(f"{decision(0).strip()} Le locataire."), alone, atol=1e-5)
    assert np.allclose(last("Le bailleur."), alone, atol=1e-6) == with_vectors


def test_a_standardised_tagger_ignores_the_scale_of_its_vectors():
    def scores(scale, shift):
        spacy.util.fix_random_seed(0)
        model = build_tagger(build_bilstm(4, dropout=0), build_softmax_head(), standardise=True)
        network_of(model).build(3, ["FACTS", "ANALYSIS"])
        documents = [np.random.randn(n, 3).astype("f") * scale + shift for n in (1, 30, 7)]
        for rows in documents:
            model.begin_update([rows])
        standard = network_of(model).standardiser(torch.from_numpy(np.concatenate(documents)))
        assert (
            standard.mean(0).abs().max() < 1e-3 and standard.std(0, False).sub(1).abs().max() < 1e-3
        )
        return model.predict(documents)[1]

    np.testing.assert_allclose(scores(1, 0), scores(0.02, 3), atol=1e-3)


def test_configs_default_to_the_thesis(root):
    for path in root.glob("configs/camembert_*.cfg"):
        workflow = load_config(path)["workflow"]
        assert (workflow["encoder"], workflow["package"]) == (
            "almanach/camembert-base",
            "factseg_trf",
        )
    rates = list(zip(range(25), step_decay(1e-3, 25, [0.4, 0.52]), strict=False))
    assert [rate for _, rate in rates] == pytest.approx([1e-3] * 10 + [1e-4] * 3 + [1e-5] * 12)


@pytest.mark.parametrize(
    "context",
    [build_bilstm(8), build_attention(8), build_attention(8, reach=2, aligned=False)],
)
def test_states_do_not_depend_on_padding(context):
    context.build(4)
    vectors = torch.randn(2, 9, 4)
    together = context.eval()(vectors, torch.tensor([9, 3]))
    torch.testing.assert_close(together[1, :3], context(vectors[1:, :3], torch.tensor([3]))[0])
    assert together.isfinite().all()


def test_plsda_and_normalisation_touch_the_training_text_only(root, corpus, tiny_plsda):
    config = variant(load_config(root / "configs/default.cfg"), plsda=3, normalise=True)
    config["paths"] |= {split: str(corpus / f"{split}.spacy") for split in ("train", "dev")}
    corpora = spacy.registry.resolve(config.interpolate()["corpora"])
    nlp = spacy.blank("xx")
    train, dev = ([eg.text for eg in corpora[split](nlp)] for split in ("train", "dev"))
    assert len(set(train)) == 30 and not any("\n" in text or "ANALYSE" in text for text in train)
    assert sorted(dev) == sorted(text.text for text in read_texts(corpus / "dev.spacy"))


def test_the_teacher_labels_only_decisions_that_the_corpus_lacks(
    train, corpus, decisions, camembert, tmp_path
):
    teacher = train("camembert_gru", {f"{CONTEXT}.width": 16}, encoder=camembert)
    assert list((corpus / "embeddings").glob("*.sqlite"))
    factseg("teach", teacher, corpus, decisions.with_name("with-copies.jsonl"), "-o", tmp_path)
    taught = list(read_texts(tmp_path / "train.spacy"))[10:]
    assert [text.id for text in taught] == [f"bare-{i}" for i in range(20, 26)]
    facts = [text.text[a:b] for text in taught for label, a, b in text.parts if label == "FACTS"]
    assert facts and not any(word in text.split() for text in facts for word in REASONS)


def test_the_comparison_runs_every_system(root, corpus, decisions, camembert, tiny_plsda, tmp_path):
    (configs := tmp_path / "configs").mkdir()
    for name in {system.config_name for system in SYSTEMS.values()}:
        small = SMALL_CLASSIFIER if name == "sentence_classifier" else {}
        config = load_config(root / f"configs/{name}.cfg", overrides=small)
        config.to_disk(configs / f"{name}.cfg", interpolate=False)
    output = factseg(
        *("compare", configs, corpus, decisions, "-o", tmp_path, "--metrics", tmp_path / "m.json"),
        *("--encoder", camembert, "--base", "none"),
        *("--workflow.epochs", 1, "--training.eval_frequency", 1000),
    )
    rows = json.loads((tmp_path / "m.json").read_text())
    assert list(rows) == list(SYSTEMS) and all(name in output for name in rows)
    assert all(row["decisions"] == 5 and row["epochs"] == 1 for row in rows.values())
    assert rows["camembert_lstm"]["encoder"] == camembert


def test_an_epoch_counts_the_augmented_copies(root, corpus, tiny_plsda):
    def steps(factor):
        config = variant(load_config(root / "configs/camembert_gru.cfg"), plsda=factor)
        config["paths"]["train"] = str(corpus / "train.spacy")
        config["workflow"]["epochs"] = 64
        return spacy.registry.resolve(config.interpolate()["training"])["max_steps"]

    assert steps(3) == 3 * steps(1) > 0
