"""Time every feature through each interface, beside spaCy's stock components. Linux only.

    python benchmarks/speed.py [--data ../shared] [--all]

Each measure runs in a new forked process, on one thread, so that no cache is warm. It counts CPU
time, after loading for the API and in full for commands. The texts are the test sets, which no
pipeline has seen. --all goes on to the readers, writers, workers and English pipeline.
"""

import argparse
import gc
import json
import lzma
import os
import platform
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import spacy
import spacy.lang.fr
import torch
import wn
from forking import in_fork

from spacy_factseg.corpus.augment.plsda import build_plsda
from spacy_factseg.corpus.collection import collect
from spacy_factseg.corpus.gold_standard import read_gold_standard
from spacy_factseg.corpus.labelled import LabelledText
from spacy_factseg.corpus.reader import to_example
from spacy_factseg.evaluation.offsets import evaluate_facts
from spacy_factseg.lang.headings import HeadingFinder

HERE = Path(__file__).resolve().parent
OTHER_SCRIPTS = (
    ["formats.py"],
    ["workers.py"],
    ["workers.py", "--spacy"],
    ["roles_speed.py", "--encoder", "google-bert/bert-base-uncased"],
)
ENCODER = "FacebookAI/xlm-roberta-base"
SHORT_WORDS = 363  # the mean of the thesis's corpus


def read(paths):
    lines = (line for path in paths for line in lzma.decompress(path.read_bytes()).splitlines())
    rows = [json.loads(line) for line in lines]
    random.Random(0).shuffle(rows)
    return rows


def words(texts):
    return sum(len(text.split()) for text in texts)


def cpu_seconds(work):
    gc.collect()  # or the garbage of loading is billed to whichever measure sets it off
    start = time.process_time()
    work()
    return time.process_time() - start


def stock_tokenizer():
    nlp = spacy.blank("fr")
    nlp.max_length = 10**7
    return nlp


def stock_spancat():
    """spaCy's span categoriser over sentences, with its default network. Weights cost no time."""
    nlp = stock_tokenizer()
    nlp.add_pipe("sentencizer")
    spacy.registry.misc.register("sentences", func=lambda: suggest_sentences)
    nlp.add_pipe("spancat", config={"suggester": {"@misc": "sentences"}}).add_label("FACTS")
    nlp.get_pipe("spancat").initialize(
        lambda: [spacy.training.Example(doc := nlp.make_doc("Un."), doc)]
    )
    nlp.batch_size = 16
    return nlp


def suggest_sentences(docs, *, ops=None):
    from thinc.api import NumpyOps, Ragged

    docs = list(docs)
    spans = [[(s.start, s.end) for s in doc.sents] if len(doc) > 2 else [(0, 1)] for doc in docs]
    flat = NumpyOps().asarray2i([span for group in spans for span in group])
    return Ragged(flat, NumpyOps().asarray1i([len(group) for group in spans]))


def ours():
    return spacy.load("fr_factseg")


def run_pipeline(build, texts, one_by_one=False):
    nlp = build()
    docs = map(nlp, texts) if one_by_one else nlp.pipe(texts)
    seconds = cpu_seconds(lambda: sum(1 for _ in docs))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return {"words_per_s": round(words(texts) / seconds), "seconds": seconds, "peak_mb": peak}


def best_of(runs, *arguments):
    results = (in_fork(run_pipeline, *arguments) for _ in range(runs))
    return min(results, key=lambda result: result["seconds"])


def run_encoder(texts):
    """The thesis's first step alone: float32, with sentences sorted by length."""
    from transformers import AutoModel, AutoTokenizer

    sentences = sorted((s.text for doc in ours().pipe(texts) for s in doc.sents), key=len)
    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)

    def embed():
        for batch in spacy.util.minibatch(sentences, 16):
            model(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))

    with torch.inference_mode():
        return round(words(texts) / cpu_seconds(embed))


def throughput(texts):
    pieces = rf"(?:\S+\s+){{{SHORT_WORDS}}}"
    short = [piece for text in texts for piece in re.findall(pieces, text.lstrip())]
    inputs = {
        "decisions": texts,
        "a tenth of them": texts[: len(texts) // 10],
        "short pieces": short,
        "a tenth of those": short[: len(short) // 10],
    }
    results = {}
    for name, sample in inputs.items():
        stock, mine = (best_of(2, build, sample) for build in (stock_tokenizer, ours))
        results[name] = {
            "documents": len(sample),
            "words": words(sample),
            "stock_tokenizer_words_per_s": stock["words_per_s"],
            "words_per_s": mine["words_per_s"],
            "ratio": round(stock["seconds"] / mine["seconds"], 2),
            "peak_mb": mine["peak_mb"],
        }
    speed = results["decisions"]["words_per_s"]
    others = {
        "one call a decision": in_fork(run_pipeline, ours, texts, True)["words_per_s"],
        "stock spancat": in_fork(run_pipeline, stock_spancat, texts[:40])["words_per_s"],
        f"{ENCODER} float32": in_fork(run_encoder, short[:: len(short) // 12]),
    }
    return results | {
        name: {"words_per_s": theirs, "nlp_pipe_is_faster_by": round(speed / theirs, 1)}
        for name, theirs in others.items()
    }


def tenfold_length(texts):
    text = "\n".join(texts)[:2_000_000]
    forms = {"prose": text, "no punctuation": re.sub(r"\W+", " ", text), "dots": ". " * 10**6}
    seconds = {
        name: [best_of(2, ours, [form[: len(form) // k]])["seconds"] for k in (1, 10)]
        for name, form in forms.items()
    }
    return {name: round(long / short, 1) for name, (long, short) in seconds.items()}


def service_megabytes(texts):
    """Resident memory of one `nlp` after each 2,000 texts with new words, inside memory zones."""
    nlp, sizes = ours(), []
    nlp(texts[0])
    for number in range(10_000):
        new_words = " ".join(f"Nom{number:x}x{i}" for i in range(100))
        with nlp.memory_zone():
            nlp(f"{texts[number % len(texts)][:1000]} {new_words}")
        if number % 2000 == 1999:
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            sizes.append(pages * resource.getpagesize() >> 20)
    return sizes


def command_seconds(*arguments, cwd=HERE.parent):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True, cwd=cwd)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return round(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, 1)


def api_seconds(corpus):
    nlp, texts = ours(), read_gold_standard(corpus, HeadingFinder(), "text", lambda _: None)
    sum(1 for _ in nlp.pipe(text.text for text in texts))
    return {
        "pipeline (API)": round(cpu_seconds(lambda: list(nlp.pipe(t.text for t in texts))), 2),
        "mine (API)": round(cpu_seconds(lambda: collect([corpus])), 2),
        "evaluate (API)": round(cpu_seconds(lambda: evaluate_facts(nlp, texts)), 2),
    }


def commands(rows, adapt):
    """CPU seconds of each step on these decisions, which have their headings."""
    with tempfile.TemporaryDirectory() as scratch:
        corpus, mined, model = (Path(scratch, name) for name in ("in.jsonl", "mined", "model"))
        corpus.write_text("".join(json.dumps({"text": row["text"]}) + "\n" for row in rows))
        steps = {
            "extract": ("extract", corpus, "-o", Path(scratch, "out.jsonl"), "--workers=1"),
            "mine": ("mine", corpus, "-o", mined),
            "train, 1 epoch": (
                "train",
                "configs/default.cfg",
                mined,
                "-o",
                model,
                "--workflow.epochs=1",
            ),
            "evaluate": ("evaluate", "fr_factseg", corpus),
            "package": ("package", model / "model-best", "-o", scratch),
        }
        if adapt:
            steps["adapt"] = ("adapt", corpus, "-o", Path(scratch, "adapted"))
        timed = {name: command_seconds("spacy_factseg", *step) for name, step in steps.items()}
        return {"words": words(row["text"] for row in rows)} | timed | in_fork(api_seconds, corpus)


def workflow_seconds():
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(HERE.parent / "project.yml", scratch)
        for folder in ("assets", "configs", "pipelines"):
            Path(scratch, folder).symlink_to(HERE.parent / folder)
        return command_seconds("spacy", "project", "run", "all", cwd=scratch)


def plsda_words_per_s(lexicon, rows):
    """Needs fr_core_news_sm, which does most of the work."""
    with tempfile.TemporaryDirectory() as scratch:
        wn.config.data_directory = scratch
        wn.add(lexicon, progress_handler=None)
        nlp, augment = ours(), build_plsda(factor=2)
        examples = [to_example(nlp, LabelledText("", row["text"], ())) for row in rows]
        seconds = cpu_seconds(lambda: [list(augment(nlp, example)) for example in examples])
        return round(words(row["text"] for row in rows) / seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=HERE.parent.parent / "shared")
    parser.add_argument("--all", action="store_true")
    args = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)
    texts = [row["text"] for row in read(sorted(args.data.glob("bench/*.jsonl.xz")))]
    headed = read(sorted(args.data.glob("corpus/fr/fr_ca_*.jsonl.xz")))
    results = {
        "machine": f"{platform.machine()}, {os.cpu_count()} cores",
        "plsda_words_per_s": {
            f"{count} decisions": in_fork(
                plsda_words_per_s, args.data / "wordnet/omw-fr.xml.gz", headed[:count]
            )
            for count in (3, 30)
        },
        "cpu_seconds_for_the_starter_workflow": workflow_seconds(),
        "fr_factseg": throughput(texts),
        "peak_mb_for_short_lines": best_of(1, ours, ["Oui.\n" * 1_500_000])["peak_mb"],
        "service_mb": in_fork(service_megabytes, texts),
        "time_for_ten_times_the_length": tenfold_length(texts),
        "cpu_seconds_for_100_decisions": commands(headed[:100], adapt=True),
        "cpu_seconds_for_1000_decisions": commands(headed[:1000], adapt=False),
    }
    (HERE / "results/speed.json").write_text(json.dumps(results, indent=1) + "\n")
    print(json.dumps(results, indent=1))
    for script, *options in OTHER_SCRIPTS if args.all else ():
        subprocess.run([sys.executable, HERE / script, *options], check=True)


if __name__ == "__main__":
    main()
