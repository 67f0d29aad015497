"""Gives each sentence a vector."""

from collections.abc import Callable, Iterable, Sequence

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, to_numpy
from thinc.types import Floats2d

from ..errors import FactsegError
from ..models.tokens import sentence_offsets
from .annotations import SentenceVectors, set_vectors
from .batching import BatchPipe

# During an update, the batch's first Doc carries the embedder's backprop to the tagger.
BACKPROP_KEY = "factseg.backprop"


class SentenceEmbedder(BatchPipe, TrainablePipe):
    """`model` maps Docs to one (sentences, nO) array each. The next tagger's loss trains it."""

    def __init__(self, vocab: Vocab, model: Model[list[Doc], list[Floats2d]], name: str) -> None:
        TrainablePipe.__init__(self, vocab, model, name)

    def predict(self, docs: Sequence[Doc]) -> list[Floats2d]:
        _require_sentences(docs)
        return self.model.predict(list(docs))

    def set_annotations(self, docs: Sequence[Doc], vectors: list[Floats2d]) -> None:
        for doc, offsets, rows in zip(docs, sentence_offsets(docs), vectors, strict=True):
            set_vectors(doc, SentenceVectors(offsets.copy(), to_numpy(rows).copy()))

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
        if docs := [example.predicted for example in examples]:
            _require_sentences(docs)
            vectors, backprop = self.model.begin_update(docs)
            self.set_annotations(docs, vectors)
            docs[0].user_data[BACKPROP_KEY] = backprop
        return losses

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        self.model.initialize()


def _require_sentences(docs: Sequence[Doc]) -> None:
    if not all(len(doc) < 2 or doc.has_annotation("SENT_START") for doc in docs):
        raise FactsegError(
            "The Doc has no sentences. Put a factseg_sentencizer before the embedder and, in "
            "training, list it in annotating_components."
        )
