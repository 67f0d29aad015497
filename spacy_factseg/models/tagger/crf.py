"""A linear-chain CRF over labels that may come in any order."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from ...decoding.viterbi import best_paths
from ...errors import FactsegError
from .heads import IMPOSSIBLE, SoftmaxHead, sentence_mask
from .path_sums import path_sums


class CRFHead(SoftmaxHead):
    """A path scores the sum of its labels' scores and of `transitions[label, next label]`.

    The last column of the scores is the logit that the label has just shifted. It only trains.
    """

    label_counts: Tensor

    def __init__(self, class_weights: float, shift_loss: float) -> None:
        super().__init__()
        self.class_weights, self.shift_loss = class_weights, shift_loss

    def build(self, width: int, labels: Sequence[str]) -> None:
        self.output = nn.Linear(width, len(labels) + 1)
        self.transitions = nn.Parameter(torch.zeros(len(labels), len(labels)))
        self.register_buffer("label_counts", torch.ones(len(labels)))

    def _steps(self, label_scores: Tensor, lengths: Tensor) -> Tensor:
        # A step into the padding favours no path, so it cancels out of every probability.
        steps = self.transitions.cpu().double() + label_scores[:, 1:, None, :]
        return steps * sentence_mask(lengths)[:, 1:, None, None]

    def _from_start(self, label_scores: Tensor, lengths: Tensor) -> Tensor:
        return path_sums(label_scores[:, 0], self._steps(label_scores, lengths))

    def _to_end(self, label_scores: Tensor, lengths: Tensor) -> Tensor:
        backwards = self._steps(label_scores, lengths).flip(1).transpose(2, 3)
        return path_sums(torch.zeros_like(label_scores[:, 0]), backwards).flip(1)

    def probabilities(self, scores: Tensor, lengths: Tensor) -> Tensor:
        label_scores = scores[..., :-1].double()
        with torch.no_grad():
            through = self._from_start(label_scores, lengths) + self._to_end(label_scores, lengths)
        return through.softmax(dim=2).float()

    def best_paths(self, scores: list[Any]) -> Sequence[Any]:
        return best_paths([rows[:, :-1] for rows in scores], self.transitions.numpy(force=True))

    def log_likelihoods(self, scores: Tensor, lengths: Tensor, allowed: Tensor) -> Tensor:
        """The log-probability of each sentence's allowed labels, given those before it.

        By the chain rule, a document's sum to the likelihood of its whole labelling. Cut up
        this way, each sentence can carry the weight of its class.
        """
        label_scores = scores[..., :-1].double()
        to_end = self._to_end(label_scores, lengths)
        every_path = (label_scores[:, :1] + to_end[:, :1]).logsumexp(dim=2)
        admitted = self._from_start(label_scores.masked_fill(~allowed, IMPOSSIBLE), lengths)
        right_so_far = (admitted + to_end).logsumexp(dim=2)
        return right_so_far.diff(dim=1, prepend=every_path).float() * sentence_mask(lengths)

    def loss(self, scores: Tensor, lengths: Tensor, allowed: Tensor) -> Tensor:
        labelled = allowed & ~allowed.all(dim=2, keepdim=True)
        shares = labelled / labelled.sum(dim=2, keepdim=True).clamp(min=1)
        # The corpus may be a stream, so its classes are counted as they come.
        self.label_counts += shares.sum(dim=(0, 1)).to(self.label_counts.device)
        rarity = (self.label_counts.mean() / self.label_counts).cpu()
        weights = shares @ rarity**self.class_weights
        log_likelihood = (weights * self.log_likelihoods(scores, lengths, allowed)).sum()
        loss = -log_likelihood / weights.sum().clamp(min=1e-6)
        return loss + self.shift_loss * _shift_loss(scores[..., -1], labelled)


def _shift_loss(logits: Tensor, labelled: Tensor) -> Tensor:
    sure = labelled.sum(dim=2) == 1
    known = sure[:, 1:] & sure[:, :-1]
    shifted = (labelled[:, 1:] != labelled[:, :-1]).any(dim=2).float()
    total = nn.functional.binary_cross_entropy_with_logits(
        logits[:, 1:][known], shifted[known], reduction="sum"
    )
    return total / known.sum().clamp(min=1)


def build_crf_head(class_weights: float = 0.0, shift_loss: float = 0.0) -> SoftmaxHead:
    """A class weighs its inverse frequency to the power `class_weights`, so 0 weighs all alike.

    `shift_loss` is the weight of a second task: telling where the label changes.
    """
    if class_weights < 0 or shift_loss < 0:
        raise FactsegError("class_weights and shift_loss cannot be negative.")
    return CRFHead(class_weights, shift_loss)
