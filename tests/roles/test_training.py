import json
import os
import subprocess
import sys
from io import StringIO

import numpy as np
import pytest
import spacy
from spacy.util import load_config
from typer.testing import CliRunner

from spacy_factseg.cli import app
from spacy_factseg.errors import FactsegError
from spacy_factseg.evaluation.roles import evaluate_roles
from spacy_factseg.models.encoders.graph2vec import subtree_shapes
from spacy_factseg.training.fitting import fit_on
from spacy_factseg.training.loop import train_pipeline
from spacy_factseg.training.variants import overridden

QUICK = {"workflow.epochs": 24, "workflow.learn_rate": 0.03, "training.eval_frequency": 23}
UNSEEN = "The tenant left in May. We find that the notice, though late, was valid and binding."


def embedding(architecture, texts=None, **settings):
    nlp = spacy.blank("en")
    nlp.add_pipe("factseg_sentencizer")
    model = {"@architectures": f"spacy_factseg.{architecture}.v1", **settings}
    nlp.add_pipe("factseg_embedder", config={"model": model})
    nlp.initialize()
    if texts:
        fit_on(nlp, texts)
    return nlp


def vectors(nlp, *texts):
    """Those of the last text, read in one batch with the others."""
    return nlp.get_pipe("factseg_embedder").predict(list(nlp.pipe(texts)))[-1]


def factseg(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.mark.parametrize("name", ["v1", "v2", "v3", "context", "both", "small", "fr"])
def test_each_config_learns_saves_and_reloads(name, root, roles_corpus, bert, parser, tmp_path):
    config = load_config(root / f"configs/roles_{name}.cfg")
    if "parser" in config["workflow"]:
        pytest.importorskip("gensim")
    models = {"encoder": bert, "generic_encoder": bert, "parser": parser}
    small = {f"workflow.{key}": models[key] for key in models if key in config["workflow"]}
    config = overridden(config, small | {"components.factseg_tagger.model.context.width": 24})
    model = train_pipeline(config, roles_corpus, tmp_path, overrides=QUICK, log=StringIO())
    nlp = spacy.load(model)
    reloaded = evaluate_roles(nlp, roles_corpus / "dev.spacy")["roles_macro_f"]
    assert reloaded == pytest.approx(nlp.meta["performance"]["roles_macro_f"])
    assert reloaded > 0.6
    assert [len(doc.spans["roles"]) for doc in nlp.pipe(["", " \n", UNSEEN])] == [0, 0, 2]


def test_the_variants_keep_the_papers_settings(root):
    configs = [load_config(root / f"configs/roles_v{n}.cfg", interpolate=True) for n in (1, 2, 3)]
    v1, v2, v3 = (config["components"]["factseg_embedder"]["model"] for config in configs)
    assert v1["name"] == "nlpaueb/legal-bert-base-uncased"
    assert (v1["batch_size"], v1["learn_rate"]) == (64, 2e-5)
    graph = v2["parts"]["structure"]
    assert (graph["iterations"], graph["width"], graph["epochs"]) == (1, 512, 20)
    assert v2["parts"] == {"domain": v1, "structure": graph}
    generic = v1 | {"name": "sentence-transformers/all-mpnet-base-v1"}
    assert v3["parts"] == v2["parts"] | {"generic": generic}


@pytest.mark.parametrize("neighbours", [False, True])
def test_fine_tuning_separates_the_labels(neighbours, starter, bert):
    labels = np.array([part.label for part in starter[0].roles])

    def separation(epochs):
        spacy.util.fix_random_seed(0)
        settings = {"epochs": epochs, "learn_rate": 0.01, "batch_size": 4, "neighbours": neighbours}
        nlp = embedding("TunedEmbedder", starter[:1], name=bert, **settings)
        rows = vectors(nlp, starter[0].text)
        distances = np.linalg.norm(rows[:, None] - rows, axis=2)
        same = labels[:, None] == labels
        return distances[~same].mean() / distances[same].mean()

    assert separation(40) > 1.5 * separation(0)


def test_only_neighbours_lets_the_next_sentence_change_a_vector(starter, bert):
    def shift(neighbours):
        settings = {"epochs": 0, "neighbours": neighbours, "precision": "float32"}
        nlp = embedding("TunedEmbedder", starter[:1], name=bert, **settings)
        alone = vectors(nlp, UNSEEN)
        batched = vectors(nlp, starter[0].text, "word " * 400, UNSEEN)
        np.testing.assert_allclose(batched, alone, atol=1e-5)
        return abs(alone[0] - vectors(nlp, "The tenant left in May. Appeal allowed.")[0]).max()

    assert shift(False) < 1e-5 < shift(True)


def test_an_unfitted_embedder_says_so(bert):
    with pytest.raises(FactsegError, match="FitEmbedders"):
        embedding("TunedEmbedder", name=bert)(UNSEEN)


def test_subtree_shapes():
    assert subtree_shapes([1, 1, 1], 1) == ["1", "1", "1(2)", "1(2)", "2", "2(1 1)"]
    # The tree is undirected, and its nodes are in no order.
    assert subtree_shapes([1, 2, 3, 3], 2) == subtree_shapes([0, 0, 0, 2], 2)
    assert subtree_shapes([1, 2, 3, 3], 1) != subtree_shapes([0, 0, 0, 0], 1)


def test_graph2vec_is_deterministic_on_unseen_sentences(starter, parser, tmp_path):
    pytest.importorskip("gensim")
    nlp = embedding("Graph2VecEmbedder", starter * 4, parser=parser)
    first = vectors(nlp, UNSEEN)
    assert first.shape == (2, 512) and first.any() and (first[0] != first[1]).any()
    np.testing.assert_array_equal(vectors(nlp, f"{starter[0].text} {UNSEEN}")[-2:], first)
    nlp.to_disk(tmp_path)
    script = (
        "import spacy, sys; nlp = spacy.load(sys.argv[1]);"
        "print(nlp.get_pipe('factseg_embedder').predict([nlp(sys.argv[2])])[0].tolist())"
    )
    command, env = [sys.executable, "-c", script, tmp_path, UNSEEN], {"PYTHONHASHSEED": "7"}
    elsewhere = subprocess.run(command, env=os.environ | env, capture_output=True, check=True)
    assert json.loads(elsewhere.stdout) == first.tolist()


def test_a_missing_parser_gives_the_command():
    with pytest.raises(FactsegError, match="python -m spacy download no_such_parser"):
        embedding("Graph2VecEmbedder", parser="no_such_parser")


def test_concatenation_gives_each_part_its_columns_and_its_gradient():
    hashed = {"@architectures": "spacy_factseg.HashedEmbedder.v1", "rows": 64}
    parts = {"b": hashed | {"width": 4}, "a": hashed | {"width": 2}}
    nlp = embedding("ConcatenatedEmbedder", parts=parts)
    model, docs = nlp.get_pipe("factseg_embedder").model, [nlp(UNSEEN)]
    before = [part.predict(docs)[0] for part in model.layers]
    assert before[0].shape[1] < before[1].shape[1]
    np.testing.assert_array_equal(vectors(nlp, UNSEEN), np.hstack(before))
    _, backprop = model.begin_update(docs)
    backprop([np.hstack([np.zeros_like(before[0]), np.ones_like(before[1])])])
    model.finish_update(spacy.registry.optimizers.get("SGD.v1")(0.1))
    after = [part.predict(docs)[0] for part in model.layers]
    assert (after[0] == before[0]).all() and (after[1] < before[1]).any()


def test_french_labels_survive_training_on_from_the_english_pipeline(
    root, english_folder, tmp_path
):
    (labelled := tmp_path / "mes décisions").mkdir()
    for n, name in enumerate(["Roy", "Côté", "Gagnon", "Morin", "Fortin"]):
        rows = [
            f"M. {name} occupe depuis {2000 + n} le logement {n} de {name} inc.\tFAITS",
            f"Selon l'art. {1970 + n} C.c.Q., {name} doit {n} mois de loyer.\tDROIT",
        ]
        (labelled / f"{n}.tsv").write_text("\n".join(rows), encoding="cp1252")
    assert "Labels: DROIT, FAITS" in factseg("prepare-roles", labelled, "-o", tmp_path).output
    options = [text for pair in QUICK.items() for text in (f"--{pair[0]}", pair[1])]
    config = root / "configs/roles_fr.cfg"
    result = factseg("train", config, tmp_path, "-o", tmp_path, "--base", english_folder, *options)
    assert result.exit_code == 0 and "another language" in result.output, result.output
    text = "M. Caron occupe depuis 2019 le logement. Selon l'art. 1971 C.c.Q., il doit un loyer."
    doc = spacy.load(tmp_path / "model-best")(text)
    assert [span.label_ for span in doc.spans["roles"]] == ["FAITS", "DROIT"]
    assert [span.text for span in doc.spans["facts"]] == [text[:40]]
