"""Users' files in, records out. Nothing here imports spaCy or a format library until it is used."""

from .decision import Decision, Problem
from .reading import read_decisions

__all__ = ["Decision", "Problem", "read_decisions"]
