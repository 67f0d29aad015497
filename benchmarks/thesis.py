"""Trains and scores the thesis's systems beside ours, and writes results/thesis.json.

    python benchmarks/thesis.py [CORPUS/SYSTEM ...] [--no-training] [--work DIR]

Each named row is run again, and the others are kept. README.md describes the three corpora.
It needs the `plots` extra, and for the PLSDA rows the pipeline fr_core_news_sm.
"""

import argparse
import json
import runpy
import time
from functools import partial
from pathlib import Path

import numpy as np
import spacy
import wn
from accuracy import FRENCH, contents, each_right, reliability

from spacy_factseg.corpus.collection import collect
from spacy_factseg.corpus.docbin import read_texts, write_splits
from spacy_factseg.corpus.labelled import LabelledText
from spacy_factseg.corpus.labelling.given import given_parts
from spacy_factseg.corpus.labelling.stored import read_stored_labels
from spacy_factseg.corpus.splits import Splits, split
from spacy_factseg.decoding.ordered import best_path
from spacy_factseg.decoding.sections import purity
from spacy_factseg.evaluation import offsets
from spacy_factseg.evaluation.facts import compare, summarise
from spacy_factseg.evaluation.plots import plot_offsets
from spacy_factseg.formats import read_decisions
from spacy_factseg.labels import ROLES_KEY
from spacy_factseg.training.comparison import SYSTEMS, Comparison, training_facts
from spacy_factseg.training.loop import train_pipeline
from spacy_factseg.training.teaching import write_student_corpus

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "benchmarks/results/thesis.json"
XLMR = "FacebookAI/xlm-roberta-base"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EMBEDDER = "components.factseg_embedder.model"
SAMPLE, SAMPLE_DEV = 500, 120
MODEL_WRITTEN = ("quebec/train", "canada", "starter", "europe.jsonl", "not-decisions")

# Lou (2021), on 660 decisions of the Régie du logement: sentence F1 (Tables 5 and 10), and the
# decisions cut within one sentence at gamma 1 and 1.4 (Tables 6-8 and 11-13).
THESIS = {
    "camembert_gru": (0.9900, 454, 517),
    "camembert_gru_plsda2": (0.9682, 445, 503),
    "camembert_gru_plsda3": (0.9683, 453, 513),
    "camembert_lstm": (0.9879, 446, 507),
    "camembert_attention": (0.8966, 446, 496),
    "sentence_classifier": (0.7668, 39, 40),
    "sentence_classifier_plsda2": (0.7686, 32, 33),
    "sentence_classifier_plsda3": (0.7668, 32, 42),
}
SHIPPED = "labelled/default"
ROWS = [
    *(f"mined/{system}" for system in ("camembert_gru", "default")),
    *(f"sample/{system}" for system in (*THESIS, "default")),
    *(f"labelled/{system}" for system in ("default", "trf", "student")),
]


def prepare(shared, corpus):
    if (corpus / "train.spacy").exists():
        return
    decisions = [shared / "corpus/fr"]
    if corpus.name == "labelled":  # as `make model`
        stored = read_stored_labels([ROOT / "assets/labels"])
        real = collect(decisions, stored=stored)
        extra = [ROOT / "assets" / name for name in MODEL_WRITTEN]
        written = collect(extra, duplicates=real.duplicates, stored=stored)
        train, dev, test, _ = split(real.texts, (94, 5, 1))
        return write_splits(corpus, Splits([*train, *written.texts], dev, test))
    train, dev, *_ = split(collect(decisions).texts, (90, 10, 0))
    is_sample = corpus.name == "sample"
    write_splits(
        corpus, Splits(train[:SAMPLE], dev[:SAMPLE_DEV]) if is_sample else Splits(train, dev)
    )


def for_two_cores(corpus, name):
    """The config overrides of a row. Every row is scored at its last step."""
    system, overrides = SYSTEMS[name], {"training.eval_frequency": 10**9}
    if name == "trf":
        settings = {"layers": 6, "max_pieces": 48, "epochs": 0.75, "learn_rate": 1.5e-4}
        overrides |= {f"{EMBEDDER}.parts.encoder.{key}": v for key, v in settings.items()}
    elif system.config_name == "sentence_classifier":
        settings = {"width": 32, "depth": 1, "words.width": 64}
        overrides |= {f"{EMBEDDER}.{key}": v for key, v in settings.items()}
        # PLSDA's rows get as many updates as the others.
        overrides |= {"workflow.learn_rate": 0.003, "workflow.epochs": 6 / system.plsda}
    elif name.startswith("camembert"):
        settings = {"layers": 8, "max_pieces": 48, "truncate": True}
        overrides |= {f"{EMBEDDER}.{key}": v for key, v in settings.items()} | shared_cache(corpus)
        if corpus.name == "sample":
            overrides["workflow.epochs"] = 15 / system.plsda
    return overrides


def shared_cache(corpus):
    return {"paths.cache": str(corpus.parent / "embeddings")}


def model_folder(corpus, name):
    return corpus / "models" / name / "model-last"


def train(shared, corpus, name):
    encoder = MINILM if name == "trf" else XLMR
    config = Comparison(ROOT / "configs", corpus, corpus, (), encoder).config(name)
    if name == "student":
        teacher = spacy.load(model_folder(corpus, "trf"))
        write_student_corpus(teacher, read_decisions(shared / "corpus/fr"), corpus, corpus / name)
    output = model_folder(corpus, name).parent
    train_pipeline(config, data_of(corpus, name), output, overrides=for_two_cores(corpus, name))


def data_of(corpus, name):
    return corpus / name if name == "student" else corpus


def load(corpus, name):
    """A frozen encoder reads through the cache that the rows share."""
    if f"{corpus.name}/{name}" == SHIPPED:
        return spacy.load("fr_factseg")
    if not name.startswith("camembert"):
        return spacy.load(model_folder(corpus, name))
    nlp = spacy.load(model_folder(corpus, name), config=shared_cache(corpus))
    nlp.get_pipe("factseg_embedder").model.initialize()
    return nlp


def choose_gamma(nlp, dev):
    """The share right at each gamma, and the best one. A tie goes to that nearest 1."""
    rules = {gamma: partial(purity, gamma=gamma, pull_back=True) for gamma in offsets.GAMMAS}
    compared = offsets.compare_decoders(nlp, dev, rules)
    right = {name: summarise(rows)["end_within_1"] for name, rows in compared.items()}
    return right, max(rules, key=lambda gamma: (right[gamma], -abs(gamma - 1)))


def facts_of(docs):
    return [[(span.start_char, span.end_char) for span in doc.spans["facts"]] for doc in docs]


def score(nlp, bench, dev, sets):
    scorer = runpy.run_path(str(bench / "score.py"))
    development, gamma = choose_gamma(nlp, dev)
    decoders = {
        "best_path": best_path,
        "purity": partial(purity, gamma=gamma, pull_back=True),
        "purity_as_written": partial(purity, gamma=1.0, pull_back=False),
    }
    cutters = {"own": lambda doc: doc} | {
        name: offsets.with_decoder(nlp, decoder) for name, decoder in decoders.items()
    }
    figures, french = {name: {} for name in cutters}, {name: [] for name in cutters}
    judged, words, seconds = {"French": ([], []), "canada": ([], [])}, 0, 0.0
    for set_name in sets:
        cases = scorer["read"](bench / f"{set_name}.jsonl.xz")
        started = time.process_time()
        docs = list(nlp.pipe(case["text"] for case in cases))
        seconds += time.process_time() - started
        words += sum(len(case["text"].split()) for case in cases)
        right, scores = judged["French" if set_name in FRENCH else set_name]
        right += each_right(scorer, cases, facts_of(docs))
        scores += [doc.spans["facts"].attrs["confidence"] for doc in docs]
        gold = [LabelledText("", c["text"], given_parts(c, len(c["text"]))) for c in cases]
        for name, cut in cutters.items():
            figures[name][set_name] = scorer["score"](cases, facts_of(map(cut, docs)))
            french[name] += map(compare, docs, gold) if set_name in FRENCH else ()
    row = {
        "development": development,
        "gamma": gamma,
        "french_mean": {
            name: french_mean(by_set, "end_within_1") for name, by_set in figures.items()
        },
        "sets": figures["own"],
        "offsets": {name: offsets.count_offsets(french[name]) for name in decoders},
    }
    if ROLES_KEY in nlp("").spans:
        row |= {"roles": contents(nlp, bench), "words_per_s": round(words / seconds)}
        row["confidence"] = {group: reliability(*pair) for group, pair in judged.items()}
    return row


def french_mean(by_set, figure):
    return np.mean([by_set[name][figure] for name in FRENCH])


def run(shared, corpus, name, retrain):
    prepare(shared, corpus)
    if retrain and f"{corpus.name}/{name}" != SHIPPED:
        train(shared, corpus, name)
    nlp = load(corpus, name)
    row = training_facts(nlp, data_of(corpus, name))
    if name in THESIS:
        f1, at_1, at_1_4 = THESIS[name]
        row["thesis"] = {"f1": f1, "end_within_1": {"1": at_1 / 660, "1.4": at_1_4 / 660}}
    sets = FRENCH if corpus.name == "sample" else (*FRENCH, "canada")
    return row | score(nlp, shared / "bench", list(read_texts(corpus / "dev.spacy")), sets)


def table(rows):
    columns = [
        "Corpus",
        "System",
        "Encoder",
        "**Own decoder**",
        "Purity",
        "Best path",
        "As written",
    ]
    columns += ["F1", "Canada", "Thesis", "Thesis's F1"]
    lines = [columns, ["---"] * len(columns)]
    for key, row in rows.items():
        corpus, name = key.split("/")
        means, thesis = row["french_mean"], row.get("thesis")
        encoder = {MINILM: "MiniLM", XLMR: "XLM-R"}.get(row["encoder"], row["encoder"])
        cells = [corpus, f"`{name}`", encoder, f"**{means['own']:.2f}**"]
        cells += [f"{means[n]:.2f}" for n in ("purity", "best_path", "purity_as_written")]
        cells.append(f"{french_mean(row['sets'], 'f1'):.2f}")
        cells.append(
            f"{row['sets']['canada']['end_within_1']:.2f}" if "canada" in row["sets"] else ""
        )
        cells += (
            [f"{thesis['end_within_1']['1.4']:.2f}", f"{thesis['f1']:.2f}"] if thesis else [""] * 2
        )
        lines.append(cells)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def save(key, row):
    """Return every row."""
    rows = (json.loads(RESULTS.read_text()) if RESULTS.exists() else {}) | {key: row}
    rows = {key: rows[key] for key in ROWS if key in rows}
    rounded = json.loads(json.dumps(rows), parse_float=lambda number: round(float(number), 4))
    RESULTS.write_text(json.dumps(rounded, indent=1) + "\n")
    return rounded


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="CORPUS/SYSTEM", help=", ".join(ROWS))
    parser.add_argument("--no-training", action="store_true", help="score the saved pipelines")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--work", type=Path, default=ROOT / "training/thesis-benchmark")
    args = parser.parse_args()
    if unknown := set(args.rows) - set(ROWS):
        parser.error(f"unknown rows: {', '.join(sorted(unknown))}")

    args.work.mkdir(parents=True, exist_ok=True)
    wn.config.data_directory = args.work
    if not wn.lexicons():
        wn.add(args.shared / "wordnet/omw-fr.xml.gz", progress_handler=None)
    for key in args.rows or ROWS:
        started, (corpus, name) = time.process_time(), key.split("/")
        rows = save(key, run(args.shared, args.work / corpus, name, not args.no_training))
        spent = time.process_time() - started
        print(f"{key}: {spent:.0f} s of CPU; development: {rows[key]['development']}", flush=True)
    plotted = {
        key.replace("/", "\n").replace("_", "\n"): row["offsets"] for key, row in rows.items()
    }
    plot_offsets(plotted, RESULTS.with_name("thesis-offsets.png"))
    print(table(rows))


if __name__ == "__main__":
    main()
