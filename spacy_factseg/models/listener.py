"""The layer through which a tagger reads its embedder's vectors, and trains that embedder."""

from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from ..errors import FactsegError
from .sentences import notes

VECTORS = "vectors"


class SentenceListener(Model):
    """As spaCy's Tok2VecListener: an update's vectors are handed over, others lie on the Docs."""

    def __init__(self) -> None:
        super().__init__("sentence_listener", _forward)
        # The last listener takes the vectors off the Docs.
        self.is_last = True
        self.batch: tuple[list[Doc], list[Floats2d], Callable] | None = None
        # The same batch as the embedder saw it before training was resumed.
        self.remembered: list[Floats2d] | None = None


def _forward(listener: Any, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    if is_train and listener.batch:
        (embedded, vectors, backprop), listener.batch = listener.batch, None
        if list(map(len, embedded)) == list(map(len, docs)):
            return vectors, backprop
    read = dict.pop if listener.is_last else dict.__getitem__
    try:
        return [read(notes(doc), VECTORS) for doc in docs], lambda gradients: []
    except KeyError:
        raise FactsegError(
            "The Doc has no sentence vectors. Put a factseg_embedder before the tagger. If it is "
            "frozen, list it in annotating_components."
        ) from None
