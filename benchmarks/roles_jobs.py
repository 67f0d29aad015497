"""The steps of roles.py. Each runs in a worker process and leaves its result in a file.

A fitted embedder never changes, so its vectors are computed once and shared by every tagger,
seed and concatenation that uses it.
"""

import pickle
import tempfile
import time
from dataclasses import replace
from functools import cache
from io import StringIO
from pathlib import Path

import numpy as np
import spacy
from spacy.util import fix_random_seed, load_model_from_config, registry
from thinc.api import Config, Model

from spacy_factseg.corpus.docbin import read_texts, write_splits, write_texts
from spacy_factseg.corpus.labelled import LabelledText
from spacy_factseg.corpus.reader import to_example
from spacy_factseg.corpus.splits import Splits
from spacy_factseg.evaluation.roles import count_confusion
from spacy_factseg.labels import ROLES_KEY
from spacy_factseg.models.tokens import doc_text
from spacy_factseg.pipeline.projection import span_parts
from spacy_factseg.training.fitting import fit_on
from spacy_factseg.training.loop import train_pipeline


def save(path: Path, value: object) -> None:
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(pickle.dumps(value))
    unfinished.rename(path)


def load(path: Path):
    return pickle.loads(path.read_bytes())


@cache
def _sets(work: Path) -> dict[str, list[LabelledText]]:
    return load(work / "sets.pickle")


def run(job, result: Path, gpu_id: int, *arguments) -> None:
    started = time.perf_counter()
    spacy.require_gpu(gpu_id) if gpu_id >= 0 else spacy.require_cpu()
    fix_random_seed(0)
    save(result, job(_sets(result.parent), *arguments))
    print(f"{time.strftime('%X')} {result.stem}: {time.perf_counter() - started:.0f} s", flush=True)


def _parsed(config: str) -> Config:
    return Config().from_str(config, interpolate=False)


def warm_up(sets, config: str) -> bytes:
    """An embedder that has learnt from the extra documents alone."""
    nlp = load_model_from_config(_parsed(config), auto_fill=True)
    model = nlp.get_pipe("factseg_embedder").model.initialize()
    fit_on(nlp, sets["extra"], extra=True)
    return model.to_bytes()


def embed(sets, config: str, warm: Path | None, train: str, others: list[str]):
    """Fit an embedder on one set, and give its vectors for each text of that set and the others."""
    nlp = load_model_from_config(_parsed(config), auto_fill=True)
    model = nlp.get_pipe("factseg_embedder").model
    model.from_bytes(load(warm)) if warm else model.initialize()
    fit_on(nlp, sets[train])
    # Training reads a DocBin, whose tokens can move the edge of a sentence.
    with tempfile.TemporaryDirectory() as scratch:
        write_texts(stored := Path(scratch, "train.spacy"), sets[train])
        texts = [*read_texts(stored), *(text for name in others for text in sets[name])]
    docs = [to_example(nlp, text, given_sentences=True).predicted for text in texts]
    vectors = (model.ops.to_numpy(rows) for rows in model.predict(docs))
    return dict(zip((text.text for text in texts), vectors, strict=True))


@registry.architectures("benchmarks.StoredVectors.v1")
def stored_vectors(files: list[str]) -> Model:
    """An embedder that looks up what `embed` computed."""
    parts = [load(Path(file)) for file in files]

    def forward(model, docs, is_train):
        rows = [np.hstack([part[text] for part in parts]) for text in map(doc_text, docs)]
        return rows, lambda gradients: []

    width = sum(next(iter(part.values())).shape[1] for part in parts)
    return Model("stored_vectors", forward, dims={"nO": width})


def _trained(config: Config, folder: Path, train, extra, scored, given_sentences: bool):
    """No checkpoint is chosen, so the development split is only there for spaCy's log."""
    write_splits(folder, Splits(train, train[:1], extra=extra))
    train_pipeline(config, folder, folder, log=StringIO())
    nlp = spacy.load(folder / "model-last")
    examples = [to_example(nlp, text, given_sentences=given_sentences) for text in scored]
    labelled = [span_parts(doc, ROLES_KEY) for doc in nlp.pipe(eg.predicted for eg in examples)]
    return {"confusion": count_confusion(examples), "parts": labelled}


def tag(sets, config: str, folder: Path, parts: list[Path], train: str, scored: str):
    """Train the config's tagger over stored vectors, and label another set."""
    settings = _parsed(config)
    stored = {"@architectures": "benchmarks.StoredVectors.v1", "files": list(map(str, parts))}
    settings["components"]["factseg_embedder"]["model"] = stored
    settings["initialize"]["after_init"] = None
    settings["corpora"]["dev"]["given_sentences"] = True
    return _trained(settings, folder, sets[train], (), sets[scored], given_sentences=True)


def train_small(sets, config: str, folder: Path, train: str, scored: str, extra: Path | str | None):
    """Scored from raw text. `extra` is a set or a teacher's labels."""
    extras = sets[extra] if isinstance(extra, str) else []
    if isinstance(extra, Path):
        taught = zip(sets["extra"], load(extra)["parts"], strict=True)
        extras = [replace(text, roles=tuple(parts)) for text, parts in taught]
    return _trained(_parsed(config), folder, sets[train], extras, sets[scored], False)
