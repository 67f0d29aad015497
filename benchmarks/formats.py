"""Time each reader and writer on 10 and 10,000 decisions, beside the pipeline. Linux only.

    python benchmarks/formats.py [--documents 10000] [--ocr]

Each measure is CPU time in a forked process, after the format's library has been imported.
Tables are also run at ten times the size, to show that their memory stays flat.
With LibreOffice and ../shared, DOCX and PDF are also timed on real decisions that it saves.
`--ocr` counts how many of those end their facts in the same place once scanned.
"""

import argparse
import gzip
import html
import json
import lzma
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pypdfium2
from forking import in_fork

from spacy_factseg.formats import Decision, read_decisions
from spacy_factseg.formats.records import to_record
from spacy_factseg.formats.writers import SUFFIXES, writer_for

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))
from tests.formats import sample_files as files  # noqa: E402
from tests.formats.scans import ends_alike  # noqa: E402

TEXT = "\n\n".join(files.HEADER + files.FACTS * 2 + files.REST * 2)  # about 360 words
FILES = ("txt", "pdf", "docx", "rtf", "html", "xml", "json")
TABLES = {"jsonl": files.as_jsonl, "csv": files.as_csv, "parquet": files.as_parquet}
BATCH = 200
BENCH = HERE.parents[1] / "shared" / "bench"
REAL_SETS = ("appeal", "first-instance", "cassation", "canada")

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


def bare_pdfium(folder):
    for path in folder.iterdir():
        with pypdfium2.PdfDocument(path) as document:
            for page in document:
                page.get_textpage().get_text_range()


def reading_over(folder, other):
    """The best of nine runs of each, in turns, since a sample is small."""
    works = (lambda: list(read_decisions(folder)), other)
    runs = [[measure(work, lambda: None, 1)["ms_each"] for work in works] for _ in range(9)]
    reading, reference = map(min, zip(*runs, strict=True))
    return round(reading / reference, 2)


def pdf_over_bare(folder):
    return reading_over(folder, lambda: bare_pdfium(folder))


def save_real_decisions(scratch):
    """Five of each test set, spread over it, as DOCX and PDF."""
    texts = []
    for name in REAL_SETS:
        rows = lzma.decompress((BENCH / f"{name}.jsonl.xz").read_bytes()).splitlines()
        texts += [json.loads(row)["text"] for row in rows[:: len(rows) // 5][:5]]
    (scratch / "html").mkdir()
    for number, text in enumerate(texts):
        body = "".join(f"<p>{html.escape(line)}</p>" for line in files.paragraphs(text))
        (scratch / "html" / f"{number:02}.html").write_text(
            f'<meta charset="utf-8">{body}', "utf-8"
        )
    for source, suffix, name in (("html", "docx", "MS Word 2007 XML"), ("docx", "pdf", "")):
        command = ["soffice", "--headless", "--convert-to", f"{suffix}:{name}".rstrip(":")]
        command += ["--outdir", scratch / suffix, *(scratch / source).iterdir()]
        subprocess.run(command, check=True, capture_output=True)
    return texts


def time_real_decisions(scratch, with_ocr):
    import spacy

    texts, nlp = save_real_decisions(scratch), spacy.load("fr_factseg")
    results = {
        "decisions": len(texts),
        "words_each": sum(len(text.split()) for text in texts) // len(texts),
        "docx_over_pipeline": reading_over(scratch / "docx", lambda: list(nlp.pipe(texts))),
        "pdf_over_bare_pypdfium2": pdf_over_bare(scratch / "pdf"),
    }
    if with_ocr:
        alike, pages, seconds = 0, 0, 0.0
        for number, (text, path) in enumerate(
            zip(texts, sorted(scratch.glob("pdf/*")), strict=True)
        ):
            degrees = (number % 5 - 2) / 2 or 0.3
            path.write_bytes(files.as_scan(files.scanned(path.read_bytes(), degrees)))
            start = time.perf_counter()
            (decision,) = read_decisions(path, ocr=True)
            seconds += time.perf_counter() - start
            pages += len(decision.page_starts)
            alike += ends_alike(nlp(text), to_record(decision, nlp(decision.text)))
        results["ocr"] = {
            "same_end": alike,
            "pages": pages,
            "seconds_each": round(seconds / pages, 1),
        }
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=10_000)
    parser.add_argument("--ocr", action="store_true")
    options = parser.parse_args()
    large = options.documents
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
        sample = Path(scratch, "pdf-sample")
        in_fork(save_inputs, sample, "pdf", 100)
        results["pdf_over_bare_pypdfium2"] = in_fork(pdf_over_bare, sample)
        if BENCH.is_dir() and shutil.which("soffice"):
            results["real"] = in_fork(time_real_decisions, Path(scratch), options.ocr)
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
    print("PDF over bare pypdfium2", results["pdf_over_bare_pypdfium2"], results.get("real", ""))
    if scans := results.get("real", {}).pop("ocr", None):  # slow, so not in every run
        (HERE / "results" / "ocr.json").write_text(json.dumps(scans, indent=1) + "\n")
    (HERE / "results" / "formats.json").write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()
