"""The embedder of the sentence classifier (Lou 2021, section 4.1.1): a BiGRU beside a CNN."""

from collections.abc import Callable

import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import ArgsKwargs, Floats2d, Ragged
from torch import Tensor, nn

from ..rows import batches_by_length, split_rows
from ..sentences import sentence_offsets
from ..tagger.recurrent import BiRecurrent
from ..torch_layer import torch_layer

_BATCH_WORDS = 2048


class GruCnn(nn.Module):
    def __init__(self, gru: BiRecurrent, cnn: nn.Conv1d, cnn_dropout: float) -> None:
        super().__init__()
        self.gru, self.cnn, self.dropout = gru, cnn, nn.Dropout(cnn_dropout)
        self.width = gru.build(cnn.in_channels) + cnn.out_channels

    def forward(self, words: Tensor, lengths: list[int]) -> Tensor:
        """From the words of all sentences, end to end, to a row for each sentence."""
        sentences = words.split(lengths)
        batches = list(batches_by_length(lengths, _BATCH_WORDS))
        rows = torch.cat([self._read([sentences[i] for i in batch]) for batch in batches])
        return rows[torch.tensor([i for batch in batches for i in batch]).argsort()]

    def _read(self, sentences: list[Tensor]) -> Tensor:
        lengths = torch.tensor([len(rows) for rows in sentences], device=sentences[0].device)
        real = torch.arange(len(sentences[0]), device=lengths.device) < lengths[:, None]
        padded = sentences[0].new_zeros(*real.shape, self.cnn.in_channels)
        padded[real] = torch.cat(sentences)
        forwards, backwards = self.gru(padded, lengths).chunk(2, dim=2)
        last = forwards[torch.arange(len(sentences)), lengths - 1]
        maps = self.cnn(padded.transpose(1, 2)).relu() * real[:, None]
        return torch.cat([last, backwards[:, 0], self.dropout(maps.amax(dim=2))], dim=1)


def build_gru_cnn_embedder(
    words: Model[list[Doc], Ragged],
    width: int = 512,
    depth: int = 3,
    dropout: float = 0.5,
    channels: int = 100,
    kernel: int = 3,
    cnn_dropout: float = 0.2,
) -> Model[list[Doc], list[Floats2d]]:
    cnn = nn.Conv1d(words.get_dim("nO"), channels, kernel, padding="same")
    network = GruCnn(BiRecurrent(nn.GRU, width, depth, dropout), cnn, cnn_dropout)
    return Model(
        "gru_cnn_embedder",
        _forward,
        init=lambda model, X=None, Y=None: model.layers[0].initialize(),
        layers=[words, torch_layer(network, convert_inputs=_to_torch)],
        dims={"nO": network.width},
    )


def _to_torch(model: Model, words: Ragged, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    rows = xp2torch(words.data, requires_grad=is_train, device=model.shims[0].device)  # type: ignore[attr-defined]
    inputs = ArgsKwargs((rows, words.lengths.tolist()), {})
    return inputs, lambda gradients: Ragged(torch2xp(gradients.args[0]), words.lengths)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    words, network = model.layers
    if not any(len(doc) for doc in docs):
        return [model.ops.alloc2f(0, model.get_dim("nO")) for _ in docs], lambda gradients: []
    if not is_train and len(docs) > 1:  # so that only one Doc's word vectors are alive at a time
        return [model.predict([doc])[0] for doc in docs], lambda gradients: []
    word_vectors, backprop_words = words(docs, is_train)
    vectors, backprop = network(word_vectors, is_train)
    counts = [len(rows) for rows in sentence_offsets(docs)]
    return split_rows(vectors, counts), lambda gradients: backprop_words(
        backprop(model.ops.xp.concatenate(gradients))
    )
