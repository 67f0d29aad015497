"""A second output of the tagger, which gives roles beside the sections."""

import torch
from torch import Tensor, nn

from ...errors import FactsegError
from ...labels import ROLE_COLUMNS
from .heads import IMPOSSIBLE


class RoleHead(nn.Module):
    """Reads each sentence's own vector beside its state. Tensors have a row for each sentence."""

    def __init__(self, weight: float, dropout: float) -> None:
        super().__init__()
        self.weight, self.dropout = weight, nn.Dropout(dropout)

    def build(self, width: int) -> None:
        self.output = nn.Linear(width, len(ROLE_COLUMNS))

    def forward(self, states: Tensor, vectors: Tensor) -> Tensor:
        return self.output(torch.cat([states, self.dropout(vectors)], dim=1))

    def loss(self, scores: Tensor, allowed: Tensor, remembered: Tensor | None) -> Tensor:
        """Sentences without a label keep their `remembered` scores, or else are free."""
        log_p, labelled = scores.log_softmax(dim=1), ~allowed.all(dim=1)
        losses = -log_p.masked_fill(~allowed, IMPOSSIBLE).logsumexp(dim=1)
        if remembered is None:
            return self.weight * losses.sum() / labelled.sum().clamp(min=1)
        drift = nn.functional.kl_div(log_p, remembered.softmax(dim=1), reduction="none").sum(dim=1)
        return self.weight * losses.where(labelled, drift).mean()


def build_role_head(weight: float = 10.0, dropout: float = 0.3) -> RoleHead:
    """`weight` is that of the roles' loss, against the sections'."""
    if weight < 0:
        raise FactsegError("The role head's weight cannot be negative.")
    return RoleHead(weight, dropout)
