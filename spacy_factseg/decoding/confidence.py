"""How likely it is that the facts end where they were cut."""

import numpy as np

from .sections import FACTS_INDEX, Probabilities


def end_probability(sections: Probabilities, end: int) -> float:
    """The tagger's probability that the facts end within one sentence of `end`."""
    past_facts = np.concatenate([[0.0], sections[:, FACTS_INDEX + 1 :].sum(axis=1), [1.0, 1.0]])
    return float(np.clip(past_facts[end + 2] - past_facts[max(end - 1, 0)], 0, 1))
