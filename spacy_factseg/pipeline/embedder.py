"""Gives each sentence a vector."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, to_numpy
from thinc.types import Floats2d

from ..models.listener import VECTORS, SentenceListener
from ..models.sentences import notes
from .batching import BatchPipe


class Embedder(BatchPipe, TrainablePipe):
    """`model` maps Docs to one (sentences, nO) array each. The taggers that listen train it."""

    def __init__(self, vocab: Vocab, model: Model[list[Doc], list[Floats2d]], name: str) -> None:
        TrainablePipe.__init__(self, vocab, model, name)
        self.listener_map: dict[str, list[SentenceListener]] = {}

    # spaCy links any component that has the next five members to those that follow it.
    @property
    def listeners(self) -> list[SentenceListener]:
        return [listener for listeners in self.listener_map.values() for listener in listeners]

    @property
    def listening_components(self) -> list[str]:
        return list(self.listener_map)

    def add_listener(self, listener: SentenceListener, component_name: str) -> None:
        self.listener_map[component_name] = [listener]
        for known in self.listeners:
            known.is_last = known is listener

    def remove_listener(self, listener: SentenceListener, component_name: str) -> bool:
        return self.listener_map.pop(component_name, None) is not None

    def find_listeners(self, component: Any) -> None:
        if isinstance(listener := getattr(component, "listener", None), SentenceListener):
            self.add_listener(listener, component.name)
            if hasattr(component, "_rehearsal_model"):
                self._rehearsal_model: Model | None = getattr(self, "_rehearsal_model", None)

    def predict(self, docs: Sequence[Doc]) -> list[Floats2d]:
        return self.model.predict(list(docs))

    def set_annotations(self, docs: Sequence[Doc], vectors: list[Floats2d]) -> None:
        for doc, rows in zip(docs, vectors, strict=True):
            notes(doc)[VECTORS] = to_numpy(rows)

    def annotate(self, docs: Sequence[Doc]) -> None:
        self.set_annotations(docs, self.predict(docs))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)  # spaCy's logger expects one from each trainable pipe
        docs = [example.predicted for example in examples]
        for listener in self.listeners if docs else ():
            vectors, backprop = self.model.begin_update(docs)
            listener.batch = docs, vectors, backprop
            if before := getattr(self, "_rehearsal_model", None):
                listener.remembered = before.predict(docs)
        return losses

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        self.model.initialize()
