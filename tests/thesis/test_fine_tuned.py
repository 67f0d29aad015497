"""fr_factseg_trf, on a tiny random CamemBERT."""

import io
import shutil

import numpy as np
import pytest
import spacy
from spacy.util import load_config

from spacy_factseg.corpus.collection import collect
from spacy_factseg.corpus.docbin import read_texts, write_splits
from spacy_factseg.corpus.labelling.stored import read_stored_labels
from spacy_factseg.corpus.splits import Splits
from spacy_factseg.evaluation.offsets import evaluate_facts
from spacy_factseg.labels import ROLE_COLUMNS
from spacy_factseg.models.sentences import sentence_offsets
from spacy_factseg.pipeline.projection import allowed_labels
from spacy_factseg.training.fitting import fit_on
from spacy_factseg.training.loop import train_pipeline
from spacy_factseg.training.packaging import build_wheel
from spacy_factseg.training.teaching import write_student_corpus
from spacy_factseg.training.variants import variant

ENCODER = "components.factseg_embedder.model.parts.encoder"


@pytest.fixture(scope="module")
def texts(root):
    stored = read_stored_labels([root / "assets/labels"])
    return collect([root / "assets/starter"], stored=stored).texts


@pytest.fixture(scope="module")
def model(root, texts, camembert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trf")
    write_splits(folder, Splits(texts, texts[:2]))
    encoder = shutil.copytree(camembert, folder / "encoder")
    config = variant(load_config(root / "configs/trf.cfg"), encoder=str(encoder))
    quick = {"workflow.epochs": 16, "training.batcher.size": 4, "training.eval_frequency": 999}
    quick |= {f"{ENCODER}.layers": 1}
    train_pipeline(config, folder, folder, overrides=quick, log=io.StringIO())
    shutil.rmtree(encoder)
    return folder / "model-last"


def test_it_gives_all_that_the_small_pipeline_does(model, nlp, texts):
    trf = spacy.load(model)
    ours, theirs = (pipeline(texts[0].text) for pipeline in (trf, nlp))
    assert {key: set(group.attrs) for key, group in ours.spans.items()} == {
        key: set(group.attrs) for key, group in theirs.spans.items()
    }
    learned = evaluate_facts(trf, [text.without_headings() for text in texts])
    assert learned["end_within_1"] > 0.8 and learned["role_accuracy"] > 0.8
    assert [len(doc.spans["facts"]) for doc in trf.pipe(["", " ", "Seule."])] == [0, 0, 0]


def test_it_is_packaged_as_fr_factseg_trf(model, tmp_path):
    assert build_wheel(model, tmp_path).name.startswith("fr_factseg_trf-")


@pytest.mark.parametrize("kind", ["parts", "roles"])
def test_the_encoder_learns_sections_and_roles_together(texts, camembert, kind):
    def separation(epochs):
        spacy.util.fix_random_seed(0)
        nlp = spacy.blank("fr")
        nlp.add_pipe("factseg_sentencizer")
        settings = {"name": camembert, "epochs": epochs, "learn_rate": 0.01, "batch_size": 8}
        model = {"@architectures": "spacy_factseg.TunedEmbedder.v1", **settings}
        embedder = nlp.add_pipe("factseg_embedder", config={"model": model})
        nlp.initialize()
        fit_on(nlp, texts[:1], given_sentences=False)
        docs = [nlp(texts[0].text)]
        (rows,), (offsets,) = embedder.predict(docs), sentence_offsets(docs)
        names = [*ROLE_COLUMNS, "HEADER", "ANALYSIS", "RULING"]
        labels = allowed_labels(getattr(texts[0], kind), offsets, names).argmax(axis=1)
        distances, same = np.linalg.norm(rows[:, None] - rows, axis=2), labels[:, None] == labels
        return distances[~same].mean() / distances[same].mean()

    assert separation(29.5) > 1.3 * separation(0)


def test_a_teacher_gives_roles_to_decisions_that_have_only_headings(root, nlp, tmp_path):
    mined = collect([root / "assets/starter"]).texts
    write_splits(tmp_path, Splits(mined[:3], mined[3:4]))
    assert write_student_corpus(nlp, [], tmp_path, tmp_path / "student") == 3
    before, after = (read_texts(f / "train.spacy") for f in (tmp_path, tmp_path / "student"))
    for old, new in zip(before, after, strict=True):
        assert new.parts == old.parts and not old.roles
        assert {"FACTS", "RULING_PRESENT"} <= {role.label for role in new.roles}
