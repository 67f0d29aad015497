"""The Typer application that every command attaches to."""

from typing import Any

import typer
from typer.core import TyperGroup

from ..errors import FactsegError


def say(text: str, err: bool = False) -> None:
    """Print text that may quote a decision or a file name."""
    from ..formats.writers.readable import without_controls

    typer.echo(without_controls(text), err=err)


class _PlainErrors(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except FactsegError as error:
            say(f"Error: {error}", err=True)
            raise typer.Exit(1) from error


# Typer's own tracebacks can print local variables, which here hold decisions.
app = typer.Typer(
    cls=_PlainErrors, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)


@app.callback()
def main() -> None:
    """Find the facts in court decisions."""
