"""The transformer sentence embedder."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d
from torch import Tensor

from ...errors import FactsegError
from ..rows import split_rows
from ..sentences import sentence_texts
from .pretrained import Encoder, EncoderSettings
from .vector_cache import VectorCache


def _mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)


def _first(states: Tensor, mask: Tensor) -> Tensor:
    return states[:, 0].clone()  # a view would keep every state alive


_POOLINGS = {"mean": _mean, "first": _first}


class Pooler:
    """From sentences to vectors. Thinc cannot serialise it, so the config's settings prevail."""

    def __init__(self, encoder: Encoder, pooling: str, cache_folder: str | Path | None) -> None:
        if pooling not in _POOLINGS:
            raise FactsegError(f"pooling is {' or '.join(_POOLINGS)}, not '{pooling}'.")
        self.encoder, self.pooling, self.cache_folder = encoder, pooling, cache_folder
        # A pipeline that was only loaded leaves no trace of the decisions that it reads.
        self.in_training = False
        self._cache: VectorCache | None = None
        self._cached_load = 0

    def compute(self, texts: Sequence[str], learning: bool = False) -> Tensor:
        """A sentence of several windows gets their mean, weighted by length."""
        windows, owners = self.encoder.windows(texts)
        pooled = torch.stack(self.encoder.read(windows, _POOLINGS[self.pooling], learning))
        owner = torch.tensor(owners, device=pooled.device)
        weight = pooled.new_tensor([len(window) for window in windows])
        weight /= weight.new_zeros(len(texts)).index_add(0, owner, weight)[owner]
        total = pooled.new_zeros(len(texts), pooled.shape[1])
        return total.index_add(0, owner, pooled * weight[:, None])

    def look_up(self, texts: Sequence[str]) -> Tensor:
        if self.encoder.settings.fine_tune or not self.in_training:
            return self.compute(texts)
        if self._cache is None or self._cached_load != self.encoder.loads:
            name = f"{self.encoder.digest()}-{self.pooling}"
            self._cache = VectorCache(self.cache_folder, name)
            self._cached_load = self.encoder.loads
        return torch.from_numpy(self._cache.get(texts, lambda new: self.compute(new).cpu().numpy()))


def build_transformer_embedder(
    name: str = "almanach/camembert-base",
    pooling: str = "mean",
    max_pieces: int = 512,
    truncate: bool = False,
    precision: str = "auto",
    cache: str | None = None,
    fine_tune: bool = False,
    learn_rate: float = 2e-5,
    frozen_layers: int = 0,
    layers: int = 0,
) -> Model[list[Doc], list[Floats2d]]:
    """docs/thesis.md describes the settings."""
    settings = EncoderSettings(
        name, max_pieces, truncate, precision, fine_tune, learn_rate, frozen_layers, layers
    )
    encoder = Encoder(settings)
    return Model(
        "transformer_embedder",
        _forward,
        init=_initialize,
        shims=[encoder],
        dims={"nO": None},
        attrs={"pooler": Pooler(encoder, pooling, cache)},
    )


def _initialize(model: Model, X: object = None, Y: object = None) -> None:
    pooler = model.attrs["pooler"]
    if not pooler.encoder.is_loaded:
        pooler.encoder.load_pretrained()
    pooler.in_training = True
    model.set_dim("nO", pooler.encoder.width)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    pooler = model.attrs["pooler"]
    if not pooler.encoder.is_loaded:
        raise FactsegError("The embedder has no encoder yet. Load a pipeline or initialize it.")
    pooler.in_training |= is_train
    if not any(len(doc) for doc in docs):
        return [model.ops.alloc2f(0, pooler.encoder.width) for _ in docs], lambda gradients: []
    texts, counts = sentence_texts(docs)
    distinct = {text: i for i, text in enumerate(dict.fromkeys(texts))}
    learning = is_train and pooler.encoder.settings.fine_tune
    vectors = pooler.compute(list(distinct), True) if learning else pooler.look_up(list(distinct))
    vectors = vectors[[distinct[text] for text in texts]]

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        if vectors.requires_grad:
            vectors.backward(xp2torch(model.ops.xp.concatenate(gradients), device=vectors.device))
        return []

    return split_rows(model.ops.asarray(torch2xp(vectors.detach())), counts), backprop
