"""How likely it is that the facts end within one sentence of where they were cut."""

import math
from typing import NamedTuple

from .sections import FACTS_INDEX, Probabilities

# The tagger's probabilities are float32: nearer to 0 or 1 than this, they are noise.
_PRECISION = 1e-4


class Calibration(NamedTuple):
    """Turns the tagger's own belief, which is too high, into a probability.

    The belief's log-odds are scaled and shifted. A belief is worth less on an unknown court, so
    the slope falls to `unfamiliar_slope` as the share of known word pairs falls from `familiar`
    to `unfamiliar`.
    """

    slope: float = 0.62
    intercept: float = -1.1
    familiar: float = 0.945
    unfamiliar: float = 0.885
    unfamiliar_slope: float = 0.11

    def __call__(self, belief: float, familiarity: float | None) -> float:
        slope = self.slope
        if familiarity is not None:
            strangeness = (self.familiar - familiarity) / (self.familiar - self.unfamiliar)
            slope += (self.unfamiliar_slope - slope) * min(max(strangeness, 0), 1)
        return 1 / (1 + math.exp(-slope * log_odds(belief) - self.intercept))


def log_odds(belief: float) -> float:
    belief = min(max(belief, _PRECISION), 1 - _PRECISION)
    return math.log(belief / (1 - belief))


def end_belief(sections: Probabilities, end: int) -> float:
    """The tagger's probability that what follows the facts starts within one sentence of `end`."""

    def past_facts(sentence: int) -> float:
        if 0 <= sentence < len(sections):
            return float(sections[sentence, FACTS_INDEX + 1 :].sum())
        return float(sentence >= 0)

    return past_facts(end + 1) - past_facts(end - 2)
