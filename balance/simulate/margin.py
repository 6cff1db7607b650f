"""How far a figure may be from the truth, judged by how its independent groups of trials differ."""

import math
from functools import lru_cache

import numpy as np

from balance.dice.pools import Array
from balance.dice.sobol import GROUPS
from balance.simulate.student import student
from balance.simulate.wilson import Z

# With none to spare, the groups could only ever narrow an interval, and it would cover too seldom.
OVER_PLAIN = 1.09


@lru_cache(maxsize=64)
def _shares(trials: int) -> Array:
    return np.array([len(range(group, trials, GROUPS)) / trials for group in range(GROUPS)])


def errors_of(sums: Array, total: float, trials: int) -> Array:
    """Each group's part in the luck of a mean."""
    errors: Array = (sums - total * _shares(trials)) / trials
    return errors


def unseen(trials: int) -> float:
    """The greatest chance that something can have and never come up: Wilson's bound."""
    return Z**2 / (trials + Z**2)


def margin(errors: Array, trials: int, floor: float) -> float:
    """The half-width of a 95% interval. `floor` is what events too rare to show in the groups could add."""
    if trials < 2:
        return math.inf
    groups = min(trials, GROUPS)
    return math.hypot(student(groups - 1) * math.sqrt(errors.dot(errors) * groups / (groups - 1)), floor)


def chance_margin(errors: Array, trials: int, chance: float) -> float:
    """The groups can differ widely by luck, but even luck does no worse than plain sampling, whose spread is known."""
    plain = Z * math.sqrt(chance * (1 - chance) / trials)
    half = margin(errors, trials, unseen(trials))
    return min(half, math.hypot(OVER_PLAIN * plain, unseen(trials))) if trials > GROUPS else half


def ends(value: float, half: float, most: float = math.inf) -> tuple[float, float]:
    """An interval that keeps between 0 and `most`, since luck is lopsided near either."""
    if math.isinf(half):
        return 0, most
    if value <= most / 2:
        return value and value * math.exp(-half / value), min(value + half, most)
    low, high = ends(most - value, half, most)
    return most - high, most - low
