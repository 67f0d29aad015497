"""How likely it is that the facts end within one sentence of the cut, or that there are none."""

import math
from typing import NamedTuple

from .account import OUTCOME, voices
from .sections import FACTS_INDEX, Probabilities

# The tagger's probabilities are float32: nearer to 0 or 1 than this, they are noise.
_PRECISION = 1e-4
# How many sentences after a cut must agree with it, and how many on each side must be clear.
_NEAR, _AROUND = 4, 15


class Evidence(NamedTuple):
    """What speaks for a cut, on any court. Each value but the first lies between 0 and 1."""

    belief: float  # the tagger's log-odds for this cut against all rival ones
    heading: float  # an issues or analysis heading stands at the cut
    outcome_after: float  # the text goes on to an outcome, so it was not cut off
    # A tagger without roles gets the usual values of these.
    account_before: float = 0.95  # the sentences before the cut recount the case
    court_after: float = 0.75  # and in those just after it, the court speaks
    role_certainty: float = 0.85  # the roles are clear, as they are not on a strange court


class Calibration(NamedTuple):
    """A logistic regression on the evidence. The defaults leave the tagger's belief as it is.

    A belief is worth less on an unknown court, so `slope` falls to `unfamiliar_slope` as the share
    of known word pairs falls from `familiar` to `unfamiliar`.
    """

    slope: float = 1.0
    heading: float = 0.0
    account_before: float = 0.0
    court_after: float = 0.0
    role_certainty: float = 0.0
    outcome_after: float = 0.0
    intercept: float = 0.0
    familiar: float = 1.0
    unfamiliar: float = 0.0
    unfamiliar_slope: float = 1.0
    no_facts_slope: float = 1.0
    no_facts_intercept: float = 0.0

    def of_cut(self, evidence: Evidence, familiarity: float | None) -> float:
        slope = self.slope + (self.unfamiliar_slope - self.slope) * self.strangeness(familiarity)
        others = sum(getattr(self, name) * getattr(evidence, name) for name in Evidence._fields[1:])
        return _logistic(slope * evidence.belief + others + self.intercept)

    def strangeness(self, familiarity: float | None) -> float:
        if familiarity is None:
            return 0.0
        return min(max((self.familiar - familiarity) / (self.familiar - self.unfamiliar), 0), 1)

    def of_no_facts(self, sections: Probabilities) -> float:
        return _logistic(self.no_facts_slope * no_facts_belief(sections) + self.no_facts_intercept)


def _logistic(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


def _log_odds(belief: float) -> float:
    belief = min(max(belief, _PRECISION), 1 - _PRECISION)
    return math.log(belief / (1 - belief))


def no_facts_belief(sections: Probabilities) -> float:
    return _log_odds(1 - max(sections[:, FACTS_INDEX].tolist(), default=0))


def weigh_cut(
    sections: Probabilities, roles: Probabilities | None, start: int, end: int, at_heading: bool
) -> Evidence:
    """The facts are the sentences from `start` to just before `end`."""

    def past_facts(sentence: int) -> float:
        if 0 <= sentence < len(sections):
            return sum(sections[sentence, FACTS_INDEX + 1 :].tolist())
        return float(sentence >= 0)

    belief = _log_odds(past_facts(end + 1) - past_facts(end - 2))
    if roles is None:
        return Evidence(belief, at_heading, end < len(sections))

    outcome = max(roles[end:, OUTCOME].tolist(), default=0.0)
    if at_heading:  # the court's own word, whatever the tagger makes of its wording
        return Evidence(0.0, at_heading, outcome)
    account, court = voices(roles[start:end])[0], voices(roles[end : end + _NEAR])[1]
    around = roles[max(end - _AROUND, 0) : end + _AROUND].max(axis=1).tolist()
    return Evidence(belief, at_heading, outcome, account, court, sum(around) / len(around))
