"""A CRF over sections, which come in a fixed order."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ...errors import FactsegError
from ...labels import DISSENT, OVERVIEW, STAGES
from .heads import IMPOSSIBLE, SoftmaxHead

# The sections that headings alone can teach.
_HEADED_STAGES = [stage for stage in STAGES if stage[0] not in (OVERVIEW, DISSENT)]
# A short text has little evidence to repeat, and softening it would find facts in a recipe.
_SENTENCES_A_DEGREE = 30
# The score for opening a stage counts once, so it is softened far less.
_OPENING_POWER = 0.25


class OrderedHead(SoftmaxHead):
    """A CRF over stages that never go backwards, with a score for opening each stage.

    It is trained on whole segmentations, so the loss falls on the boundaries, and its
    probabilities say how likely each boundary is.
    """

    def __init__(
        self,
        stages: Sequence[Sequence[str]],
        sentence_loss: float,
        margin: float,
        temperature: float,
    ) -> None:
        super().__init__()
        self.stages, self.sentence_loss, self.margin = stages, sentence_loss, margin
        self.temperature = temperature

    def known_labels(self) -> Sequence[str]:
        return [label for stage in self.stages for label in stage]

    def build(self, width: int, labels: Sequence[str]) -> None:
        if strangers := sorted(set(labels) - set(self.known_labels())):
            raise FactsegError(
                f"The labels {strangers} are in none of the tagger's ordered stages. List them in "
                "`stages`, or use spacy_factseg.SoftmaxHead.v1 for labels in any order."
            )
        self.members = [[labels.index(label) for label in stage] for stage in self.stages]
        self.label_count = len(labels)
        self.output = nn.Linear(width, len(labels) + len(self.stages))

    def _split(self, scores: Tensor) -> tuple[Tensor, Tensor]:
        return scores[..., : self.label_count], scores[..., self.label_count :]

    def _log_partition(self, label_scores: Tensor, opening: Tensor, lengths: Tensor) -> Tensor:
        """The forward algorithm, one stage at a time rather than one sentence at a time."""
        # ended[:, t]: the log-weight of all ways to cover the first t sentences so far.
        ended = nn.functional.pad(torch.full_like(opening[..., 0], -1e12).double(), (1, 0))
        for stage, members in enumerate(self.members):
            staying = label_scores[..., members].logsumexp(dim=2).double()
            running = staying.cumsum(dim=1)
            entering = ended[:, :-1] + opening[..., stage] - (running - staying)
            through = running + entering.logcumsumexp(dim=1)
            ended = nn.functional.pad(torch.logaddexp(ended[:, 1:], through), (1, 0))
        return ended.gather(1, lengths[:, None])

    def probabilities(self, scores: Tensor, lengths: Tensor) -> Tensor:
        # Marginals are the gradient of the log-partition.
        with torch.inference_mode(False), torch.enable_grad():
            label_scores, opening = self._split(scores.clone())
            heat = (lengths / _SENTENCES_A_DEGREE).clamp(1, self.temperature)[:, None, None]
            label_scores = (label_scores / heat).detach().requires_grad_()
            opening = opening / heat**_OPENING_POWER
            total = self._log_partition(label_scores, opening, lengths.clone()).sum()
            return torch.autograd.grad(total, label_scores)[0].clamp(0, 1)

    def loss(self, scores: Tensor, lengths: Tensor, allowed: Tensor) -> Tensor:
        label_scores, opening = self._split(scores)
        admitted = label_scores.masked_fill(~allowed, IMPOSSIBLE)
        # A wrong path gets a head start for each sentence that it mislabels.
        every_path = self._log_partition(label_scores + self.margin * ~allowed, opening, lengths)
        right_paths = self._log_partition(admitted, opening, lengths)
        by_sentence = super().loss(label_scores, lengths, allowed)
        # Some headings are misplaced. The outer logarithm keeps such documents from dominating.
        by_document = (every_path - right_paths).float().log1p().mean()
        return by_document + self.sentence_loss * by_sentence


def build_ordered_head(
    stages: list[list[str]] | None = None,
    sentence_loss: float = 1.0,
    margin: float = 0.0,
    temperature: float = 1.0,
) -> SoftmaxHead:
    """In prediction, the label scores of a long document are divided by `temperature`.

    Neighbouring sentences repeat each other's evidence, so their scores add up to too much, and
    on an unknown court a stretch of law within the facts outweighs a clear boundary.
    """
    if temperature < 1:
        raise FactsegError("The ordered head's temperature must be at least 1.")
    return OrderedHead(stages or _HEADED_STAGES, sentence_loss, margin, temperature)
