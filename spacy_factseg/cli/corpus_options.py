"""Options shared by the commands that read a labelled corpus."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ..lang.headings import HeadingFinder

Corpus = Annotated[
    Path, typer.Argument(help="Decisions with headings, or corrected output: a file or a folder.")
]
TextField = Annotated[str, typer.Option(help="The field of a table or JSON row with the text.")]
FactsHeading = Annotated[
    list[str] | None, typer.Option(help="A heading that opens the facts. May be repeated.")
]
AnalysisHeading = Annotated[
    list[str] | None, typer.Option(help="A heading that ends the facts. May be repeated.")
]
Headings = Annotated[Path | None, typer.Option(help="A YAML file of more heading phrases.")]


def heading_finder(
    facts: list[str] | None, analysis: list[str] | None, file: Path | None
) -> "HeadingFinder":
    from ..lang.headings import HeadingFinder, read_phrases

    phrases = read_phrases(file) if file else {}
    for kind, named in (("facts", facts), ("analysis", analysis)):
        phrases[kind] = [*phrases.get(kind, ()), *(named or ())]
    return HeadingFinder(phrases)


def listed_paths(option: str) -> list[Path]:
    return [Path(path.strip()) for path in option.split(",") if path.strip()]
