"""Embedders that learn from the whole corpus before the tagger does, and then stay as they are."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from thinc.api import Model, Shim
from thinc.types import Floats2d

from ...errors import FactsegError
from ..rows import split_rows
from ..sentences import sentence_texts


class Document(NamedTuple):
    """For each kind of label, which ones each sentence may have. All of them means unlabelled."""

    sentences: list[str]
    allowed: list[NDArray[np.bool_]]


class Fitted(Shim):
    """What such an embedder implements."""

    # If not, a sentence that comes back in another form of its decision is not embedded again.
    needs_whole_documents = True

    @property
    def width(self) -> int:
        raise NotImplementedError

    def prepare(self) -> None:
        """Load whatever fitting starts from."""
        raise NotImplementedError

    def fit(self, documents: Sequence[Document], *, extra: bool) -> None:
        """`extra` documents come from other sources, and are given before the corpus itself."""
        raise NotImplementedError

    def embed(self, documents: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """One row for each sentence, of which there is at least one."""
        raise NotImplementedError


class _Memory:
    """The training documents' vectors, for later epochs. A plain dict would be saved by Thinc."""

    def __init__(self) -> None:
        self.vectors: dict[bytes, NDArray[np.float32]] = {}


def fitted_embedder(name: str, fitted: Fitted) -> Model[list[Doc], list[Floats2d]]:
    attrs = {"fitted": False, "memory": _Memory()}
    return Model(name, _forward, init=_initialize, shims=[fitted], dims={"nO": None}, attrs=attrs)


def fit_embedders(model: Model, documents: Sequence[Document], *, extra: bool = False) -> None:
    """Fit each part of `model` that needs it."""
    for part in model.walk():
        for shim in part.shims:
            if isinstance(shim, Fitted):
                shim.fit(documents, extra=extra)
                part.attrs.update(fitted=not extra, memory=_Memory())


def _initialize(model: Any, X: object = None, Y: object = None) -> None:
    model.shims[0].prepare()
    model.set_dim("nO", model.shims[0].width)


def _forward(model: Any, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    if not model.attrs["fitted"]:
        raise FactsegError(
            f"The {model.name} has not been fitted. Set [initialize.after_init] to "
            "spacy_factseg.FitEmbedders.v1, as configs/roles_v1.cfg does."
        )
    (fitted,), memory = model.shims, model.attrs["memory"].vectors
    texts, counts = sentence_texts(docs)
    units = split_rows(texts, counts if fitted.needs_whole_documents else [1] * len(texts))
    keys = [hashlib.sha256(repr(sentences).encode()).digest() for sentences in units]
    new = {key: unit for key, unit in zip(keys, units, strict=True) if key not in memory}
    sizes = [len(sentences) for sentences in new.values()]
    empty = np.zeros((0, model.get_dim("nO")), dtype=np.float32)
    computed = fitted.embed(list(new.values())) if any(sizes) else empty
    found = dict(zip(new, split_rows(computed, sizes), strict=True))
    if is_train:
        memory |= found
    rows = np.concatenate([empty, *(found[key] if key in found else memory[key] for key in keys)])
    return split_rows(model.ops.asarray(rows), counts), lambda gradients: []
