"""The Typer application that every command attaches to."""

import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import typer
from typer.core import TyperGroup

from ..errors import FactsegError
from ..hints import hints_to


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
    from thinc.compat import has_gpu

    if gpu_id < 0:
        return
    if not has_gpu:
        raise FactsegError(
            "--gpu-id needs a GPU and CuPy: run `pip install '.[gpu]'` in the checkout, "
            "or leave the option out."
        )
    require_gpu(gpu_id)


def _describe(error: OSError) -> str:
    place = error.filename
    try:
        sys.stdout.flush()
    except OSError:
        place = place or "standard output"
        with suppress(OSError):  # else Python tries again at exit, and complains of that too
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return f"{place}: {error.strerror}." if place else f"{error.strerror}."


class _PlainErrors(TyperGroup):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        """A full disk or a forbidden folder, for any command. Typer handles a closed pipe."""
        try:
            return super().main(*args, **kwargs)
        except OSError as error:
            if not error.strerror:
                raise
            say(f"Error: {_describe(error)}", err=True)
            sys.exit(1)

    def invoke(self, ctx: Any) -> Any:
        say_once = cache(lambda hint: say(f"Note: {hint}", err=True))
        try:
            with _cleaning_up_on_sigterm(), warnings.catch_warnings(), hints_to(say_once):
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
