"""The meta-embedder: several embedders' vectors side by side."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from ...errors import FactsegError


def build_concatenated_embedder(parts: dict[str, Any]) -> Model[list[Doc], list[Floats2d]]:
    """The parts go in the order of their names, since saving a config may reorder them."""
    if not parts:
        raise FactsegError("A concatenated embedder needs at least one embedder under `parts`.")
    layers = [parts[name] for name in sorted(parts)]
    return Model(
        "concatenated_embedder", _forward, init=_initialize, layers=layers, dims={"nO": None}
    )


def _initialize(model: Model, X: object = None, Y: object = None) -> None:
    model.set_dim("nO", sum(part.initialize().get_dim("nO") for part in model.layers))


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    outputs, backprops = zip(*(part(docs, is_train) for part in model.layers), strict=True)

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        edges = list(accumulate((part.get_dim("nO") for part in model.layers), initial=0))
        for backprop_part, start, end in zip(backprops, edges, edges[1:], strict=False):
            backprop_part([rows[:, start:end] for rows in gradients])
        return []

    return [model.ops.xp.hstack(rows) for rows in zip(*outputs, strict=True)], backprop
