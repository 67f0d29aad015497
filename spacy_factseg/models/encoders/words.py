"""Word layers for the sentence classifier: from Docs to a vector for each word of each sentence."""

from collections.abc import Callable

import numpy as np
import torch
from spacy.attrs import LOWER
from spacy.ml.staticvectors import StaticVectors
from spacy.tokens import Doc
from thinc.api import HashEmbed, Linear, Model, torch2xp, xp2torch
from thinc.types import Ragged

from ..sentences import sentence_texts, sentence_tokens
from .pretrained import Encoder, EncoderSettings


def build_word_vectors(width: int = 200, rows: int = 20000) -> Model[list[Doc], Ragged]:
    """The pipeline's vectors, projected to `width`; if it has none, a table that is learned."""
    layers: list[Model] = [StaticVectors(width), HashEmbed(width, rows, seed=0)]
    return Model("word_vectors", _words, layers=layers, dims={"nO": width})


def _words(model: Model, docs: list[Doc], is_train: bool) -> tuple[Ragged, Callable]:
    static, learned = model.layers
    if not (static.has_param("W") or learned.has_param("E")):
        # The first Doc is the model's first sight of the vocabulary.
        static.initialize(docs) if docs[0].vocab.vectors_length else learned.initialize()
    batch, starts, counts = sentence_tokens(docs, LOWER)
    lower = batch.columns[0]
    # Whitespace that opens a Doc is read with its first sentence.
    starts[np.cumsum([0, *filter(None, counts)])[:-1]] = np.unique(batch.doc_bounds)[:-1]
    lengths = model.ops.asarray1i(np.diff(starts, append=len(lower)).tolist())
    if static.has_param("W"):
        by_doc, backprop = static(docs, is_train)
        return Ragged(by_doc.data, lengths), backprop
    vectors, backprop_table = learned(model.ops.xp.array(lower.view("uint64")), is_train)
    return Ragged(vectors, lengths), lambda gradient: backprop_table(gradient.data)


def build_transformer_words(
    name: str = "almanach/camembert-base",
    width: int = 200,
    max_pieces: int = 512,
    precision: str = "auto",
    fine_tune: bool = False,
    learn_rate: float = 2e-5,
    frozen_layers: int = 0,
) -> Model[list[Doc], Ragged]:
    """A transformer's state for each piece, projected to `width`."""
    settings = EncoderSettings(
        name, max_pieces, False, precision, fine_tune, learn_rate, frozen_layers
    )
    return Model(
        "transformer_words",
        _pieces,
        init=_load_encoder,
        layers=[Linear(width)],
        shims=[Encoder(settings)],
        dims={"nO": width},
    )


def _load_encoder(model: Model, X: object = None, Y: object = None) -> None:
    (encoder,) = model.shims
    assert isinstance(encoder, Encoder)
    if not encoder.is_loaded:
        encoder.load_pretrained()
    model.layers[0].initialize(model.ops.alloc2f(1, encoder.width))


def _pieces(model: Model, docs: list[Doc], is_train: bool) -> tuple[Ragged, Callable]:
    (encoder,) = model.shims
    assert isinstance(encoder, Encoder)
    windows, owners = encoder.windows(sentence_texts(docs)[0])
    learning = is_train and encoder.settings.fine_tune
    padded = encoder.read(windows, lambda states, mask: states, learning)
    states = torch.cat([rows[: len(ids)] for rows, ids in zip(padded, windows, strict=True)])
    lengths = [0] * (owners[-1] + 1)
    for owner, ids in zip(owners, windows, strict=True):
        lengths[owner] += len(ids)
    vectors, backprop_projection = model.layers[0](torch2xp(states.detach()), is_train)

    def backprop(gradient: Ragged) -> list[Doc]:
        d_states = backprop_projection(gradient.data)
        if learning:
            states.backward(xp2torch(d_states, device=states.device))
        return []

    return Ragged(vectors, model.ops.asarray1i(lengths)), backprop
