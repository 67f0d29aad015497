"""Options that vary a config. A workflow variable always has a value, so none is a flag."""

import re
from enum import StrEnum
from typing import Annotated, Any

import typer


class Switch(StrEnum):
    ON = "true"
    OFF = "false"


Encoder = Annotated[
    str, typer.Option(help="A transformer's name or folder, in the config's place.")
]
Plsda = Annotated[int, typer.Option(min=1, max=3, help="Enlarge the training text 2 or 3 times.")]
Normalise = Annotated[
    Switch,
    typer.Option(case_sensitive=False, help="Train with full stops for breaks, as the thesis did."),
]


def config_overrides(arguments: list[str]) -> dict[str, Any]:
    """`--section.key value` or `section.key=value`, since a project run drops dashes."""
    from spacy.cli._util import parse_config_overrides

    return parse_config_overrides([re.sub(r"^(?=\w+(\.\w+)+=)", "--", a) for a in arguments])
