"""`factseg prepare-roles`"""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import FactsegError
from ..loading import load_pipeline
from .app import app, use_gpu
from .corpus_options import listed_paths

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

    from ..corpus.collection import collect_roles
    from ..corpus.docbin import write_splits
    from ..corpus.labelled import roles_of
    from ..corpus.splits import split, without_overlap
    from ..formats import read_decisions
    from ..training.teaching import taught_by

    texts = collect_roles(corpus, keep_labels)
    tests = collect_roles(Path(test), keep_labels) if test else []
    extras = [text for source in listed_paths(extra) for text in collect_roles(source, keep_labels)]
    if teacher:
        use_gpu(gpu_id)
        taught = list(taught_by(load_pipeline(teacher), read_decisions(unlabelled)))
        if not any(text.roles for text in taught):
            raise FactsegError(f"The teacher gave no role in {unlabelled}. Is it a roles pipeline?")
        extras += taught
    splits = split(without_overlap(texts, tests), (90, 10, 0)) if tests else split(texts)
    splits = splits._replace(test=tests or splits.test, extra=extras).apart()
    write_splits(output, splits)

    labels = roles_of(splits.train)
    typer.echo(f"Labels: {', '.join(labels)}")
    if dropped := len(texts + tests + extras) - sum(map(len, splits)):
        typer.echo(f"Left out {dropped} documents that overlap another split.")
    sizes = (f"{len(part)} {name}" for name, part in splits._asdict().items())
    typer.echo(f"Wrote {', '.join(sizes)} to {output}.")
    if corpus.resolve().parts[-2:] == ("assets", "roles"):
        typer.echo(_STARTER_NOTICE)
