"""`factseg teach` and `factseg compare`"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import FactsegError
from ..loading import DEFAULT_MODEL, load_pipeline
from .app import app, use_gpu
from .corpus_options import TextField
from .variant_options import Encoder, Normalise, Switch, config_overrides

if TYPE_CHECKING:
    from ..formats import Decision

MinedCorpus = Annotated[Path, typer.Argument(help="The folder that `factseg mine` wrote.")]
Unlabelled = Annotated[Path, typer.Argument(help="Decisions for the teacher to label.")]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for none.")]


@app.command(rich_help_panel="Steps of the workflow")
def teach(
    teacher: Annotated[str, typer.Argument(help="An installed pipeline, or a folder.")],
    corpus: MinedCorpus,
    unlabelled: Unlabelled,
    output: Annotated[Path, typer.Option("--output", "-o", help="Folder for the new corpus.")],
    text_field: TextField = "text",
    gpu_id: GpuId = -1,
) -> None:
    """Copy a mined corpus, with the decisions and roles that it lacks from a teacher."""
    from ..training.teaching import write_student_corpus

    use_gpu(gpu_id)
    decisions = _read(unlabelled, text_field)
    if not (taught := write_student_corpus(load_pipeline(teacher), decisions, corpus, output)):
        raise FactsegError(f"The teacher found facts in no decision that {corpus} lacks.")
    typer.echo(f"The teacher labelled {taught} decisions. Wrote the corpus to {output}.")


@app.command(
    rich_help_panel="Steps of the workflow",
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
def compare(
    ctx: typer.Context,
    configs: Annotated[Path, typer.Argument(help="The folder of configs.")],
    corpus: MinedCorpus,
    unlabelled: Unlabelled,
    output: Annotated[Path, typer.Option("--output", "-o", help="Folder for the pipelines.")],
    metrics: Annotated[Path, typer.Option(help="The JSON file of results.")],
    systems: Annotated[str, typer.Option(help="Names separated by commas, or 'all'.")] = "all",
    encoder: Encoder = "",
    normalise: Normalise = Switch.OFF,
    base: Annotated[
        str, typer.Option(help="What the small pipelines start from, or 'none'.")
    ] = DEFAULT_MODEL,
    text_field: TextField = "text",
    gpu_id: GpuId = -1,
) -> None:
    """Train and test the thesis's systems. Further options override every config."""
    from spacy.cli._util import show_validation_error

    from ..training.comparison import Comparison, describe_rows

    use_gpu(gpu_id)
    comparison = Comparison(
        configs=configs,
        corpus=corpus,
        output=output,
        unlabelled=_read(unlabelled, text_field),
        encoder=encoder,
        normalise=normalise is Switch.ON,
        base=base,
        overrides=config_overrides(ctx.args),
        use_gpu=gpu_id,
    )
    rows: dict[str, Any] = {}
    with show_validation_error(hint_fill=False):
        for name in comparison.plan(systems):
            typer.echo(f"== {name}")
            rows[name] = comparison.run(name)
            metrics.parent.mkdir(parents=True, exist_ok=True)
            metrics.write_text(json.dumps(rows, indent=1))
    typer.echo(describe_rows(rows))
    try:
        from ..evaluation.plots import plot_offsets
    except FactsegError as missing:
        typer.echo(missing, err=True)
    else:
        tables = {name.replace("_", "\n"): row["offsets"] for name, row in rows.items()}
        plot_offsets(tables, metrics.with_suffix(".png"))


def _read(path: Path, text_field: str) -> Iterator["Decision"]:
    from ..formats import Problem, read_decisions
    from ..formats.writers.readable import without_controls

    def tell(problem: Problem) -> None:
        if not problem.skipped:
            typer.echo(without_controls(f"Could not read {problem}"), err=True)

    if not path.exists():
        raise FactsegError(f"The corpus does not exist: {path}")
    return read_decisions(path, text_field=text_field, on_problem=tell)
