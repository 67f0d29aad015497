"""The encoder-decoder with Bahdanau's additive attention (Lou 2021, section 5.2)."""

import torch
from torch import Tensor, nn

from .recurrent import BiRecurrent, Context


class AttentionDecoder(Context):
    """A BiGRU writes an annotation for each sentence; a GRU cell reads them through attention.

    With `aligned`, the cell is also given the annotation of the sentence that it is labelling.
    Attention reaches `reach` sentences each way, which keeps time linear on long decisions.
    """

    def __init__(self, width: int, dropout: float, reach: int, aligned: bool) -> None:
        super().__init__()
        self.width, self.reach, self.aligned = width, reach, aligned
        self.encoder = BiRecurrent(nn.GRU, width, 1, dropout)

    def build(self, input_width: int) -> int:
        annotation = self.encoder.build(input_width)
        self.keys = nn.Linear(annotation, self.width)
        self.query = nn.Linear(self.width, self.width, bias=False)
        self.energy = nn.Parameter(torch.randn(self.width) * self.width**-0.5)
        self.first_state = nn.Parameter(torch.randn(self.width) * 0.1)
        self.cell = nn.GRUCell(annotation * (1 + self.aligned), self.width)
        return self.width

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        annotations = self.encoder(vectors, lengths)
        keys = self.keys(annotations)
        padding = torch.arange(vectors.shape[1], device=vectors.device) >= lengths[:, None]
        penalty = padding * -1e9
        state = self.first_state.expand(len(vectors), -1)
        states = []
        for step, own in enumerate(annotations.unbind(dim=1)):
            near = slice(max(step - self.reach, 0), step + self.reach + 1)
            energies = (keys[:, near] + self.query(state)[:, None]).tanh() @ self.energy
            weights = (energies + penalty[:, near]).softmax(dim=1)
            read = (weights[:, None] @ annotations[:, near])[:, 0]
            state = self.cell(torch.cat([read, own], dim=1) if self.aligned else read, state)
            states.append(state)
        return torch.stack(states, dim=1)


def build_attention(
    width: int = 128, dropout: float = 0.2, reach: int = 256, aligned: bool = True
) -> Context:
    return AttentionDecoder(width, dropout, reach, aligned)
