"""Context encoders: each sentence's vector, read in the light of its document."""

import torch
from torch import Tensor, nn


class Context(nn.Module):
    """Maps padded (documents, sentences, width) vectors and their lengths to hidden states.

    A document's states must not depend on the padding. This base class adds no context.
    """

    def build(self, input_width: int) -> int:
        """Create the layers, and return the width of the states."""
        return input_width

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        return vectors


class BiRecurrent(Context):
    def __init__(
        self, cell: type[nn.GRU | nn.LSTM], width: int, depth: int, dropout: float
    ) -> None:
        super().__init__()
        self.cell, self.width, self.depth = cell, width, depth
        self.dropout = nn.Dropout(dropout)

    def build(self, input_width: int) -> int:
        widths = [input_width] + [2 * self.width] * (self.depth - 1)
        self.forwards, self.backwards = (
            nn.ModuleList(self.cell(width, self.width, batch_first=True) for width in widths)
            for _ in range(2)
        )
        return 2 * self.width

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        # Reversing each document by hand trains much faster on a CPU than packed sequences do.
        steps = torch.arange(vectors.shape[1], device=vectors.device)
        documents = torch.arange(len(vectors), device=vectors.device)[:, None]
        mirrored = (lengths[:, None] - 1 - steps) % len(steps)
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            vectors = self.dropout(vectors)
            from_end = backwards(vectors[documents, mirrored])[0][documents, mirrored]
            vectors = torch.cat([forwards(vectors)[0], from_end], dim=2)
        return self.dropout(vectors)


def build_bigru(width: int = 64, depth: int = 1, dropout: float = 0.2) -> Context:
    return BiRecurrent(nn.GRU, width, depth, dropout)


def build_bilstm(width: int = 64, depth: int = 1, dropout: float = 0.2) -> Context:
    return BiRecurrent(nn.LSTM, width, depth, dropout)


def build_no_context() -> Context:
    return Context()
