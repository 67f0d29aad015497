"""Gives each sentence a probability for each label, from the whole document."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import srsly
import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, to_numpy
from thinc.types import Floats2d

from ..decoding.account import EVENT, OUTCOME
from ..errors import FactsegError
from ..labels import MODEL_WRITTEN, ROLE_COLUMNS, ROLES_KEY, SECTIONS
from ..models.hashed.familiarity import familiarity, nothing_seen, with_pairs_of
from ..models.listener import SentenceListener
from ..models.rows import split_rows
from ..models.sentences import sentence_offsets
from ..models.tagger.network import network_of
from ..models.torch_layer import one_thread
from .annotations import SentenceTags, set_tags
from .batching import BatchPipe
from .embedder import Embedder
from .projection import allowed_labels, span_parts

# The model attribute that remembers the training text's word pairs.
_SEEN = "seen_pairs"
# And the one that counts the sentences of each role. A corpus of headings alone teaches no roles.
_ROLE_COUNTS, _ENOUGH = "role_counts", 200


class Tagger(BatchPipe, TrainablePipe):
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
        self.spans_key, self.listener = spans_key, SentenceListener()
        self.cfg: dict[str, Any] = {"labels": [], "width": None}
        if track_familiarity:
            model.attrs[_SEEN] = nothing_seen()
        if network_of(model).role_head:
            model.attrs[_ROLE_COUNTS] = np.zeros(len(ROLE_COLUMNS), dtype=np.int64)
            # `nlp.resume_training` puts a copy of the model here. It teaches the roles of
            # sentences that have none, so that headings alone do not wear them away.
            self._rehearsal_model: Model | None = None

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
        embedders = [pipe for _, pipe in before if isinstance(pipe, Embedder)]
        if not embedders:
            raise FactsegError("Put a factseg_embedder before the tagger.")
        known = network_of(self.model).head.known_labels()
        if labels is None:
            groups = (example.reference.spans.get(self.spans_key, ()) for example in get_examples())
            found = {span.label_ for group in groups for span in group}
            # A head that knows its sections may leave some out.
            labels = sorted(found - set(SECTIONS) if known else found)
        if not (labels := list(dict.fromkeys([*known, *self.labels, *labels]))):
            raise FactsegError(f'No training example has spans in doc.spans["{self.spans_key}"].')
        self._build({"labels": labels, "width": embedders[-1].model.get_dim("nO")})

    def _build(self, cfg: Any) -> None:
        self.cfg = dict(cfg)
        if cfg["width"] is not None:
            network_of(self.model).build(cfg["width"], self.labels)
            self.model.shims[0].to_device(self.model.ops.device_type, self.model.ops.device_id)

    def predict(self, docs: Sequence[Doc]) -> list[SentenceTags]:
        if self.cfg["width"] is None:
            raise FactsegError(f"'{self.name}' is not trained. Load a pipeline or initialize it.")
        vectors, labels = self.listener.predict(list(docs)), self.labels
        offsets = sentence_offsets(docs)
        network, has_roles = network_of(self.model), _knows_roles(self.model)
        if not any(counts := [len(rows) for rows in vectors]):
            none, no_roles = (np.zeros((0, len(n)), dtype="f") for n in (labels, ROLE_COLUMNS))
            tags = SentenceTags(offsets[0], labels, none)
            return [tags._replace(roles=no_roles) if has_roles else tags] * len(docs)
        with one_thread():
            scores, role_scores = network.split(_on_cpu(self.model.predict(vectors)))
            probabilities, paths = network.head.decode(scores, counts)
            roles = split_rows(role_scores.softmax(dim=1).numpy(), counts)
        roles = [rows.copy() if has_roles else None for rows in roles]
        seen = self.model.attrs.get(_SEEN)
        shares = [None] * len(docs) if seen is None else familiarity(docs, seen)
        found: Any = zip(offsets, probabilities, paths, shares, roles, strict=True)
        return [SentenceTags(rows, labels, *rest) for rows, *rest in found]

    def set_annotations(self, docs: Sequence[Doc], tags: list[SentenceTags]) -> None:
        for doc, tagged in zip(docs, tags, strict=True):
            set_tags(doc, tagged)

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
        vectors, backprop_embedder = self.listener.begin_update([eg.predicted for eg in examples])
        with one_thread():
            scores, backprop = self.model.begin_update(vectors)
            loss, d_scores = self.get_loss(examples, scores, self._remembered(vectors))
            d_vectors = backprop(d_scores)
        backprop_embedder(d_vectors)
        # Invented decisions teach a court's wording far better than they teach its boundaries.
        docs = [eg.predicted for eg in examples if not eg.reference.user_data.get(MODEL_WRITTEN)]
        if docs and _SEEN in self.model.attrs:
            self.model.attrs[_SEEN] = with_pairs_of(docs, self.model.attrs[_SEEN])
        if sgd is not None:
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def _remembered(self, vectors: list[Floats2d]) -> list[Floats2d] | None:
        before = getattr(self, "_rehearsal_model", None)
        vectors, self.listener.remembered = self.listener.remembered or vectors, None
        return before.predict(vectors) if before and _knows_roles(before) else None

    def get_loss(
        self,
        examples: Iterable[Example],
        scores: list[Floats2d],
        remembered: list[Floats2d] | None = None,
    ) -> tuple[float, list[Floats2d]]:
        examples, counts = list(examples), [len(rows) for rows in scores]
        offsets = sentence_offsets([example.predicted for example in examples])

        def allowed(key: str, labels: Sequence[str]) -> torch.Tensor:
            pairs = zip((span_parts(eg.reference, key) for eg in examples), offsets, strict=True)
            return _on_cpu([allowed_labels(parts, rows, labels) for parts, rows in pairs])

        network, joined = network_of(self.model), _on_cpu(scores).requires_grad_()
        label_scores, role_scores = network.split(joined)
        loss = network.head.batch_loss(label_scores, counts, allowed(self.spans_key, self.labels))
        if network.role_head:
            before = network.split(_on_cpu(remembered))[1] if remembered else None
            roles = allowed(ROLES_KEY, ROLE_COLUMNS)
            loss += network.role_head.loss(role_scores, roles, before)
            seen = roles[roles.sum(dim=1) == 1].sum(dim=0).numpy()
            self.model.attrs[_ROLE_COUNTS] = self.model.attrs[_ROLE_COUNTS] + seen
        loss.backward()
        assert joined.grad is not None
        return loss.item(), split_rows(joined.grad.numpy(), counts)

    # The layers' sizes are in `cfg`, so it is read before the weights.
    def from_disk(self, path: Path | str, *, exclude: Sequence[str] = ()) -> Self:
        self._build(srsly.read_json(Path(path) / "cfg"))
        return TrainablePipe.from_disk(self, Path(path), exclude=exclude)

    def from_bytes(self, data: bytes, *, exclude: Sequence[str] = ()) -> Self:
        parts: Any = srsly.msgpack_loads(data)
        self._build(srsly.json_loads(parts["cfg"]))
        return TrainablePipe.from_bytes(self, data, exclude=exclude)


def _knows_roles(model: Model) -> bool:
    """Whether it has met enough of the two roles that shape the facts."""
    counts = model.attrs.get(_ROLE_COUNTS)
    return counts is not None and min(counts[EVENT], counts[OUTCOME]) >= _ENOUGH


def _on_cpu(arrays: Sequence[Any]) -> torch.Tensor:
    """Heads sum over paths in float64, which Apple's GPUs lack, and in steps too small for any."""
    return torch.from_numpy(np.concatenate([to_numpy(array) for array in arrays]))
