"""The small sentence embedder: bags of hashed features."""

from collections.abc import Callable
from typing import Any

import torch
from spacy.tokens import Doc
from thinc.api import Model, PyTorchWrapper_v3
from thinc.types import ArgsKwargs, Floats2d
from torch import Tensor, nn

from .features import sentence_bags
from .rows import split_rows


class HashedBags(nn.Module):
    def __init__(self, rows: int, width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.table = nn.Parameter(torch.randn(rows, width) * 0.02)

    def forward(self, bags: list[tuple[Tensor, Tensor]]) -> Tensor:
        pooled = []
        for ids, offsets in bags:
            weights = None
            if self.training:
                weights = nn.functional.dropout(
                    torch.ones(len(ids), device=ids.device), self.dropout
                )
            total = nn.functional.embedding_bag(
                ids, self.table, offsets, mode="sum", per_sample_weights=weights
            )
            count = torch.diff(offsets, append=offsets.new_tensor([len(ids)]))
            pooled.append(total * count.clamp(min=1).rsqrt()[:, None])
        return torch.cat(pooled, dim=1)


def build_hashed_embedder(
    rows: int = 131072, width: int = 32, dropout: float = 0.35
) -> Model[list[Doc], list[Floats2d]]:
    bags = PyTorchWrapper_v3(HashedBags(rows, width, dropout), convert_inputs=_to_torch)
    return Model(
        "hashed_embedder", _forward, layers=[bags], dims={"nO": 2 * width}, attrs={"rows": rows}
    )


def _to_torch(model: Model, bags: Any, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    device = model.shims[0].device
    tensors = [tuple(torch.from_numpy(array).to(device) for array in bag) for bag in bags]
    return ArgsKwargs((tensors,), {}), lambda gradients: []


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    bags, counts = sentence_bags(docs, model.attrs["rows"])
    vectors, backprop = model.layers[0](bags, is_train)
    return split_rows(vectors, counts), lambda gradients: backprop(
        model.ops.xp.concatenate(gradients)
    )
