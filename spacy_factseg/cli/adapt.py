"""`factseg adapt`"""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import FactsegError
from ..loading import DEFAULT_MODEL, load_pipeline
from .app import app, say
from .corpus_options import (
    AnalysisHeading,
    Corpus,
    FactsHeading,
    Headings,
    TextField,
    heading_finder,
)

_FIGURES = {
    "end_within_1": "End within one sentence",
    "both_within_1": "Start and end within one",
    "end_exact": "End exact",
}


@app.command()
def adapt(
    corpus: Corpus,
    output: Annotated[Path, typer.Option("--output", "-o", help="Folder for the new model.")],
    model: Annotated[str, typer.Option(help="The pipeline to start from.")] = DEFAULT_MODEL,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the model in the output folder.")
    ] = False,
    facts_heading: FactsHeading = None,
    analysis_heading: AnalysisHeading = None,
    headings: Headings = None,
    text_field: TextField = "text",
) -> None:
    """Teach a pipeline your court, from those of its decisions that have headings."""
    from ..corpus.collection import collect
    from ..training import adaptation

    adaptation.check_destination(output, overwrite)
    if corpus.resolve().is_relative_to(output.resolve()):
        raise FactsegError(f"The corpus is inside {output}, which the new model would replace.")
    base = load_pipeline(model)
    collection = collect(
        [corpus], heading_finder(facts_heading, analysis_heading, headings), text_field
    )
    say(collection.describe())
    outcome = adaptation.adapt(base, collection, output, say)

    say(f"\nOn the {outcome.held_back} decisions held back, with their headings removed:")
    say(f"{'':26}{'before':>8}{'after':>8}")
    for key, title in _FIGURES.items():
        say(f"{title:26}{outcome.before[key]:8.2f}{outcome.after[key]:8.2f}")
    if not outcome.is_better:
        say(f"The result is no better than {model}, which you may as well keep using.")
    say(f"Saved {output}. Use it with `factseg extract --model` or `spacy.load`.")
