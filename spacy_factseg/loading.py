"""Loads a pipeline named by the user."""

from pathlib import Path
from typing import TYPE_CHECKING

from .errors import FactsegError

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_MODEL = "fr_factseg"


def load_pipeline(model: str | Path) -> "Language":
    import spacy

    try:
        return spacy.load(model)
    except OSError as error:
        raise FactsegError(
            f"Cannot load the pipeline '{model}': give an installed package or a model folder. "
            f"To install the default one, run `pip install pipelines/{DEFAULT_MODEL}` in the "
            f"spacy-factseg checkout. ({str(error).partition('. ')[0]})"
        ) from error
