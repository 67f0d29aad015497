"""Every embedder and head trains on a GPU, and the saved pipeline agrees with itself on a CPU."""

from io import StringIO

import numpy as np
import pytest
import spacy
from spacy.util import load_config
from thinc.util import has_cupy_gpu

from spacy_factseg.corpus.collection import collect
from spacy_factseg.corpus.docbin import write_splits
from spacy_factseg.corpus.splits import split
from spacy_factseg.pipeline.annotations import get_tags
from spacy_factseg.training.loop import train_pipeline
from spacy_factseg.training.variants import overridden

pytestmark = pytest.mark.skipif(not has_cupy_gpu, reason="needs a GPU and CuPy")
TRANSFORMER = "components.factseg_embedder.model"


@pytest.fixture
def gpu():
    spacy.require_gpu()
    yield
    spacy.require_cpu()


@pytest.mark.parametrize(
    "name, settings",
    [
        ("default", {}),
        ("camembert_gru", {}),
        ("camembert_gru", {f"{TRANSFORMER}.fine_tune": True}),
        ("camembert_lstm", {}),
        ("camembert_attention", {}),
        ("camembert_classifier", {}),
        ("sentence_classifier", {}),
        ("roles_small", {}),
        ("roles_context", {}),
        ("roles_v3", {}),
    ],
)
def test_training_on_a_gpu(name, settings, gpu, root, roles_corpus, bert, parser, tmp_path):
    corpus, text = roles_corpus, (root / "assets/starter/01-qctal.txt").read_text(encoding="utf-8")
    if not name.startswith("roles"):
        write_splits(corpus := tmp_path, split(collect([root / "assets/starter"]).texts, (2, 1, 7)))
    config = load_config(root / f"configs/{name}.cfg")
    models = {"encoder": bert, "generic_encoder": bert, "parser": parser, "epochs": 2}
    small = {f"workflow.{key}": models[key] for key in models if key in config["workflow"]}
    config = overridden(config, small | settings)
    model = train_pipeline(config, corpus, tmp_path, use_gpu=0, log=StringIO())

    nlp = spacy.load(model)
    assert nlp.get_pipe("factseg_tagger").model.shims[0].device.type == "cuda"
    on_gpu, empty = nlp.pipe([text, ""])
    assert not empty.spans["facts"]
    spacy.require_cpu()
    on_cpu = get_tags(spacy.load(model)(text)).probabilities
    np.testing.assert_allclose(get_tags(on_gpu).probabilities, on_cpu, atol=0.05)
