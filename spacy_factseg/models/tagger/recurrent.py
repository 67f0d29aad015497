"""Context encoders: each sentence's vector, read in the light of its document."""

import torch
from torch import Tensor, nn

from ..rows import rounded_up
from .heads import rows_of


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
        documents, longest, _ = vectors.shape
        # A kernel is compiled for each new shape, which takes longer than reading one decision.
        if documents == 1:
            vectors = nn.functional.pad(vectors, (0, 0, 0, rounded_up(longest, 3) - longest))
        steps = torch.arange(vectors.shape[1], device=vectors.device)
        # Reversing each document by hand trains much faster on a CPU than packed sequences do.
        firsts = torch.arange(0, documents * len(steps), len(steps), device=vectors.device)
        mirrored = (lengths[:, None] - 1 - steps) % len(steps) + firsts[:, None]
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            vectors = self.dropout(vectors)
            from_end = backwards(rows_of(vectors.flatten(0, 1), mirrored))[0]
            from_end = rows_of(from_end.flatten(0, 1), mirrored)
            vectors = torch.cat([forwards(vectors)[0], from_end], dim=2)
        return self.dropout(vectors[:, :longest])


def build_bigru(width: int = 64, depth: int = 1, dropout: float = 0.2) -> Context:
    return BiRecurrent(nn.GRU, width, depth, dropout)


def build_bilstm(width: int = 64, depth: int = 1, dropout: float = 0.2) -> Context:
    return BiRecurrent(nn.LSTM, width, depth, dropout)


def build_no_context() -> Context:
    return Context()
