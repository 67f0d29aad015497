"""Options that vary a config. A workflow variable always has a value, so none is a flag."""

from enum import StrEnum
from typing import Annotated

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
