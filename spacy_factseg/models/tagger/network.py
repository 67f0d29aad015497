"""The document-level tagger: a context encoder and its heads, wrapped for Thinc."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import ArgsKwargs, Floats2d
from torch import Tensor, nn

from ..rows import similar_lengths, split_rows
from ..torch_layer import torch_layer
from .heads import SoftmaxHead, padded, sentence_mask
from .recurrent import Context
from .role_head import RoleHead


class TaggerNetwork(nn.Module):
    def __init__(self, context: Context, head: SoftmaxHead, role_head: RoleHead | None) -> None:
        super().__init__()
        self.context, self.head, self.role_head = context, head, role_head

    def build(self, width: int, labels: Sequence[str]) -> None:
        """Create the layers, once the embedder's width and the labels are known."""
        self.head.build(state_width := self.context.build(width), labels)
        if self.role_head:
            self.role_head.build(state_width + width)
        self.eval()

    def split(self, scores: Tensor) -> tuple[Tensor, Tensor]:
        """The head's columns, and those of the role head, which may be none."""
        width = self.head.output.out_features
        return scores[:, :width], scores[:, width:]

    def forward(self, vectors: Tensor, counts: list[int]) -> Tensor:
        """From the sentences of all documents, end to end, to their raw scores."""
        positions, states = [], []
        for rows, lengths in (padded(counts, group) for group in similar_lengths(counts)):
            rows, lengths = rows.to(vectors.device), lengths.to(vectors.device)
            real = sentence_mask(lengths)
            positions.append(rows[real])
            states.append(self.context(vectors[rows], lengths)[real])
        in_order = torch.cat(states)[torch.cat(positions).argsort()]
        roles = [self.role_head(in_order, vectors)] if self.role_head else []
        return torch.cat([self.head(in_order), *roles], dim=1)


def build_tagger(
    context: Context, head: SoftmaxHead, role_head: RoleHead | None = None
) -> Model[list[Floats2d], list[Floats2d]]:
    """From each document's sentence vectors to its sentences' scores, which the head reads."""
    network = TaggerNetwork(context, head, role_head)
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
