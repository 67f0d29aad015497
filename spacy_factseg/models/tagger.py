"""The document-level tagger: a context encoder and a head, wrapped for Thinc."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from thinc.api import Model, PyTorchWrapper_v3, torch2xp, xp2torch
from thinc.types import ArgsKwargs, Floats2d
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from .heads import SoftmaxHead
from .recurrent import Context


class DocumentTagger(nn.Module):
    def __init__(self, context: Context, head: SoftmaxHead) -> None:
        super().__init__()
        self.context, self.head = context, head

    def build(self, width: int, labels: Sequence[str]) -> None:
        """Create the layers, once the embedder's width and the labels are known."""
        self.head.build(self.context.build(width), labels)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        """Raw scores in training, for the head's loss; probabilities otherwise."""
        scores = self.head(self.context(vectors, lengths))
        return scores if self.training else self.head.probabilities(scores, lengths)


def build_tagger(context: Context, head: SoftmaxHead) -> Model[list[Floats2d], list[Floats2d]]:
    """From each document's sentence vectors to its sentences' label probabilities."""
    return PyTorchWrapper_v3(
        DocumentTagger(context, head), convert_inputs=_to_padded, convert_outputs=_from_padded
    )


def torch_module(model: Model) -> DocumentTagger:
    return model.shims[0]._model


def pad(model: Model, arrays: Sequence[Floats2d]) -> tuple[Tensor, Tensor]:
    """One padded tensor on the model's device, and the lengths."""
    device = model.shims[0].device  # type: ignore[attr-defined]
    # `astype` copies: arrays read back from bytes are not writable, which torch dislikes.
    rows = [xp2torch(array.astype("float32"), device=device) for array in arrays]
    lengths = torch.tensor([len(array) for array in arrays], device=device)
    return pad_sequence(rows, batch_first=True), lengths


def unpad(model: Model, padded: Tensor, like: Sequence[Floats2d]) -> list[Floats2d]:
    array: Any = torch2xp(padded.contiguous(), ops=model.ops)
    return [array[i, : len(rows)].copy() for i, rows in enumerate(like)]


def _to_padded(
    model: Model, vectors: list[Floats2d], is_train: bool
) -> tuple[ArgsKwargs, Callable]:
    padded, lengths = pad(model, vectors)
    inputs = ArgsKwargs((padded.requires_grad_(is_train), lengths), {})
    return inputs, lambda gradients: unpad(model, gradients.args[0], vectors)


def _from_padded(
    model: Model, inputs_outputs: tuple[list[Floats2d], Tensor], is_train: bool
) -> tuple[list[Floats2d], Callable]:
    vectors, scores = inputs_outputs

    def backprop(gradients: list[Floats2d]) -> ArgsKwargs:
        return ArgsKwargs((scores,), {"grad_tensors": pad(model, gradients)[0]})

    return unpad(model, scores, vectors), backprop
