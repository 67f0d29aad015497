"""A transformer fine-tuned on the sentence labels, then frozen and mean-pooled (Dutta 2021)."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from math import ceil

import numpy as np
import torch
from numpy.typing import NDArray
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d
from torch import Tensor, nn
from tqdm import tqdm
from transformers import get_linear_schedule_with_warmup

from ...errors import FactsegError
from ..tagger.heads import surprise
from .fitted import Document, Fitted, fitted_embedder
from .pretrained import Encoder, EncoderSettings

_CLASSIFIER_RATE = 1e-3
# Bounds the hidden states held at once.
_PIECES_AT_ONCE = 32_768

# A window's piece ids, and the index of its sentence.
Window = tuple[list[int], int]


@dataclass
class Passage:
    """What the encoder reads in one go: piece ids, and the sentence that each belongs to."""

    ids: list[int] = field(default_factory=list)
    sentences: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Tuning:
    epochs: float
    extra_epochs: float
    batch_size: int
    neighbours: bool


class TunedEncoder(Encoder, Fitted):
    def __init__(self, settings: EncoderSettings, tuning: Tuning) -> None:
        super().__init__(settings)
        self.tuning, self.needs_whole_documents = tuning, tuning.neighbours

    def prepare(self) -> None:
        if not self.is_loaded:
            self.load_pretrained()

    def _windows_by_document(self, documents: Sequence[Sequence[str]]) -> list[list[Window]]:
        ids, owners = self.windows([text for sentences in documents for text in sentences])
        windows = list(zip(ids, owners, strict=True))
        bounds = np.searchsorted(owners, list(accumulate(map(len, documents), initial=0)))
        return [windows[start:end] for start, end in pairwise(bounds)]

    def _passages(self, windows: list[Window], first_share: float) -> list[Passage]:
        """Consecutive sentences share a passage. A shorter first one moves every later cut."""
        size = self._window_size() if self.tuning.neighbours else 0
        passages: list[Passage] = []
        for ids, sentence in windows:
            room = size if len(passages) > 1 else first_share * size
            if not passages or len(passages[-1].ids) + len(ids) > room:
                passages.append(Passage())
            passages[-1].ids += ids
            passages[-1].sentences += [sentence] * len(ids)
        return passages

    def _sums(self, passages: list[Passage], learning: bool) -> tuple[Tensor, Tensor, Tensor]:
        """The sentences in `passages`, the sum of each one's states, and its number of pieces."""
        padded = self.read([p.ids for p in passages], lambda states, mask: states, learning)
        states = torch.cat([rows[: len(p.ids)] for rows, p in zip(padded, passages, strict=True)])
        owners = torch.tensor([sentence for passage in passages for sentence in passage.sentences])
        sentences, owner, pieces = owners.unique(return_inverse=True, return_counts=True)
        sums = states.new_zeros(len(sentences), self.width)
        return sentences, sums.index_add(0, owner.to(self.device), states), pieces[:, None]

    def embed(self, documents: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        # A sentence at the edge of a passage is read again near the middle of another.
        shares = (1.0, 0.5) if self.tuning.neighbours else (1.0,)
        passages = [
            passage
            for windows in self._windows_by_document(documents)
            for share in shares
            for passage in self._passages(windows, share)
        ]
        passages.sort(key=lambda passage: len(passage.ids))
        totals = torch.zeros(sum(map(len, documents)), self.width)
        counts = torch.zeros(len(totals), 1)
        for group in _groups(passages, (len(p.ids) for p in passages), _PIECES_AT_ONCE):
            sentences, sums, pieces = self._sums(group, learning=False)
            totals[sentences] += sums.cpu()
            counts[sentences] += pieces
        return (totals / counts).numpy()

    def fit(self, documents: Sequence[Document], *, extra: bool) -> None:
        epochs = self.tuning.extra_epochs if extra else self.tuning.epochs
        if not epochs or not any(document.sentences for document in documents):
            return
        kinds = zip(*(document.allowed for document in documents), strict=True)
        allowed = [torch.from_numpy(np.concatenate(kind)) for kind in kinds]
        widths = [kind.shape[1] for kind in allowed]
        windows = self._windows_by_document([document.sentences for document in documents])
        batches = [batch for _ in range(ceil(epochs)) for batch in self._shuffled_batches(windows)]
        del batches[ceil(len(batches) * epochs / ceil(epochs)) :]
        if self.device.type == "cpu":  # where the fused kernel is the slower one
            self._model.set_attn_implementation("eager")
        classifier = nn.Sequential(nn.Dropout(0.1), nn.Linear(self.width, sum(widths)))
        classifier.to(self.device)
        tuned = [weights for weights in self._model.parameters() if weights.requires_grad]
        optimizer = torch.optim.AdamW(tuned, lr=self.settings.learn_rate, fused=True)
        optimizer.add_param_group({"params": classifier.parameters(), "lr": _CLASSIFIER_RATE})
        schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 10, len(batches))
        for batch in tqdm(batches, "Fine-tuning the encoder", disable=None, leave=False):
            sentences, sums, pieces = self._sums(batch, learning=True)
            scores = classifier(sums / pieces.to(self.device)).split(widths, dim=1)
            admitted = (kind[sentences].to(self.device) for kind in allowed)
            torch.stack(list(map(surprise, scores, admitted))).sum(dim=0).mean().backward()
            nn.utils.clip_grad_norm_(tuned, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

    def _shuffled_batches(self, documents: list[list[Window]]) -> Iterator[list[Passage]]:
        passages = [p for windows in documents for p in self._passages(windows, random.random())]
        random.shuffle(passages)
        sizes = (passage.sentences[-1] - passage.sentences[0] + 1 for passage in passages)
        return _groups(passages, sizes, self.tuning.batch_size)


def _groups(passages: list[Passage], sizes: Iterable[int], enough: int) -> Iterator[list[Passage]]:
    start, total = 0, 0
    for end, size in enumerate(sizes, start=1):
        total += size
        if total >= enough or end == len(passages):
            yield passages[start:end]
            start, total = end, 0


def build_tuned_embedder(
    name: str = "nlpaueb/legal-bert-base-uncased",
    epochs: float = 3,
    extra_epochs: float = 0,
    batch_size: int = 64,
    learn_rate: float = 2e-5,
    neighbours: bool = False,
    max_pieces: int = 512,
    truncate: bool = False,
    layers: int = 0,
    dropout: bool = True,
    precision: str = "auto",
) -> Model[list[Doc], list[Floats2d]]:
    """docs/roles.md describes the settings."""
    if batch_size < 1 or min(epochs, extra_epochs) < 0:
        raise FactsegError("batch_size must be at least 1, and the epochs at least 0.")
    settings = EncoderSettings(
        name=name,
        max_pieces=max_pieces,
        truncate=truncate,
        precision=precision,
        fine_tune=True,
        learn_rate=learn_rate,
        frozen_layers=0,
        layers=layers,
        dropout=dropout,
    )
    tuning = Tuning(epochs, extra_epochs, batch_size, neighbours)
    return fitted_embedder("tuned_embedder", TunedEncoder(settings, tuning))
