"""Trains and scores the roles systems, and writes results/roles.json. See README.md.

    python benchmarks/roles.py --gpu-id 0 --workers 16 [--encoder NAME] [--only SYSTEM ...]

Systems are compared by 3-fold cross-validation on AILA's training documents, then trained on all
of them with three seeds and scored on the test documents. A stopped run resumes from --work.
"""

import argparse
import hashlib
import json
import os
import statistics
import sys
import threading
import time
from collections import Counter
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import roles_jobs as jobs
import torch
from spacy.util import load_config

from spacy_factseg.corpus.collection import collect_roles
from spacy_factseg.corpus.splits import in_fixed_order, without_overlap
from spacy_factseg.evaluation.roles import summarise_roles
from spacy_factseg.training.variants import overridden

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "benchmarks/results/roles.json"
FOLDS, SEEDS = range(3), range(3)
HEAD = "components.factseg_tagger.model.head"
NO_SHIFT = {f"{HEAD}.shift_loss": 0.0}

# BUILD has four times AILA's documents, and its metric does not favour rare classes.
ON_BUILD = {"workflow.epochs": 5, f"{HEAD}.class_weights": 0.0}


class System(NamedTuple):
    config: str
    extra: str = ""  # "labelled": BUILD and the UK set; "taught": the same, labelled by TEACHER
    overrides: dict = {}
    on_build: bool = False


SYSTEMS = {
    "roles_context+extra": System("roles_context", "labelled"),
    "roles_context": System("roles_context", on_build=True),
    "roles_v1": System("roles_v1", on_build=True),
    "roles_v2": System("roles_v2"),
    "roles_v3": System("roles_v3"),
    "roles_context+extra-shift": System("roles_context", "labelled", NO_SHIFT),
    "roles_both": System("roles_both", on_build=True),
    "roles_both+extra": System("roles_both", "labelled"),
    "roles_small": System("roles_small"),
    "roles_small+extra": System("roles_small", "labelled"),
    "roles_small+taught": System("roles_small", "taught"),
}
TEACHER = "roles_context+extra"


def read_sets(data: Path, limit: int | None) -> dict:
    def read(name: str, keep_labels: bool = False) -> list:
        return in_fixed_order(collect_roles(data / name, keep_labels))[:limit]

    test, build_dev = read("aila2021-test.tar.xz"), read("build-dev.json.xz", keep_labels=True)
    train = without_overlap(read("aila2021-train.tar.xz"), test)
    extra = read("build-train.json.xz") + read("uk.tar.xz")
    sets = {
        "train": train,
        "test": test,
        "extra": without_overlap(extra, train + test + build_dev),
        "build-train": without_overlap(read("build-train.json.xz", keep_labels=True), build_dev),
        "build-dev": build_dev,
    }
    for fold in FOLDS:
        sets[f"held{fold}"] = train[fold :: len(FOLDS)]
        sets[f"fold{fold}"] = [text for i, text in enumerate(train) if i % len(FOLDS) != fold]
    return sets


class Experiment:
    """Asks for each step when it is needed, and runs it once."""

    def __init__(self, options: argparse.Namespace, sizes: dict[str, int]) -> None:
        self.options, self.sizes = options, sizes
        on_gpu = max(options.workers // 2, 1) if options.gpu_id >= 0 else 0
        spawn = get_context("spawn")
        # The CPU workers give way to those that feed the GPU.
        self.cpu = ProcessPoolExecutor(options.workers - on_gpu // 3, spawn, os.nice, (5,))
        self.gpu = ProcessPoolExecutor(on_gpu, spawn) if on_gpu else self.cpu
        self.steps: dict[Path, Future] = {}
        self.lock = threading.Lock()

    def path(self, name: str, *arguments) -> Path:
        digest = hashlib.sha256(repr(arguments).encode()).hexdigest()[:8]
        return self.options.work / f"{name}-{digest}"

    def step(self, job, name: str, *arguments, on_gpu: bool = False) -> Path:
        result = self.path(f"{job.__name__}-{name}", *arguments).with_suffix(".pickle")
        pool, gpu_id = (self.gpu, self.options.gpu_id) if on_gpu else (self.cpu, -1)
        with self.lock:
            if result not in self.steps and not result.exists():
                self.steps[result] = pool.submit(jobs.run, job, result, gpu_id, *arguments)
        if result in self.steps:
            self.steps[result].result()
        return result

    def config(self, system: System):
        config = load_config(ROOT / f"configs/{system.config}.cfg")
        chosen = {name: getattr(self.options, name, None) for name in config["workflow"]}
        models = {f"workflow.{name}": value for name, value in chosen.items() if value}
        return overridden(config, models | system.overrides)

    def parts(self, system: System) -> list[dict]:
        model = self.config(system).interpolate()["components"]["factseg_embedder"]["model"]
        return [part for _, part in sorted(model.get("parts", {"": model}).items())]

    def vectors(self, part: dict, extra: str, train: str, scored: str) -> Path:
        config = load_config(ROOT / "configs/roles_v1.cfg")
        config["components"]["factseg_embedder"]["model"] = dict(sorted(part.items()))
        text, name = config.to_str(interpolate=False), Path(part.get("name", "graph")).name
        warm = None
        if extra and part.get("extra_epochs"):
            warm = self.step(jobs.warm_up, name, text, on_gpu=True)
        others = [scored, "extra"] if warm else [scored]
        arguments = text, warm, train, others
        return self.step(jobs.embed, f"{name}-{train}", *arguments, on_gpu="name" in part)

    def labels(self, name: str, train: str, scored: str, seed: int, to_label: str = "") -> Path:
        system = SYSTEMS[name]
        settings = {"system.seed": seed} | (ON_BUILD if train == "build-train" else {})
        config = overridden(self.config(system), settings).to_str(interpolate=False)
        run = f"{name}-{train}-{seed}"
        if system.config == "roles_small":
            extra = "extra" if system.extra else None
            if system.extra == "taught":
                extra = self.labels(TEACHER, train, scored, 0, to_label="extra")
            arguments = config, self.options.work / run, train, scored, extra
            return self.step(jobs.train_small, run, *arguments)
        parts = each(lambda p: self.vectors(p, system.extra, train, scored), self.parts(system))
        folder = self.options.work / f"{run}{to_label}"
        return self.step(jobs.tag, run, config, folder, parts, train, to_label or scored)

    def measure(self, name: str, task: str) -> dict:
        runs = {
            "cross_validation": [(f"fold{fold}", f"held{fold}", 0) for fold in FOLDS],
            "aila_test": [("train", "test", seed) for seed in SEEDS],
            "build_dev": [("build-train", "build-dev", seed) for seed in SEEDS],
        }[task]
        confusions = each(lambda run: jobs.load(self.labels(name, *run))["confusion"], runs)
        if task == "cross_validation":
            confusions = [sum(confusions, Counter())]
        overrides = {"overrides": ON_BUILD} if task == "build_dev" else {}
        return {"training_documents": self.sizes[runs[0][0]]} | overrides | figures(confusions)

    def describe(self, name: str) -> dict:
        system, gpu_id = SYSTEMS[name], self.options.gpu_id
        parts = self.parts(system)
        for part in parts:
            if "name" in part and Path(part["name"]).is_dir():
                part["name"] = Path(part["name"]).name
        return {
            "config": f"configs/{system.config}.cfg",
            "overrides": system.overrides,
            "embedders": parts,
            "extra": system.extra and f"{self.sizes['extra']} documents, {system.extra}",
            "sentences": "found in raw text" if system.config == "roles_small" else "given",
            "tagger_epochs": self.config(system)["workflow"]["epochs"],
            "gpu": torch.cuda.get_device_name(gpu_id) if gpu_id >= 0 else None,
        }


def each(function, items: list) -> list:
    with ThreadPoolExecutor(len(items)) as threads:
        return list(threads.map(function, items))


def figures(confusions: list[Counter]) -> dict:
    """The mean and standard deviation over runs, and each role's mean F1."""
    runs = [summarise_roles(confusion) for confusion in confusions]
    result = {"sentences": confusions[0].total()}
    for name in ("macro_f", "weighted_f"):
        values = [round(run[f"roles_{name}"], 4) for run in runs]
        result[name] = round(statistics.mean(values), 4)
        if len(runs) > 1:
            result |= {f"{name}_sd": round(statistics.stdev(values), 4), f"{name}_seeds": values}
    result["f_by_role"] = {
        role: round(statistics.mean(run["roles_per_type"][role]["f"] for run in runs), 3)
        for role in runs[0]["roles_per_type"]
    }
    return result


def record(path: Path, name: str, figures: dict) -> None:
    results = json.loads(path.read_text()) if path.exists() else {}
    results[name] = results.get(name, {}) | figures
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(dict(sorted(results.items())), indent=1) + "\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/roles")
    parser.add_argument("--work", type=Path, default=ROOT / "training/roles-benchmark")
    parser.add_argument("--output", type=Path, default=RESULTS)
    parser.add_argument("--only", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    parser.add_argument("--encoder", help="in place of Legal-BERT")
    parser.add_argument("--generic-encoder", help="in place of all-mpnet-base-v1")
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--limit", type=int, help="documents from each set, for a rehearsal")
    options = parser.parse_args()
    options.work = options.work / str(options.limit or "all")
    options.work.mkdir(parents=True, exist_ok=True)
    if not (stored := options.work / "sets.pickle").exists():
        jobs.save(stored, read_sets(options.data, options.limit))
    experiment = Experiment(options, {name: len(s) for name, s in jobs.load(stored).items()})

    tasks = [
        (name, task)
        for name in options.only
        for task in ("build_dev", "aila_test", "cross_validation")
        if task != "build_dev" or SYSTEMS[name].on_build
    ]
    failed, running = False, {}
    with ThreadPoolExecutor(len(tasks)) as threads:
        for task in tasks:
            running[threads.submit(experiment.measure, *task)] = task
            time.sleep(0.2)  # so that the longest steps, listed first, start first
        for done in as_completed(running):
            name, task = running[done]
            if error := done.exception():
                failed = True
                print(f"{name} failed on {task}: {error.__cause__ or error!r}", flush=True)
                continue
            result = done.result()
            record(options.output, name, experiment.describe(name) | {task: result})
            print(f"{name} {task}: {result['macro_f']} macro, {result['weighted_f']} weighted")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
