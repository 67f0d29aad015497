"""The small sentence embedder: bags of hashed features."""

import json
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import ArgsKwargs, Floats2d
from torch import Tensor, nn
from torch.nn import functional

from ...errors import FactsegError
from ...lang import load_wording
from ..rows import split_rows
from ..torch_layer import one_thread, torch_layer
from .bits import Bits, has_bits
from .features import HASHES, Bags, Features, sentence_features
from .frequency import COMMON, FeatureCensus, nothing_common
from .layout import WIDTH as LAYOUT_WIDTH

_BAGS = 3
# The columns of a token's features that hold its very words, as opposed to its class.
_LEXICAL = slice(0, 2)
# Keeps the mean of a typical sentence as large as the other bags' sums over root-counts.
_BODY_SCALE = 5.0


class HashedBags(nn.Module):
    def __init__(
        self, rows: int, width: int, dropout: float, classes_only: float, layout: bool
    ) -> None:
        super().__init__()
        self.dropout, self.classes_only, self.layout = dropout, classes_only, layout
        self.table = nn.Parameter(torch.randn(rows, width) * 0.02)
        self.norm = nn.LayerNorm(_BAGS * width)

    def forward(self, features: Features, common: Bits | None) -> Tensor:
        wordless = None
        if self.training:
            # Sparse gradients are added into this one. A new table on each step fragments the heap.
            if self.table.grad is None:
                self.table.grad = torch.zeros_like(self.table)
            sentences = self._tensor(features.sentences_by_doc)
            chosen = torch.rand(len(sentences), device=sentences.device) < self.classes_only
            wordless = chosen.repeat_interleave(sentences)
        pooled = [
            self._pool(features.body, common, 1.0, wordless) * _BODY_SCALE,
            self._pool(features.opening, common, 0.5, wordless),
            self._pool(features.edges, common, 0.5, None),
        ]
        vectors = self.norm(torch.cat(pooled, dim=1))
        return torch.cat([vectors, self._tensor(features.layout)], 1) if self.layout else vectors

    def _tensor(self, values: object) -> Tensor:
        return torch.as_tensor(values, device=self.table.device)

    def _pool(
        self, bags: Bags, common: Bits | None, power: float, wordless: Tensor | None
    ) -> Tensor:
        """Each bag's sum, over its size raised to `power`."""
        hashes, width = bags.hashes, bags.hashes.shape[1]
        rows = self._tensor(hashes.ravel() & (len(self.table) - 1))
        known = None if common is None else has_bits(common, hashes)
        lines = np.concatenate([bags.starts[1:], [len(hashes)]]) - bags.starts
        bounds = self._tensor((bags.starts * width).astype(hashes.dtype))
        scale = self._tensor(np.maximum(lines * width, 1, dtype=np.float32) ** -power)
        weights = None
        if self.training:
            # Dropped features are left out, not zeroed, which halves the work of the gradient.
            kept = torch.rand(hashes.shape, device=rows.device) >= self.dropout
            if known is not None:
                kept &= self._tensor(known)
            if wordless is not None:
                kept[:, _LEXICAL] &= ~wordless.repeat_interleave(self._tensor(lines))[:, None]
            bounds = functional.pad(kept.ravel().cumsum(0), (1, 0))[bounds].to(rows.dtype)
            rows, scale = rows[kept.ravel()], scale / (1 - self.dropout)
        elif known is not None:
            weights = self._tensor(known.ravel().astype(np.float32))
        sums = functional.embedding_bag(
            rows, self.table, bounds, mode="sum", sparse=True, per_sample_weights=weights
        )
        return sums * scale[:, None]


def build_hashed_embedder(
    rows: int = 131072,
    width: int = 32,
    dropout: float = 0.5,
    cues: str = "",
    classes_only: float = 0.0,
    min_share: float = 0.0,
    layout: bool = False,
) -> Model[list[Doc], list[Floats2d]]:
    """`cues` names the language of a `cues.yml`, which is saved with the weights.

    `classes_only` is the share of training documents seen through word classes alone, so that
    the tagger still works on a court whose words it does not know. A feature counts only if
    `min_share` of the training documents have it. `layout` adds how the sentence sits on the page.
    """
    if not 0 < rows <= HASHES or rows & (rows - 1):
        raise FactsegError(
            f"The hashed embedder's rows must be a power of two up to {HASHES}, not {rows}."
        )
    if not 0 <= min_share < 1:
        raise FactsegError(f"min_share is a share of documents, below 1, not {min_share}.")
    attrs = {"cues": json.dumps(load_wording(cues, "cues") if cues else {})}
    module = HashedBags(rows, width, dropout, classes_only, layout)
    return Model(
        "hashed_embedder",
        partial(_forward, FeatureCensus(min_share)),
        layers=[torch_layer(module, convert_inputs=_unconverted)],
        dims={"nO": _BAGS * width + LAYOUT_WIDTH * layout},
        attrs=attrs | {COMMON: nothing_common()} if min_share else attrs,
    )


def _unconverted(model: Model, inputs: tuple, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    return ArgsKwargs(inputs, {}), lambda gradients: []


def _forward(
    census: FeatureCensus, model: Model, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable]:
    features = sentence_features(docs, model.attrs["cues"])
    if is_train and COMMON in model.attrs:
        model.attrs[COMMON] = census.updated(model.attrs[COMMON], features)
    with one_thread():
        vectors, backprop = model.layers[0]((features, model.attrs.get(COMMON)), is_train)

    def backprop_documents(gradients: list[Floats2d]) -> list[Doc]:
        with one_thread():
            return backprop(model.ops.xp.concatenate(gradients))

    return split_rows(vectors, features.sentences_by_doc), backprop_documents
