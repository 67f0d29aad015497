"""The `factseg` command. Commands import spaCy when they run, so that `--help` is quick."""

from . import adapt, evaluate, extract, mine, prepare_roles, thesis, train  # noqa: F401 (importing a command registers it)
from .app import app

__all__ = ["app"]
