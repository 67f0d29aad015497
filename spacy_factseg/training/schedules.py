"""How long training lasts, and how its rate falls."""

import math
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

from spacy.language import Language

_EVALUATIONS = 8


def count_steps(corpus: Any, epochs: float, batch_size: int) -> int:
    """A streamed corpus has no end, so epochs become steps. The last one is evaluated."""
    steps = epochs * corpus.epoch_size() / batch_size
    return max(math.ceil(steps / _EVALUATIONS), 1) * _EVALUATIONS


def steps_between_evaluations(steps: int) -> int:
    return max(steps // _EVALUATIONS, 1)


def step_decay(
    initial_rate: float, total_steps: int, drops: list[float], factor: float = 0.1
) -> Iterable[float]:
    """Multiply the rate by `factor` at each of `drops`, given as shares of `total_steps`."""
    for step in count():
        yield initial_rate * factor ** sum(step >= drop * total_steps for drop in drops)


def build_plain_optimizer() -> Callable[[Language], Language]:
    """The `before_init` callback. `nlp.initialize` cannot read the optimizer's variables."""

    def fill_variables(nlp: Language) -> Language:
        nlp.config["training"]["optimizer"] = nlp.config.interpolate()["training"]["optimizer"]
        return nlp

    return fill_variables
