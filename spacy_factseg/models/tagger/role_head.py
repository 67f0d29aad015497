"""A second output of the tagger, which gives roles beside the sections."""

import torch
from torch import Tensor, nn

from ...errors import FactsegError
from ...labels import ROLE_COLUMNS
from .heads import surprise


class RoleHead(nn.Module):
    """Reads each sentence's own vector beside its state. Tensors have a row for each sentence."""

    def __init__(self, weight: float, dropout: float, smoothing: float) -> None:
        super().__init__()
        self.weight, self.dropout, self.smoothing = weight, nn.Dropout(dropout), smoothing

    def build(self, width: int) -> None:
        self.output = nn.Linear(width, len(ROLE_COLUMNS))

    def forward(self, states: Tensor, vectors: Tensor) -> Tensor:
        return self.output(torch.cat([states, self.dropout(vectors)], dim=1))

    def loss(self, scores: Tensor, allowed: Tensor, remembered: Tensor | None) -> Tensor:
        """Sentences without a label keep their `remembered` scores, or else are free."""
        log_p, labelled = scores.log_softmax(dim=1), ~allowed.all(dim=1)
        losses = surprise(scores, allowed).lerp(-log_p.mean(dim=1), self.smoothing)
        if remembered is None:
            return self.weight * losses[labelled].sum() / labelled.sum().clamp(min=1)
        drift = nn.functional.kl_div(log_p, remembered.softmax(dim=1), reduction="none").sum(dim=1)
        return self.weight * losses.where(labelled, drift).mean()


def build_role_head(weight: float = 10.0, dropout: float = 0.2, smoothing: float = 0.0) -> RoleHead:
    """`weight` is that of the roles' loss, against the sections'.

    `smoothing` is the share of each label that is spread over all roles, since labels err.
    """
    if weight < 0 or not 0 <= smoothing < 1:
        raise FactsegError("The role head needs a weight of 0 or more, and smoothing below 1.")
    return RoleHead(weight, dropout, smoothing)
