"""Time each reader and writer on 10 and 10,000 decisions, beside the pipeline. Linux only.

    python benchmarks/formats.py [--documents 10000]

Each measure is CPU time in a forked process, after the format's library has been imported.
Tables are also run at ten times the size, to show that their memory stays flat.
"""

import argparse
import gzip
import json
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

from forking import in_fork

from spacy_factseg.formats import Decision, read_decisions
from spacy_factseg.formats.writers import SUFFIXES, writer_for

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))
from tests.formats import sample_files as files  # noqa: E402

TEXT = "\n\n".join(files.HEADER + files.FACTS * 2 + files.REST * 2)  # about 360 words
FILES = ("txt", "pdf", "docx", "rtf", "html", "xml", "json")
TABLES = {"jsonl": files.as_jsonl, "csv": files.as_csv, "parquet": files.as_parquet}
BATCH = 200

annotated = []  # filled before forking


def measure(work, warm_up, count):
    warm_up()
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    start = time.process_time()
    work()
    seconds = time.process_time() - start
    growth = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return {"ms_each": round(1000 * seconds / count, 3), "added_mb": round(growth / 1024)}


def save_inputs(folder, suffix, count):
    folder.mkdir()
    if suffix in FILES:
        (folder / f"0.{suffix}").write_bytes(files.SAVERS[suffix](TEXT))
        for number in range(1, count):
            os.link(folder / f"0.{suffix}", folder / f"{number}.{suffix}")
        return
    texts = (TEXT.replace("712345", str(number)) for number in range(count))
    if suffix in TABLES:
        data = TABLES[suffix]([{"text": text, "court": "TAL"} for text in texts])
    else:
        members = {f"{number}.xml": files.as_xml(text) for number, text in enumerate(texts)}
        data = files.as_zip(members) if suffix == "zip" else gzip.compress(files.as_tar(members))
    (folder / f"all.{suffix}").write_bytes(data)


def time_reader(folder, one, count):
    def work():
        assert sum(1 for _ in read_decisions(folder)) == count

    return measure(work, lambda: list(read_decisions(one)), count)


def time_writer(folder, suffix, count):
    writer = writer_for(suffix)

    def work(count=count):
        batches = (annotated[: min(BATCH, count - done)] for done in range(0, count, BATCH))
        with (folder / f"out{suffix}").open("wb") as stream:
            writer.write(map(writer.encode, batches), stream)

    return measure(work, lambda: work(1), count)


def time_pipeline():
    import spacy

    nlp = spacy.load("fr_factseg")
    texts = [TEXT.replace("712345", str(number)) for number in range(BATCH)]
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        annotated.append((Decision("id", "source", text, {"court": "TAL"}), doc))
    return measure(lambda: list(nlp.pipe(texts * 5)), lambda: None, 5 * BATCH)["ms_each"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=10_000)
    large = parser.parse_args().documents
    results = {"words_each": len(TEXT.split()), "readers": {}, "writers": {}}

    def sizes(suffix):
        return (10, large, 10 * large) if suffix.lstrip(".") in TABLES else (10, large)

    with tempfile.TemporaryDirectory() as scratch:
        for suffix in (*FILES, *TABLES, "zip", "tar.gz"):
            folders = {n: Path(scratch, f"{suffix}-{n}") for n in (1, *sizes(suffix))}
            for count, folder in folders.items():
                in_fork(save_inputs, folder, suffix, count)
            results["readers"][suffix] = {
                n: in_fork(time_reader, folders[n], folders[1], n) for n in sizes(suffix)
            }
        results["pipeline_ms_each"] = time_pipeline()
        for suffix in SUFFIXES:
            results["writers"][suffix.lstrip(".")] = {
                n: in_fork(time_writer, Path(scratch), suffix, n) for n in sizes(suffix)
            }
    for kind in ("readers", "writers"):
        for suffix, by_size in results[kind].items():
            ratio = round(by_size[large]["ms_each"] / results["pipeline_ms_each"], 2)
            by_size["time_over_pipeline"] = ratio
            print(kind, suffix, by_size)
    (HERE / "results" / "formats.json").write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()
