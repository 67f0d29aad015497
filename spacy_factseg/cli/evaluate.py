"""`factseg evaluate`"""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import FactsegError
from ..loading import load_base, load_pipeline
from .app import app, say, use_gpu
from .corpus_options import AnalysisHeading, FactsHeading, Headings, TextField, heading_finder

_PICTURES = (".png", ".svg", ".pdf")


@app.command()
def evaluate(
    model: Annotated[str, typer.Argument(help="An installed pipeline, or a folder.")],
    corpus: Annotated[
        Path, typer.Argument(help="Decisions with headings, corrected output, or a .spacy file.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .json file for the figures; - prints them as JSON."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(help="A .png, .svg or .pdf file for the bar plots.")
    ] = None,
    worst: Annotated[int, typer.Option(min=0, help="How many of the worst to list.")] = 10,
    offsets: Annotated[
        bool, typer.Option("--offsets", help="Print the table of offsets, for each gamma too.")
    ] = False,
    base: Annotated[str, typer.Option(help="Another pipeline to measure beside it.")] = "",
    keep_headings: Annotated[
        bool, typer.Option("--keep-headings", help="Let the pipeline see the headings.")
    ] = False,
    facts_heading: FactsHeading = None,
    analysis_heading: AnalysisHeading = None,
    headings: Headings = None,
    text_field: TextField = "text",
    gpu_id: Annotated[int, typer.Option(help="The GPU to use, or -1 for none.")] = -1,
) -> None:
    """Measure a pipeline on labelled decisions, with their headings removed."""
    _check_outputs(corpus, output, plot)

    from ..corpus.collection import collect_roles
    from ..corpus.gold_standard import read_gold_standard
    from ..evaluation.description import describe_facts
    from ..evaluation.offsets import GAMMAS, evaluate_facts

    if plot:
        from ..evaluation.plots import plot_offsets

    use_gpu(gpu_id)
    nlp = load_pipeline(model)
    if "factseg_roles" in nlp.pipe_factories.values():
        from ..evaluation.roles import describe_roles, evaluate_roles

        if plot:
            raise FactsegError("--plot draws the offsets of facts, which a roles pipeline lacks.")
        result, texts = evaluate_roles(nlp, corpus), collect_roles(corpus)
        measure = partial(evaluate_roles, corpus=corpus)
        notes = _beside_base(result, nlp, base, texts, measure, "roles_acc")
        return _report(result, "\n".join([describe_roles(result), *notes]), output)
    find_headings = heading_finder(facts_heading, analysis_heading, headings)
    texts = read_gold_standard(corpus, find_headings, text_field, partial(say, err=True))
    if not keep_headings:
        texts = [text.without_headings() for text in texts]
    result = evaluate_facts(nlp, texts, worst, GAMMAS if offsets or output or plot else ())
    measure = partial(evaluate_facts, texts=texts, worst=0)
    notes = _beside_base(result, nlp, base, texts, measure, "end_within_1")
    _report(result, describe_facts(result, notes, offsets), output)
    if plot:
        plot_offsets({"Decisions": result["offsets"]}, plot)


def _beside_base(
    result: dict[str, Any], nlp: Any, base: str, texts: Sequence[Any], measure: Callable, key: str
) -> list[str]:
    """Add the base's figure to `result`, and say what makes either figure too good."""
    from ..training.saving import count_trained_on

    result["trained_on"] = count_trained_on(nlp, texts)
    notes, seen = [], {"This pipeline": result["trained_on"]}
    if other := load_base(base):
        seen = {"The base": count_trained_on(other, texts)} | seen
        # A base whose weights did not fit may not even do the same task.
        with suppress(FactsegError):
            result["base"] = {key: measure(other)[key], "trained_on": seen["The base"]}
            notes.append(f"{key}: {result[key]:.3f}, and {result['base'][key]:.3f} for {base}.")
    return notes + [
        f"{name} was trained on {count} of these {len(texts)} decisions, which flatters it."
        for name, count in seen.items()
        if count
    ]


def _check_outputs(corpus: Path, output: Path | None, plot: Path | None) -> None:
    if output and str(output) != "-":
        if output.suffix.lower() != ".json" or output.is_dir():
            raise FactsegError(f"--output takes a .json file or -, not {output}.")
        if output.exists() and output.resolve().is_relative_to(corpus.resolve()):
            raise FactsegError(f"{output} is in the corpus. Write the figures somewhere else.")
    if plot and (plot.suffix.lower() not in _PICTURES or plot.is_dir()):
        raise FactsegError(f"--plot takes a {', '.join(_PICTURES)} file, not {plot}.")


def _report(result: dict[str, Any], description: str, output: Path | None) -> None:
    as_json = json.dumps(result, indent=1)
    say(as_json if str(output) == "-" else description)
    if output and str(output) != "-":
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(f"{as_json}\n")
