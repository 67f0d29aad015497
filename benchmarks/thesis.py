"""Trains and scores the thesis's systems, scaled down, and writes results/thesis.json.

    python benchmarks/thesis.py [SYSTEM ...] [--no-training] [--work DIR]

Each named row is run again, and the others are kept. README.md says what was scaled down.
It needs the `plots` extra, and for the PLSDA rows the pipeline fr_core_news_sm.
"""

import argparse
import importlib.util
import json
import math
import time
from functools import partial
from pathlib import Path

import numpy as np
import spacy
import wn

from spacy_factseg.corpus.collection import DUPLICATE, collect
from spacy_factseg.corpus.docbin import read_texts, write_splits
from spacy_factseg.corpus.labelled import LabelledText
from spacy_factseg.corpus.labelling.given import given_parts
from spacy_factseg.corpus.splits import Splits, split
from spacy_factseg.decoding.sections import best_path, purity
from spacy_factseg.evaluation import offsets
from spacy_factseg.evaluation.facts import summarise
from spacy_factseg.evaluation.plots import plot_offsets
from spacy_factseg.formats import read_decisions
from spacy_factseg.training import comparison as systems
from spacy_factseg.training.comparison import DEFAULT, STUDENT, SYSTEMS, TEACHER
from spacy_factseg.training.loop import train_pipeline

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "benchmarks/results/thesis.json"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FRENCH_SETS = ("appeal", "first-instance", "cassation", "human-zoned")
TRAINING, DEVELOPMENT, UNLABELLED, LONGEST = 240, 80, 160, 1600  # decisions; words
TEST_STRIDE = 3
FINE_TUNED = "camembert_gru_finetuned"
# The student's config and corpus, without what the teacher labelled.
CONTROL = "student_without_teacher"
EMBEDDER = "components.factseg_embedder.model"

# Lou (2021), on 660 decisions of the Régie du logement: sentence F1 (Tables 5 and 10), and the
# decisions cut within one sentence at gamma 1 and 1.4 (Tables 6-8 and 11-13).
THESIS = {
    "sentence_classifier": (0.7668, 39, 40),
    "sentence_classifier_plsda2": (0.7686, 32, 33),
    "sentence_classifier_plsda3": (0.7668, 32, 42),
    "camembert_lstm": (0.9879, 446, 507),
    "camembert_attention": (0.8966, 446, 496),
    "camembert_gru": (0.9900, 454, 517),
    "camembert_gru_plsda2": (0.9682, 445, 503),
    "camembert_gru_plsda3": (0.9683, 453, 513),
}


def scaled_down(name):
    """The config overrides of a row. The development split is scored at the start and the end."""
    system = SYSTEMS[name]
    if system.config_name == "default":
        return {}
    epochs = math.ceil(8 / system.plsda)  # about as many updates with PLSDA as without
    if system.config_name == "sentence_classifier":
        batch = 2
        sizes = {f"{EMBEDDER}.width": 32, f"{EMBEDDER}.depth": 1, f"{EMBEDDER}.words.width": 64}
        sizes |= {"workflow.learn_rate": 0.003}
    else:
        batch = 1
        sizes = {f"{EMBEDDER}.max_pieces": 64, f"{EMBEDDER}.truncate": True}
    if name == FINE_TUNED:
        epochs = 1
        sizes |= {f"{EMBEDDER}.frozen_layers": 10, f"{EMBEDDER}.learn_rate": 5e-5}
    steps = epochs * system.plsda * TRAINING // batch
    schedule = {"training.batcher.size": batch, "training.eval_frequency": steps}
    return sizes | schedule | {"workflow.epochs": epochs}


def is_short(item):
    return len(item.text.split()) <= LONGEST


def prepare(shared, work):
    if (work / "unlabelled.jsonl").exists():
        return
    collection = collect([shared / "corpus/fr"])
    train, dev, _ = ([t for t in part if is_short(t)] for part in split(collection.texts)[:3])
    write_splits(work / "corpus", Splits(train[:TRAINING], dev[:DEVELOPMENT], []))
    unmined = {row["id"] for row in collection.left_out if row["reason"] != DUPLICATE}
    pool = [d for d in read_decisions(shared / "corpus/fr") if d.id in unmined and is_short(d)]
    rows = [json.dumps({"id": d.id, "text": d.text}) for d in pool]
    (work / "unlabelled.jsonl").write_text("\n".join(rows[:: max(len(rows) // UNLABELLED, 1)]))


def train(comparison, name):
    if name == CONTROL:
        train_pipeline(comparison.config(STUDENT), comparison.corpus, comparison.output / name)
    elif name != DEFAULT:
        comparison.overrides = scaled_down(name)
        comparison.train(name)


def load(comparison, name):
    """The last checkpoint of a transformer, reading through the cache that all rows share."""
    if name == DEFAULT:
        return spacy.load("fr_factseg")
    if not name.startswith("camembert"):
        return spacy.load(comparison.model(name))
    settings = {
        "paths.cache": str(comparison.corpus / "embeddings"),
        f"{EMBEDDER}.fine_tune": False,
    }
    nlp = spacy.load(comparison.output / name / "model-last", config=settings)
    nlp.get_pipe("factseg_embedder").model.initialize()
    return nlp


def score(nlp, bench, dev):
    spec = importlib.util.spec_from_file_location("score", bench / "score.py")
    spec.loader.exec_module(scorer := importlib.util.module_from_spec(spec))
    row, french = {"sets": {}, "sets_by_best_path": {}}, []
    by_best_path = offsets.with_decoder(nlp, best_path)
    for name in (*FRENCH_SETS, "canada"):
        cases = scorer.read(bench / f"{name}.jsonl.xz")[::TEST_STRIDE]
        docs = list(nlp.pipe(case["text"] for case in cases))
        for key, cut in (("sets", lambda doc: doc), ("sets_by_best_path", by_best_path)):
            found = [[(s.start_char, s.end_char) for s in cut(doc).spans["facts"]] for doc in docs]
            row[key][name] = scorer.score(cases, found)
        if name in FRENCH_SETS:
            french += [LabelledText("", c["text"], given_parts(c, len(c["text"]))) for c in cases]

    row["french"] = offsets.evaluate_facts(nlp, french, worst=0, gammas=offsets.GAMMAS)
    rules = {f"{gamma:g}": partial(purity, gamma=gamma, pull_back=True) for gamma in offsets.GAMMAS}
    compared = offsets.compare_decoders(nlp, french, rules)
    row["offsets_pulled_back"] = {name: offsets.count_offsets(c) for name, c in compared.items()}
    compared = offsets.compare_decoders(nlp, dev, {"best_path": best_path})
    row["development"] = {name: summarise(c)["end_within_1"] for name, c in compared.items()}
    return row


def run(comparison, name, bench, retrain):
    if retrain:
        train(comparison, name)
    nlp = load(comparison, name)
    row = systems.training_facts(nlp, comparison.training_corpus(name))
    if name == DEFAULT:  # its corpus is not this benchmark's: the size is read from its schedule
        training = nlp.config.interpolate()["training"]
        seen = training["max_steps"] * training["batcher"]["size"]
        row["training_decisions"] = round(seen // row["epochs"], -2)
    if name in THESIS:
        f1, at_1, at_1_4 = THESIS[name]
        row["thesis"] = {"f1": f1, "end_within_1": {"1": at_1 / 660, "1.4": at_1_4 / 660}}
    return row | score(nlp, bench, list(read_texts(comparison.corpus / "dev.spacy")))


def table(rows):
    def french(sets, figure):
        return f"{np.mean([sets[name][figure] for name in FRENCH_SETS]):.2f}"

    columns = ["System", "Encoder", "Decisions", "Epochs", *FRENCH_SETS, "canada", "French mean"]
    columns += ["Same, best path", "French F1", "Thesis: within 1", "Thesis: F1"]
    lines = [columns, ["---"] * len(columns)]
    for name, row in rows.items():
        cells = [f"`{name}`", "MiniLM" if row["encoder"] == MINILM else row["encoder"]]
        cells += [f"{row['training_decisions']}", f"{row['epochs']}"]
        cells += [f"{figures['end_within_1']:.2f}" for figures in row["sets"].values()]
        cells += [french(row[key], "end_within_1") for key in ("sets", "sets_by_best_path")]
        cells.append(french(row["sets"], "f1"))
        thesis = row.get("thesis")
        cells += (
            [f"{thesis['end_within_1']['1.4']:.2f}", f"{thesis['f1']:.2f}"] if thesis else [""] * 2
        )
        lines.append(cells)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def plot(rows):
    def tables(names):
        return {name.replace("_", "\n"): rows[name]["french"]["offsets"] for name in names}

    plot_offsets(tables(rows), RESULTS.with_name("thesis-offsets.png"))
    if TEACHER in rows:
        written, changed = rows[TEACHER]["french"]["offsets"], rows[TEACHER]["offsets_pulled_back"]
        both = {"As written": written, "Pulled back": changed}
        both = {title: {k: v for k, v in t.items() if k[0].isdigit()} for title, t in both.items()}
        plot_offsets(both, RESULTS.with_name("purity.png"))


def main():
    names = [*list(SYSTEMS)[:-1], CONTROL, DEFAULT]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", metavar="SYSTEM", help=", ".join(names))
    parser.add_argument("--no-training", action="store_true", help="score the saved pipelines")
    parser.add_argument("--encoder", default=MINILM)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--work", type=Path, default=ROOT / "training/thesis-benchmark")
    args = parser.parse_args()
    if unknown := set(args.systems) - set(names):
        parser.error(f"unknown systems: {', '.join(sorted(unknown))}")

    prepare(args.shared, args.work)
    wn.config.data_directory = args.work
    if not wn.lexicons():
        wn.add(args.shared / "wordnet/omw-fr.xml.gz", progress_handler=None)
    comparison = systems.Comparison(
        configs=ROOT / "configs",
        corpus=args.work / "corpus",
        output=args.work,
        unlabelled=read_decisions(args.work / "unlabelled.jsonl"),
        encoder=args.encoder,
    )
    for name in args.systems or names:
        started = time.process_time()
        row = run(comparison, name, args.shared / "bench", not args.no_training)
        rows = (json.loads(RESULTS.read_text()) if RESULTS.exists() else {}) | {name: row}
        rows = {name: rows[name] for name in names if name in rows}
        RESULTS.write_text(json.dumps(rows, indent=1) + "\n")
        spent = time.process_time() - started
        print(f"{name}: {spent:.0f} s of CPU; development split: {row['development']}", flush=True)
    plot(rows)
    print(table(rows))


if __name__ == "__main__":
    main()
