"""`factseg prepare-roles`"""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import FactsegError
from ..loading import load_pipeline
from .app import app

_STARTER_NOTICE = (
    "This is the starter corpus: a few model-written judgments that show the workflow. Its "
    "scores mean little. Use your own with `spacy project run roles . --vars.roles_corpus DIR`."
)


@app.command(rich_help_panel="Steps of the workflow")
def prepare_roles(
    corpus: Annotated[
        Path, typer.Argument(help="Sentence<TAB>label files or Label Studio JSON, or a folder.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="Folder for the DocBin files.")],
    test: Annotated[str, typer.Option(help="A test set. Without one, 15% is set aside.")] = "",
    extra: Annotated[
        str, typer.Option(help="More labelled sets, for training only, separated by commas.")
    ] = "",
    unlabelled: Annotated[str, typer.Option(help="Judgments for --teacher to label.")] = "",
    teacher: Annotated[str, typer.Option(help="A roles pipeline to distil.")] = "",
    keep_labels: Annotated[
        bool, typer.Option("--keep-labels", help="Do not rename public labels to the seven roles.")
    ] = False,
    gpu_id: Annotated[int, typer.Option(help="The teacher's GPU, or -1 for none.")] = -1,
) -> None:
    """Split labelled sentences into a corpus for a roles pipeline."""
    if bool(unlabelled) != bool(teacher):
        raise FactsegError("--unlabelled and --teacher go together.")

    from spacy.cli._util import setup_gpu

    from ..corpus.role_files import labels_of
    from ..corpus.roles import collect_roles, split_roles, taught_by, write_roles
    from ..formats import read_decisions

    texts = collect_roles(corpus, keep_labels)
    tests = collect_roles(Path(test), keep_labels) if test else []
    sources = [Path(path.strip()) for path in extra.split(",") if path.strip()]
    extras = [text for source in sources for text in collect_roles(source, keep_labels)]
    if teacher:
        setup_gpu(gpu_id, silent=True)
        decisions = ((decision.text, decision.id) for decision in read_decisions(unlabelled))
        extras += taught_by(load_pipeline(teacher), decisions)
    splits = split_roles(texts, tests, extras)
    write_roles(output, splits)

    labels = labels_of(splits["train"])
    typer.echo(f"Labels: {', '.join(labels)}")
    if dropped := len(texts + tests + extras) - sum(map(len, splits.values())):
        typer.echo(f"Left out {dropped} documents that overlap another split.")
    typer.echo(f"Wrote {', '.join(f'{len(s)} {name}' for name, s in splits.items())} to {output}.")
    if corpus.resolve().parts[-2:] == ("assets", "roles"):
        typer.echo(_STARTER_NOTICE)
