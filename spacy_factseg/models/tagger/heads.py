"""Output layers: from hidden states to label probabilities, and the loss that trains them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..rows import similar_lengths, split_rows

# Stands for log(0). Real infinities would turn differences of running sums into NaN.
IMPOSSIBLE = -1e4


def surprise(scores: Tensor, allowed: Tensor) -> Tensor:
    """For each sentence, minus the log-probability of the labels that `allowed` admits."""
    return -scores.log_softmax(dim=-1).masked_fill(~allowed, IMPOSSIBLE).logsumexp(dim=-1)


def sentence_mask(lengths: Tensor) -> Tensor:
    return torch.arange(int(lengths.max()), device=lengths.device) < lengths[:, None]


def padded(counts: Sequence[int], documents: list[int]) -> tuple[Tensor, Tensor]:
    """The rows of these documents' sentences, as (documents, longest), and their lengths."""
    lengths = np.array(counts)
    firsts, lengths = (lengths.cumsum() - lengths)[documents], lengths[documents]
    rows = firsts[:, None] + np.minimum(np.arange(lengths.max()), lengths[:, None] - 1)
    return torch.from_numpy(rows), torch.from_numpy(lengths)


def rows_of(table: Tensor, rows: Tensor) -> Tensor:
    """`table[rows]`, several times as fast."""
    return table.index_select(0, rows.ravel().to(table.device)).unflatten(0, rows.shape)


class SoftmaxHead(nn.Module):
    """Labels each sentence separately.

    `decode` and `batch_loss` take the sentences of all documents end to end. The methods that
    subclasses override take padded tensors: (documents, sentences, ...).
    """

    def known_labels(self) -> Sequence[str]:
        """Labels to have even if the training data lacks them."""
        return ()

    def build(self, width: int, labels: Sequence[str]) -> None:
        self.output = nn.Linear(width, len(labels))

    def forward(self, states: Tensor) -> Tensor:
        return self.output(states)

    def probabilities(self, scores: Tensor, lengths: Tensor) -> Tensor:
        return scores.softmax(dim=2)

    def best_paths(self, scores: list[Any]) -> Sequence[Any]:
        """Each document's labels, if the head chooses them jointly."""
        return [None] * len(scores)

    @torch.inference_mode()
    def decode(self, scores: Tensor, counts: list[int]) -> tuple[list[Any], Sequence[Any]]:
        """Each document's label probabilities, and its best path."""
        found: dict[int, Any] = {}
        for group in similar_lengths(counts):
            rows, lengths = padded(counts, group)
            probabilities = self.probabilities(rows_of(scores, rows), lengths).numpy()
            found |= {i: p[: counts[i]].copy() for i, p in zip(group, probabilities, strict=True)}
        documents = [found.get(i, probabilities[0, :0]) for i in range(len(counts))]
        return documents, self.best_paths(split_rows(scores.numpy(), counts))

    def batch_loss(self, scores: Tensor, counts: list[int], allowed: Tensor) -> Tensor:
        rows, lengths = padded(counts, [i for i, count in enumerate(counts) if count])
        return self.loss(scores[rows], lengths, allowed[rows] & sentence_mask(lengths)[..., None])

    def loss(self, scores: Tensor, lengths: Tensor, allowed: Tensor) -> Tensor:
        return surprise(scores, allowed)[sentence_mask(lengths)].mean()


def build_softmax_head() -> SoftmaxHead:
    return SoftmaxHead()
