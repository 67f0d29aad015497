"""The document-level tagger: a context encoder and its heads, wrapped for Thinc."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import ArgsKwargs, Floats2d
from torch import Tensor, nn

from ..rows import similar_lengths, split_rows
from ..torch_layer import torch_layer
from .heads import SoftmaxHead, padded, rows_of, sentence_mask
from .recurrent import Context
from .role_head import RoleHead
from .standardiser import Standardiser


class TaggerNetwork(nn.Module):
    def __init__(
        self, context: Context, head: SoftmaxHead, role_head: RoleHead | None, standardise: bool
    ) -> None:
        super().__init__()
        self.context, self.head, self.role_head = context, head, role_head
        self.standardiser = Standardiser() if standardise else None

    def build(self, width: int, labels: Sequence[str]) -> None:
        """Create the layers, once the embedder's width and the labels are known."""
        self.head.build(state_width := self.context.build(width), labels)
        if self.role_head:
            self.role_head.build(state_width + width)
        if self.standardiser:
            self.standardiser.build(width)
        self.eval()

    def split(self, scores: Tensor) -> tuple[Tensor, Tensor]:
        """The head's columns, and those of the role head, which may be none."""
        width = self.head.output.out_features
        return scores[:, :width], scores[:, width:]

    def forward(self, vectors: Tensor, counts: list[int]) -> Tensor:
        """From the sentences of all documents, end to end, to their raw scores."""
        if self.standardiser:
            vectors = self.standardiser(vectors)
        if len(counts) == 1:
            lengths = torch.tensor(counts, device=vectors.device)
            in_order = self.context(vectors[None], lengths)[0]
        else:
            in_order = self._states_by_groups(vectors, counts)
        roles = [self.role_head(in_order, vectors)] if self.role_head else []
        return torch.cat([self.head(in_order), *roles], dim=1)

    def _states_by_groups(self, vectors: Tensor, counts: list[int]) -> Tensor:
        states, first, places = [], 0, np.empty(len(vectors), dtype=np.int64)
        for rows, lengths in (padded(counts, group) for group in similar_lengths(counts)):
            real = np.flatnonzero(sentence_mask(lengths))
            places[rows.numpy().ravel()[real]] = first + real
            first += rows.numel()
            read = self.context(rows_of(vectors, rows), lengths.to(vectors.device))
            states.append(read.flatten(0, 1))
        return rows_of(torch.cat(states), torch.from_numpy(places))


def build_tagger(
    context: Context,
    head: SoftmaxHead,
    role_head: RoleHead | None = None,
    standardise: bool = False,
) -> Model[list[Floats2d], list[Floats2d]]:
    """From each document's sentence vectors to its sentences' scores, which the head reads."""
    network = TaggerNetwork(context, head, role_head, standardise)
    return torch_layer(network, convert_inputs=_to_torch, convert_outputs=_from_torch)


def network_of(model: Model) -> TaggerNetwork:
    return model.shims[0]._model


def _joined(model: Any, arrays: list[Floats2d]) -> Tensor:
    joined = model.ops.xp.concatenate([model.ops.asarray(array) for array in arrays])
    return xp2torch(joined, device=model.shims[0].device)


def _split(model: Model, rows: Tensor, like: list[Floats2d]) -> list[Floats2d]:
    return split_rows(torch2xp(rows, ops=model.ops), [len(array) for array in like])


def _to_torch(model: Model, vectors: list[Floats2d], is_train: bool) -> tuple[ArgsKwargs, Callable]:
    rows = _joined(model, vectors).requires_grad_(is_train)
    inputs = ArgsKwargs((rows, [len(array) for array in vectors]), {})
    return inputs, lambda gradients: _split(model, gradients.args[0], vectors)


def _from_torch(
    model: Model, inputs_outputs: tuple[list[Floats2d], Tensor], is_train: bool
) -> tuple[list[Floats2d], Callable]:
    vectors, scores = inputs_outputs

    def backprop(gradients: list[Floats2d]) -> ArgsKwargs:
        return ArgsKwargs((scores,), {"grad_tensors": _joined(model, gradients)})

    return _split(model, scores, vectors), backprop
