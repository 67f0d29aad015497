"""Puts a frozen encoder's vectors on one scale."""

import torch
from torch import Tensor, nn

# After so many sentences the scale stays as it is, and training on a new court does not move it.
_ENOUGH = 100_000


class Standardiser(nn.Module):
    """Gives each dimension a mean of 0 and a variance of 1, over the first training sentences.

    Mean-pooled vectors are nearly all alike, and a tagger is slow to find their differences.
    """

    count: Tensor
    mean: Tensor
    variance: Tensor

    def build(self, width: int) -> None:
        self.register_buffer("count", torch.zeros(()))
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("variance", torch.ones(width))

    def forward(self, vectors: Tensor) -> Tensor:
        if self.training and self.count < _ENOUGH:
            variance, mean = torch.var_mean(vectors.detach(), dim=0, correction=0)
            self.count += len(vectors)
            share = len(vectors) / self.count
            self.variance.lerp_(variance + (1 - share) * (mean - self.mean) ** 2, share)
            self.mean.lerp_(mean, share)
        return (vectors - self.mean) * (self.variance + 1e-8).rsqrt()
