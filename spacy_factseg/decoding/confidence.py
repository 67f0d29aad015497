"""How likely it is that the facts end within one sentence of where they were cut."""

import math
from typing import NamedTuple

from .sections import FACTS_INDEX, Probabilities

# The tagger's probabilities are float32: nearer to 0 or 1 than this, they are noise.
_PRECISION = 1e-4


class Calibration(NamedTuple):
    """Turns the tagger's own belief, which is too high, into a probability.

    The belief's log-odds are scaled and shifted. The result is discounted as the share of known
    word pairs falls from `familiar`, and halved from `unfamiliar` down: on a court that it does
    not know, about half of the cuts that the tagger is surest of are wrong.
    """

    slope: float = 0.62
    intercept: float = -1.1
    familiar: float = 0.945
    unfamiliar: float = 0.885

    def __call__(self, belief: float, familiarity: float | None) -> float:
        probability = 1 / (1 + math.exp(-self.slope * log_odds(belief) - self.intercept))
        if familiarity is None:
            return probability
        strangeness = (self.familiar - familiarity) / (self.familiar - self.unfamiliar)
        return probability * (1 - min(max(strangeness, 0), 1) / 2)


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
