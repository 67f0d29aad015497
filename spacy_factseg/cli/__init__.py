"""The `factseg` command. Commands import spaCy when they run, so that `--help` is quick."""

from .app import app

__all__ = ["app"]
