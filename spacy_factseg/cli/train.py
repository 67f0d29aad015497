"""`factseg train` and `factseg package`"""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import FactsegError
from ..loading import DEFAULT_MODEL, load_base
from .app import app, use_gpu
from .variant_options import Encoder, Normalise, Plsda, Switch, config_overrides


@app.command(
    rich_help_panel="Steps of the workflow",
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
def train(
    ctx: typer.Context,
    config: Annotated[Path, typer.Argument(help="A training config.")],
    corpus: Annotated[Path, typer.Argument(help="The folder that `factseg mine` wrote.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="Folder for model-best.")],
    base: Annotated[
        str, typer.Option(help="The pipeline to start from, or 'none'.")
    ] = DEFAULT_MODEL,
    gpu_id: Annotated[int, typer.Option(help="The GPU to use, or -1 for none.")] = -1,
    encoder: Encoder = "",
    plsda: Plsda = 1,
    normalise: Normalise = Switch.OFF,
) -> None:
    """Train a pipeline. Further options override the config: --workflow.epochs 5."""
    from spacy.cli._util import show_validation_error
    from spacy.util import load_config

    from ..training.loop import train_pipeline
    from ..training.variants import variant

    if not config.is_file():
        known = ", ".join(sorted(path.stem for path in config.parent.glob("*.cfg")))
        raise FactsegError(f"There is no config {config}. Beside it are: {known or 'none'}.")
    use_gpu(gpu_id)
    overrides = config_overrides(ctx.args)
    with show_validation_error(config, hint_fill=False):
        settings = variant(
            load_config(config), encoder=encoder, plsda=plsda, normalise=normalise is Switch.ON
        )
        start = load_base(base)
        train_pipeline(settings, corpus, output, base=start, overrides=overrides, use_gpu=gpu_id)


@app.command(rich_help_panel="Steps of the workflow")
def package(
    model: Annotated[Path, typer.Argument(help="A trained pipeline's folder.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="Folder for the wheel.")],
) -> None:
    """Build a wheel that pip can install."""
    from ..training.packaging import build_wheel

    typer.echo(f"Built {build_wheel(model, output)}")
