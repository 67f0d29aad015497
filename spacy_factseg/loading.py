"""Loads a pipeline named by the user."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import FactsegError

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_MODEL = "fr_factseg"


def load_pipeline(model: str | Path, **settings: Any) -> "Language":
    import spacy

    try:
        return spacy.load(model, **settings)
    except (OSError, ValueError, ImportError) as error:
        if Path(model).exists() or spacy.util.is_package(str(model)):
            raise FactsegError(f"Cannot load the pipeline {model}: {error}") from error
        problem = f"No pipeline '{model}': it is neither an installed package nor a folder."
        if model in (DEFAULT_MODEL, "en_factseg"):
            problem += f" In the spacy-factseg checkout, run `pip install pipelines/{model}`."
        raise FactsegError(problem) from error


def load_base(name: str) -> "Language | None":
    """A workflow variable always has a value, so "none" stands for no pipeline."""
    return None if name.lower() in ("none", "") else load_pipeline(name)
