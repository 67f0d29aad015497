"""A CRF over sections, which come in a fixed order."""

from collections.abc import Sequence
from functools import reduce
from itertools import zip_longest
from typing import Any

import torch
from torch import Tensor, nn

from ...decoding.ordered import as_shares, sum_paths
from ...errors import FactsegError
from ...labels import DISSENT, OVERVIEW, STAGES
from .heads import IMPOSSIBLE, SoftmaxHead

# The sections that headings alone can teach.
_HEADED_STAGES = [stage for stage in STAGES if stage[0] not in (OVERVIEW, DISSENT)]
# A short text has little evidence to repeat, and softening it would find facts in a recipe.
_SENTENCES_A_DEGREE = 30
# The score for opening a stage counts once, so it is softened far less.
_OPENING_POWER = 0.25


class _LogPartition(torch.autograd.Function):
    """The log-weight of all paths. Its gradient is the probability of each step."""

    @staticmethod
    def forward(ctx: Any, staying: Tensor, opening: Tensor, lengths: Tensor) -> Tensor:
        ctx.sums = sum_paths(*(t.numpy(force=True) for t in (staying, opening, lengths)))
        return torch.from_numpy(ctx.sums.log_total)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        scale = gradients[0].float()[:, None, None]
        return *(scale * torch.from_numpy(as_shares(logs)) for logs in ctx.sums[1:]), None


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
        members = [[labels.index(label) for label in stage] for stage in self.stages]
        # Stages with fewer labels than others are filled with a column that is past the last.
        self.members = torch.tensor(list(zip_longest(*members, fillvalue=len(labels))))
        stage_of = {label: i for i, stage in enumerate(self.stages) for label in stage}
        self.stage_of = torch.tensor([stage_of[label] for label in labels])
        self.label_count = len(labels)
        self.output = nn.Linear(width, len(labels) + len(self.stages))

    def _split(self, scores: Tensor) -> tuple[Tensor, Tensor]:
        return scores[..., : self.label_count], scores[..., self.label_count :]

    def _by_stage(self, label_scores: Tensor) -> Tensor:
        """The log-weight of any label of each stage."""
        by_label = nn.functional.pad(label_scores, (0, 1), value=-torch.inf)
        return reduce(torch.logaddexp, (by_label.index_select(2, row) for row in self.members))

    def _log_partition(self, label_scores: Tensor, opening: Tensor, lengths: Tensor) -> Tensor:
        return _LogPartition.apply(self._by_stage(label_scores), opening, lengths)

    def probabilities(self, scores: Tensor, lengths: Tensor) -> Tensor:
        label_scores, opening = self._split(scores)
        heat = (lengths / _SENTENCES_A_DEGREE).clamp(1, self.temperature)[:, None, None]
        label_scores, opening = label_scores / heat, opening / heat**_OPENING_POWER
        staying = self._by_stage(label_scores)
        sums = sum_paths(staying.numpy(), opening.numpy(), lengths.numpy())
        of_stage = torch.from_numpy(as_shares(sums.staying).clip(max=1)[..., self.stage_of.numpy()])
        return of_stage * (label_scores - staying.index_select(2, self.stage_of)).exp()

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
