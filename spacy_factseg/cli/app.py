"""The Typer application that every command attaches to."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer
from typer.core import TyperGroup

from ..errors import FactsegError


def say(text: str, err: bool = False) -> None:
    """Print text that may quote a decision or a file name."""
    from ..formats.writers.readable import without_controls

    typer.echo(without_controls(text), err=err)


@contextmanager
def _cleaning_up_on_sigterm() -> Iterator[None]:
    """Python's default is to die on the spot, leaving decisions in temporary folders."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


def use_gpu(gpu_id: int) -> None:
    from spacy import require_gpu
    from thinc.util import has_cupy_gpu, has_torch_mps_gpu

    if gpu_id < 0:
        return
    if not (has_cupy_gpu or has_torch_mps_gpu):
        raise FactsegError(
            "--gpu-id needs a GPU and CuPy: run `pip install '.[gpu]'` in the checkout, "
            "or leave the option out."
        )
    require_gpu(gpu_id)


class _PlainErrors(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            with _cleaning_up_on_sigterm():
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
