"""`factseg mine`"""

import json
import re
from pathlib import Path
from typing import Annotated

import typer

from ..errors import FactsegError
from .app import app, say
from .corpus_options import (
    AnalysisHeading,
    Corpus,
    FactsHeading,
    Headings,
    TextField,
    heading_finder,
    listed_paths,
)

_STARTER_NOTICE = (
    "This is the starter corpus: a few model-written decisions that show the workflow. Its "
    "scores mean little. Use your own with `spacy project run all . --vars.corpus DIR`."
)


@app.command(rich_help_panel="Steps of the workflow")
def mine(
    corpus: Corpus,
    output: Annotated[Path, typer.Option("--output", "-o", help="Folder for the DocBin files.")],
    split: Annotated[str, typer.Option(help="Training/development/test shares.")] = "75/10/15",
    extra: Annotated[
        str, typer.Option(help="More corpora, for training only, separated by commas.")
    ] = "",
    labels: Annotated[
        str, typer.Option(help="Labels kept apart from their texts: files or folders, with commas.")
    ] = "",
    facts_heading: FactsHeading = None,
    analysis_heading: AnalysisHeading = None,
    headings: Headings = None,
    text_field: TextField = "text",
) -> None:
    """Label decisions by their headings, and split them into a training corpus."""
    from ..corpus.collection import collect
    from ..corpus.docbin import write_splits
    from ..corpus.labelling.stored import read_stored_labels
    from ..corpus.splits import split as split_texts

    if not re.fullmatch(r"[1-9]\d*/[1-9]\d*/[1-9]\d*", split):
        raise FactsegError(f"--split takes three whole shares, such as 75/10/15, not '{split}'.")
    find_headings = heading_finder(facts_heading, analysis_heading, headings)
    stored = read_stored_labels(listed_paths(labels))
    collection = collect([corpus], find_headings, text_field, stored=stored)
    say(collection.describe())
    splits = split_texts(collection.texts, [int(share) for share in split.split("/")])
    if extra:
        added = collect(listed_paths(extra), find_headings, "text", collection.duplicates, stored)
        splits = splits._replace(train=[*splits.train, *added.texts])
        say(f"For training only: {added.describe()}")
    write_splits(output, splits)
    sizes = {name: len(texts) for name, texts in splits._asdict().items() if texts}
    report = json.dumps({"splits": sizes} | collection.report(), ensure_ascii=False, indent=1)
    (output / "report.json").write_text(report, encoding="utf-8")
    say(f"Wrote {', '.join(f'{n} {name}' for name, n in sizes.items())} to {output}.")
    if corpus.resolve().parts[-2:] == ("assets", "starter"):
        say(_STARTER_NOTICE)
