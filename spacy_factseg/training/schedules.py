"""The thesis's learning-rate schedule."""

from collections.abc import Iterable
from itertools import count


def step_decay(
    initial_rate: float, total_steps: int, drops: list[float], factor: float = 0.1
) -> Iterable[float]:
    """Multiply the rate by `factor` at each of `drops`, given as shares of `total_steps`."""
    for step in count():
        yield initial_rate * factor ** sum(step >= drop * total_steps for drop in drops)
