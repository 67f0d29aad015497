"""The steps of roles.py. Each runs in a worker process and leaves its result in a file.

A fitted embedder never changes, so its vectors are computed once and shared by every tagger,
seed and concatenation that uses it.
"""

import math
import pickle
import random
import time
from functools import cache
from io import StringIO
from pathlib import Path

import numpy as np
import spacy
from spacy.util import fix_random_seed, load_model_from_config, registry
from spacy_factseg.corpus.roles import roles_example, write_roles
from thinc.api import Config

from spacy_factseg.corpus.labelled import LabelledText, Part
from spacy_factseg.evaluation.roles import count_confusion
from spacy_factseg.labels import ROLES_KEY
from spacy_factseg.models.tokens import sentence_offsets
from spacy_factseg.pipeline.annotations import SentenceVectors, get_vectors, set_vectors
from spacy_factseg.training.fitting import fit_on
from spacy_factseg.training.loop import overridden, train_pipeline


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


def _pipeline(config: str):
    return load_model_from_config(Config().from_str(config, interpolate=False), auto_fill=True)


def _examples(nlp, texts):
    examples = [roles_example(nlp, text, given_sentences=True) for text in texts]
    nlp.get_pipe("factseg_sentencizer").annotate([eg.predicted for eg in examples])
    return examples


def warm_up(sets, config: str) -> bytes:
    """An embedder that has learnt from the extra documents alone."""
    nlp = _pipeline(config)
    model = nlp.get_pipe("factseg_embedder").model.initialize()
    fit_on(nlp, sets["extra"], extra=True)
    return model.to_bytes()


def embed(sets, config: str, warm: Path | None, train: str, others: list[str]):
    """Fit an embedder on one set, and give its vectors for that set and the others."""
    nlp = _pipeline(config)
    embedder = nlp.get_pipe("factseg_embedder")
    embedder.model.from_bytes(load(warm)) if warm else embedder.model.initialize()
    fit_on(nlp, sets[train])
    docs = {name: [eg.predicted for eg in _examples(nlp, sets[name])] for name in [train, *others]}
    return {name: [get_vectors(d).vectors for d in embedder.pipe(docs[name])] for name in docs}


def tag(sets, config: str, parts: list[Path], train: str, scored: str, seed: int):
    """Train the config's tagger to its last step, and label another set."""
    nlp, vectors = _pipeline(config), [load(part) for part in parts]
    examples = {name: _examples(nlp, sets[name]) for name in (train, scored)}
    for name, group in examples.items():
        docs = [eg.predicted for eg in group]
        for i, (doc, offsets) in enumerate(zip(docs, sentence_offsets(docs), strict=True)):
            rows = np.hstack([part[name][i] for part in vectors])
            set_vectors(doc, SentenceVectors(offsets, rows))

    fix_random_seed(seed)
    nlp.get_pipe("factseg_embedder").model.set_dim("nO", rows.shape[1])
    tagger, training = nlp.get_pipe("factseg_tagger"), examples[train]
    tagger.initialize(lambda: training, nlp=nlp)
    epochs, size = nlp.config["workflow"]["epochs"], nlp.config["training"]["batcher"]["size"]
    stream = [eg for _ in range(epochs) for eg in random.sample(training, len(training))]
    settings = overridden(nlp.config, {"training.max_steps": math.ceil(len(stream) / size)})
    optimizer = registry.resolve({"optimizer": settings.interpolate()["training"]["optimizer"]})[
        "optimizer"
    ]
    for start in range(0, len(stream), size):
        tagger.update(stream[start : start + size], sgd=optimizer)
        optimizer.step_schedules()

    docs = [eg.predicted for eg in examples[scored]]
    tagger.annotate(docs)
    nlp.get_pipe("factseg_roles").annotate(docs)
    labelled = [
        [Part(span.label_, span.start_char, span.end_char) for span in doc.spans[ROLES_KEY]]
        for doc in docs
    ]
    return {"confusion": count_confusion(examples[scored]), "parts": labelled}


def train_small(sets, config: str, folder: Path, train: str, scored: str, extra: Path | str | None):
    """The workflow's own training, scored from raw text. `extra` is a set or a teacher's labels."""
    extras = sets[extra] if isinstance(extra, str) else []
    if isinstance(extra, Path):
        taught = zip(sets["extra"], load(extra)["parts"], strict=True)
        extras = [LabelledText(text.id, text.text, tuple(parts)) for text, parts in taught]
    # No checkpoint is chosen, so the development split is only there for spaCy's log.
    write_roles(folder, {"train": sets[train], "dev": sets[train][:1], "extra": extras})
    train_pipeline(Config().from_str(config, interpolate=False), folder, folder, log=StringIO())
    nlp = spacy.load(folder / "model-last")
    examples = [roles_example(nlp, text, given_sentences=False) for text in sets[scored]]
    for example in examples:
        nlp(example.predicted)
    return {"confusion": count_confusion(examples)}
