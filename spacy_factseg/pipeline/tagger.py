"""Gives each sentence a probability for each label, from the whole document."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, to_numpy
from thinc.types import Floats2d

from ..corpus.labelled import MODEL_WRITTEN
from ..errors import FactsegError
from ..models.familiarity import familiarity, nothing_seen, with_pairs_of
from ..models.tagger import pad, torch_module, unpad
from ..models.threads import one_thread
from .annotations import SentenceTags, get_vectors, set_tags
from .batching import BatchPipe
from .embedder import BACKPROP_KEY, SentenceEmbedder
from .gold import allowed_labels

# One more recurrent step costs about as much as this many padded sentences.
_STEP_COST = 12
# The model attribute that remembers the training text's word pairs.
_SEEN = "seen_pairs"


class SentenceTagger(BatchPipe, TrainablePipe):
    """Learns from the spans in `reference.spans[spans_key]`, which may overlap or leave gaps."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model[list[Floats2d], list[Floats2d]],
        name: str,
        spans_key: str,
        track_familiarity: bool,
    ) -> None:
        TrainablePipe.__init__(self, vocab, model, name)
        self.spans_key = spans_key
        self.cfg: dict[str, Any] = {"labels": [], "width": None}
        if track_familiarity:
            model.attrs[_SEEN] = nothing_seen()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def add_label(self, label: str) -> int:
        if label in self.labels:
            return 0
        if self.cfg["width"] is not None:
            raise FactsegError(f"Cannot add the label {label} to a tagger that is initialised.")
        self.cfg["labels"].append(label)
        return 1

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
    ) -> None:
        before = nlp.components[: nlp.component_names.index(self.name)] if nlp else []
        embedders = [pipe for _, pipe in before if isinstance(pipe, SentenceEmbedder)]
        if not embedders:
            raise FactsegError("Put a factseg_embedder before the tagger.")
        if labels is None:
            groups = (example.reference.spans.get(self.spans_key, ()) for example in get_examples())
            labels = sorted({span.label_ for group in groups for span in group})
        known = torch_module(self.model).head.known_labels()
        if not (labels := list(dict.fromkeys([*known, *self.labels, *labels]))):
            raise FactsegError(f'No training example has spans in doc.spans["{self.spans_key}"].')
        self._build({"labels": labels, "width": embedders[-1].model.get_dim("nO")})

    def _build(self, cfg: Any) -> None:
        self.cfg = dict(cfg)
        if cfg["width"] is not None:
            module = torch_module(self.model)
            module.build(cfg["width"], self.labels)
            self.model.shims[0].to_device(self.model.ops.device_type, self.model.ops.device_id)

    def predict(self, docs: Sequence[Doc]) -> list[Any]:
        if self.cfg["width"] is None:
            raise FactsegError(f"'{self.name}' is not trained. Load a pipeline or initialize it.")
        vectors = [get_vectors(doc).vectors for doc in docs]
        probabilities = [np.zeros((0, len(self.labels)), dtype=np.float32)] * len(docs)
        with one_thread():
            for group in _similar_lengths([len(rows) for rows in vectors]):
                predicted = self.model.predict([vectors[i] for i in group])
                for i, rows in zip(group, predicted, strict=True):
                    probabilities[i] = to_numpy(rows)
        return probabilities

    def set_annotations(self, docs: Sequence[Doc], probabilities: list[Any]) -> None:
        labels, head = self.labels, torch_module(self.model).head
        seen = self.model.attrs.get(_SEEN)
        shares = [None] * len(docs) if seen is None else familiarity(docs, seen)
        for doc, rows, share in zip(docs, probabilities, shares, strict=True):
            offsets = get_vectors(doc).offsets
            set_tags(doc, SentenceTags(offsets, labels, *head.split_path(rows), familiarity=share))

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
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        if not any(len(example.predicted) for example in examples):
            return losses
        backprop_embedder = examples[0].predicted.user_data.pop(BACKPROP_KEY, None)
        examples_with_text = [example for example in examples if len(example.predicted)]
        vectors = [get_vectors(example.predicted).vectors for example in examples_with_text]
        with one_thread():
            scores, backprop = self.model.begin_update(vectors)
            loss, d_scores = self.get_loss(examples_with_text, scores)
            d_vectors = iter(backprop(d_scores))
        if backprop_embedder:
            empty = self.model.ops.alloc2f(0, self.cfg["width"])
            backprop_embedder([next(d_vectors) if len(eg.predicted) else empty for eg in examples])
        # Invented decisions teach a court's wording far better than they teach its boundaries.
        docs = [eg.predicted for eg in examples if not eg.reference.user_data.get(MODEL_WRITTEN)]
        if docs and _SEEN in self.model.attrs:
            self.model.attrs[_SEEN] = with_pairs_of(docs, self.model.attrs[_SEEN])
        if sgd is not None:
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def get_loss(
        self, examples: Iterable[Example], scores: list[Floats2d]
    ) -> tuple[float, list[Floats2d]]:
        allowed: list[Any] = [
            allowed_labels(
                eg.reference, self.spans_key, get_vectors(eg.predicted).offsets, self.labels
            )
            for eg in examples
        ]
        padded, lengths = pad(self.model, scores)
        head = torch_module(self.model).head
        loss = head.loss(padded.requires_grad_(), lengths, pad(self.model, allowed)[0].bool())
        loss.backward()
        assert padded.grad is not None
        return loss.item(), unpad(self.model, padded.grad, scores)

    # The layers' sizes are in `cfg`, so it is read before the weights.
    def from_disk(self, path: Path | str, *, exclude: Sequence[str] = ()) -> Self:
        self._build(srsly.read_json(Path(path) / "cfg"))
        return TrainablePipe.from_disk(self, Path(path), exclude=exclude)

    def from_bytes(self, data: bytes, *, exclude: Sequence[str] = ()) -> Self:
        parts: Any = srsly.msgpack_loads(data)
        self._build(srsly.json_loads(parts["cfg"]))
        return TrainablePipe.from_bytes(self, data, exclude=exclude)


def _similar_lengths(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indices of the non-empty documents, in groups that waste little on padding."""
    order = sorted(filter(lengths.__getitem__, range(len(lengths))), key=lambda i: -lengths[i])
    group: list[int] = []
    for position, i in enumerate(order):
        if group:
            padding_saved = (lengths[group[0]] - lengths[i]) * (len(order) - position)
            if 2 * lengths[i] < lengths[group[0]] and padding_saved > _STEP_COST * lengths[i]:
                yield group
                group = []
        group.append(i)
    if group:
        yield group
