"""The transformer embedder against spacy-transformers' stock pipe. Writes results/embedder.json.

    python benchmarks/embedder.py MODEL [speed] [boundaries] [memory]

MODEL is a trained transformer pipeline; its encoder is the one measured. Times are CPU times, so
set OMP_NUM_THREADS=1. Linux only.
"""

import argparse
import json
import os
import time
from itertools import islice
from pathlib import Path

import spacy

from spacy_factseg.formats import read_decisions

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "benchmarks/results/embedder.json"
EMBEDDER = "components.factseg_embedder.model"
WHOLE_SENTENCES = {f"{EMBEDDER}.max_pieces": 512, f"{EMBEDDER}.truncate": False}
TIMED, COMPARED, STREAMED = 8, 100, 1000  # decisions


def load(model, precision, **settings):
    return spacy.load(model, config={f"{EMBEDDER}.precision": precision, **settings})


def speed(model, texts):
    """Both read the same whole sentences. The stock pipe has its default batch settings."""
    texts = texts[:TIMED]

    def words_per_second(nlp, pipe):
        split = nlp.get_pipe("factseg_sentencizer")
        pipe(split(nlp.make_doc("Pour commencer.")))
        docs = [split(nlp.make_doc(text)) for text in texts]
        started = time.process_time()
        for _ in pipe.pipe(docs):
            pass
        return sum(len(text.split()) for text in texts) / (time.process_time() - started)

    rates = {}
    for precision in ("float32", "auto"):
        nlp = load(model, precision, **WHOLE_SENTENCES)
        rates[precision] = words_per_second(nlp, nlp.get_pipe("factseg_embedder"))
    encoder = nlp.config["workflow"]["encoder"]
    spans = {"@span_getters": "spacy-transformers.sent_spans.v1"}
    stock = nlp.add_pipe("transformer", config={"model": {"name": encoder, "get_spans": spans}})
    stock.model.initialize()
    rates["stock"] = words_per_second(nlp, stock)
    return {
        "encoder": encoder,
        "decisions": len(texts),
        "words_per_second": {name: round(rate) for name, rate in rates.items()},
        "times_stock": {
            name: round(rates[name] / rates["stock"], 2) for name in ("float32", "auto")
        },
    }


def boundaries(model, texts):
    """float32, which the stock pipe computes in, against bfloat16."""
    found = []
    for precision in ("float32", "bfloat16"):
        docs = load(model, precision).pipe(texts[:COMPARED])
        found.append([[(s.start_char, s.end_char) for s in doc.spans["facts"]] for doc in docs])
    unchanged = sum(exact == quick for exact, quick in zip(*found, strict=True))
    return {
        "decisions": len(found[0]),
        "with_facts": sum(map(bool, found[0])),
        "unchanged": unchanged,
    }


def memory(model, texts):
    """Resident megabytes after each 100 decisions, which are cut to 800 characters for speed."""
    nlp = load(model, "auto", **WHOLE_SENTENCES)
    docs = nlp.pipe((text[len(text) // 2 :][:800] for text in texts[:STREAMED]), batch_size=20)
    sizes = []
    while sum(1 for _ in islice(docs, 100)):
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        sizes.append(round(pages * os.sysconf("SC_PAGE_SIZE") / 2**20))
    return {"decisions": min(len(texts), STREAMED), "megabytes": sizes}


def main():
    measures = {"memory": memory, "speed": speed, "boundaries": boundaries}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(measures))
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    args = parser.parse_args()
    texts = [decision.text for decision in read_decisions(args.shared / "corpus/fr")]
    short = [text for text in texts if 400 < len(text.split()) < 1100]
    short = short[:: len(short) // COMPARED]
    samples = {"memory": texts, "speed": short[:: len(short) // TIMED], "boundaries": short}
    for name in args.measures or measures:
        result = measures[name](args.model, samples[name])
        print(name, result, flush=True)
        saved = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
        RESULTS.write_text(json.dumps(saved | {name: result}, indent=1) + "\n")


if __name__ == "__main__":
    main()
