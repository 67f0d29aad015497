"""Time the `factseg extract` command: its start-up, and one worker against two. Linux only.

    python benchmarks/workers.py [--decisions 100000]   # wall-clock: needs a quiet machine
    python benchmarks/workers.py --memory [--decisions 1000000]
    python benchmarks/workers.py --spacy [--decisions 20000]
    python benchmarks/workers.py --ray [--decisions 100000]

The decisions are the short model-written ones in assets/, each with three words of its own, so
that the vocabulary grows as it does on real ones.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from spacy_factseg.formats import read_decisions

HERE = Path(__file__).resolve().parent
PYTHON = [sys.executable]
FACTSEG = [*PYTHON, "-m", "spacy_factseg"]


def run(*command):
    """Seconds, CPU seconds and the peak memory of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    return {
        "seconds": round(time.perf_counter() - start, 2),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2),
        "peak_mb": round(usage.ru_maxrss / 1024),
    }


def save_corpus(path, texts, count):
    words = 0
    with path.open("w", encoding="utf-8") as file:
        for number, text in enumerate(islice(cycle(texts), count)):
            text = f"Nom{number:x} c. Partie{number:x}, dossier {number}\n\n{text}"
            words += len(text.split())
            print(json.dumps({"id": number, "text": text}, ensure_ascii=False), file=file)
    return words


def extract(corpus, workers, *options, suffix="jsonl"):
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, f"out.{suffix}")
        return run(*FACTSEG, "extract", corpus, "-o", output, f"--workers={workers}", *options)


def start_up(decision):
    commands = {
        "import_spacy": [*PYTHON, "-c", "import spacy"],
        "help": [*FACTSEG, "--help"],
        "spacy_blank": [*PYTHON, "-c", "import spacy; spacy.blank('fr')"],
        "one_decision": [*FACTSEG, "extract", decision],
    }
    rounds = [{name: run(*command) for name, command in commands.items()} for _ in range(2)]
    best = {name: min(each[name]["seconds"] for each in rounds) for name in commands}
    return best | {
        "help_over_import_spacy": round(best["help"] / best["import_spacy"], 2),
        "one_decision_over_spacy_blank": round(best["one_decision"] / best["spacy_blank"], 2),
    }


def speed(corpus, texts, count):
    words = save_corpus(corpus, texts, count)
    one, two = extract(corpus, 1), extract(corpus, 2)
    decision = corpus.with_name("decision.txt")
    decision.write_text(texts[0], encoding="utf-8")
    return {
        "decisions": count,
        "words": words,
        "one_worker": one,
        "two_workers": two,
        "speed_up": round(one["seconds"] / two["seconds"], 2),
        "start_up": start_up(decision),
    }


def memory(corpus, texts, count):
    """Only the beginning of each decision, so that a million take minutes."""
    peaks = {}
    for size in (count // 5, count):
        save_corpus(corpus, [text[:300] for text in texts], size)
        peaks[size] = extract(corpus, 2)["peak_mb"]
    return {"peak_mb_by_decisions": peaks}


def docbin_memory(corpus, texts, count):
    runs = {}
    for size in (count // 10, count):
        save_corpus(corpus, texts, size)
        runs[size] = extract(corpus, 1, suffix="spacy")
    small, large = (run["peak_mb"] for run in runs.values())
    return {"by_decisions": runs, "memory_ratio": round(large / small, 2)}


def on_ray(corpus, texts, count):
    save_corpus(corpus, texts, count)
    workers, actors = extract(corpus, 2)["seconds"], extract(corpus, 2, "--ray=local")["seconds"]
    return {
        "decisions": count,
        "two_workers_seconds": workers,
        "two_actors_seconds": actors,
        "ray_over_workers": round(actors / workers, 2),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decisions", type=int)
    parser.add_argument("--memory", action="store_true")
    parser.add_argument("--spacy", action="store_true")
    parser.add_argument("--ray", action="store_true")
    options = parser.parse_args()
    decisions = read_decisions(HERE.parent / "assets" / "starter")
    texts = [decision.text for decision in decisions if len(decision.text.split()) < 500]
    benchmark, count, name = speed, 100_000, "workers.json"
    if options.memory:
        benchmark, count, name = memory, 1_000_000, "workers-memory.json"
    elif options.spacy:
        benchmark, count, name = docbin_memory, 20_000, "workers-spacy.json"
    elif options.ray:
        benchmark, name = on_ray, "workers-ray.json"
    results = {"cores": os.cpu_count(), "load_at_start": round(os.getloadavg()[0], 1)}
    with tempfile.TemporaryDirectory() as scratch:
        results |= benchmark(Path(scratch, "corpus.jsonl"), texts, options.decisions or count)
    report = json.dumps(results, indent=1)
    (HERE / "results" / name).write_text(report + "\n")
    print(report)


if __name__ == "__main__":
    main()
