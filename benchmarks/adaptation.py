"""What training from the shipped weights gains, and what it keeps.

    python benchmarks/adaptation.py [--data ../shared]

Runs `factseg adapt` on the decisions of two Canadian tribunals, and the workflow's first two steps
on the starter corpus. The adapted models are deleted: those decisions may not be redistributed.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=ROOT).stdout


def end_within_1(model, bench):
    sets = (bench / "adapt/sst.jsonl.xz", bench / "canada.jsonl.xz", bench / "appeal.jsonl.xz")
    scores = json.loads(python(bench / "score.py", model, *sets, "--json"))
    return {name: round(row["end_within_1"], 3) for name, row in scores.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared")
    data = parser.parse_args().data.resolve()
    factseg, bench = ("-m", "spacy_factseg"), data / "bench"
    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        print(python(*factseg, "adapt", data / "corpus/ca/sst.jsonl.xz", "-o", f"{scratch}/sst"))
        seconds = round(time.perf_counter() - start)
        print(python(*factseg, "adapt", data / "corpus/ca/chrt.jsonl.xz", "-o", f"{scratch}/chrt"))
        python(*factseg, "mine", "assets/starter", "-o", scratch)
        python(*factseg, "train", "configs/default.cfg", scratch, "-o", scratch)
        results = {
            "shipped": end_within_1("fr_factseg", bench),
            "adapted_to_sst": end_within_1(f"{scratch}/sst", bench) | {"seconds": seconds},
            "adapted_to_chrt": end_within_1(f"{scratch}/chrt", bench),
            "trained_on_starter": end_within_1(f"{scratch}/model-best", bench),
        }
    (ROOT / "benchmarks/results/adaptation.json").write_text(json.dumps(results, indent=1) + "\n")
    print(results)


if __name__ == "__main__":
    main()
