"""`factseg extract`: from files to facts."""

import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import FactsegError
from .app import app

if TYPE_CHECKING:
    from ..extraction import Job
    from ..extraction.batches import Result

_SKIPS_NAMED = 10


@app.command()
def extract(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PATH",
            help="Files, folders or archives; - or nothing for standard input.",
            show_default=False,
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="A .jsonl, .csv, .parquet, .spacy, .html or .txt file; - prints JSON Lines. "
            "Without it, the facts are printed as text.",
        ),
    ] = None,
    model: Annotated[str, typer.Option(help="An installed pipeline, or a folder.")] = "fr_factseg",
    text_field: Annotated[
        str, typer.Option(help="The field that holds the text in a table or in JSON.")
    ] = "text",
    ocr: Annotated[bool, typer.Option("--ocr", help="Read scanned pages with Tesseract.")] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the output if it exists.")
    ] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Finish an interrupted JSON Lines run.")
    ] = False,
    csv_separator: Annotated[
        str, typer.Option(help="For a .csv output.", show_default="what Excel expects here")
    ] = "",
    workers: Annotated[
        int | None,
        typer.Option(min=1, help="Processes, or Ray actors.", show_default="all cores if it pays"),
    ] = None,
    ray: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="Run on this Ray cluster, or on a new one with 'local'."
        ),
    ] = None,
    gpus: Annotated[float, typer.Option(min=0, help="GPUs for each Ray actor.")] = 0,
) -> None:
    """Find the facts in documents, web pages, e-mail, tables and archives."""
    from ..extraction import Job

    if not paths and sys.stdin.isatty():
        raise FactsegError("Give the files or folders to read: factseg extract PATH...")
    _run(
        Job(
            paths=paths or ["-"],
            output=output,
            model=model,
            text_field=text_field,
            ocr=ocr,
            overwrite=overwrite,
            resume=resume,
            csv_separator=csv_separator,
            workers=workers,
            ray=ray,
            gpus=gpus,
        )
    )


def _run(job: "Job") -> None:
    from tqdm import tqdm

    from ..extraction import Summary, extract_files
    from ..formats.walking import list_files
    from ..formats.writers.readable import without_controls

    # A bar would be torn apart by facts printed on the same screen.
    shown = sys.stderr.isatty() and not (str(job.output or "-") == "-" and sys.stdout.isatty())
    total = sum(getattr(file, "size", 0) for file in list_files(job.paths)) if shown else 0
    bar = tqdm(total=total or None, unit="B", unit_scale=True, leave=False, disable=not shown)
    summary = Summary()
    skips = 0

    def report(result: "Result") -> None:
        nonlocal skips
        for problem in result.problems:
            skips += problem.skipped
            if not problem.skipped or skips <= _SKIPS_NAMED:
                line = f"{'Skipped' if problem.skipped else 'Failed'}: {problem}"
                bar.write(without_controls(line), file=sys.stderr)
        for hint in result.hints:  # they may come from a worker, and are said once, here
            with bar.external_write_mode(sys.stderr):
                warnings.warn(hint, stacklevel=1)
        bar.set_postfix_str(f"{summary.done:,} done", refresh=False)
        bar.update(result.input_bytes)

    try:
        with bar:
            extract_files(job, summary, report)
    except (FactsegError, KeyboardInterrupt):
        if summary != Summary():
            typer.echo(summary, err=True)
        if summary.done and job.suffix == ".jsonl" and Path(f"{job.output}.partial").is_file():
            typer.echo(f"{job.output} is unfinished: add --resume to go on.", err=True)
        raise
    typer.echo(summary, err=True)
    if summary.failed:
        raise typer.Exit(1)
