"""A figure with its 95% interval. Any two can be subtracted or divided, and the result is paired."""

import math
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from balance.dice.pools import Array
from balance.simulate.student import student
from balance.simulate.tally import GROUPS
from balance.simulate.wilson import wilson


@cache
def _group_sizes(trials: int) -> Array:
    return np.int64(trials // GROUPS) + (np.arange(GROUPS) < trials % GROUPS)


@cache
def _multiplier(groups: int) -> float:
    return student(groups - 1) * math.sqrt(groups / (groups - 1))


def _half_width(errors: Array, trials: int) -> float:
    return _multiplier(min(trials, GROUPS)) * math.sqrt(errors @ errors) if trials > 1 else math.inf


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    low: float
    high: float
    trials: int = 0
    errors: Array = field(default_factory=lambda: np.zeros(GROUPS), repr=False)  # each group's share of the luck

    @classmethod
    def mean(cls, sums: Array, trials: int) -> "Estimate":
        value = int(sums.sum()) / trials
        errors = (sums - value * _group_sizes(trials)) / trials
        half = _half_width(errors, trials)
        return cls(value, max(value - half, 0), value + half, trials, errors)

    @classmethod
    def chance(cls, sums: Array, trials: int) -> "Estimate":
        mean = cls.mean(sums, trials)
        return cls(mean.value, *wilson(int(sums.sum()), trials), trials, mean.errors)

    @property
    def known(self) -> bool:
        return not math.isnan(self.value)

    @property
    def sign(self) -> int:
        """1 when surely above 0, -1 when surely below, and 0 when the interval can't tell."""
        return (self.low > 0) - (self.high < 0)

    def __sub__(self, other: "Estimate") -> "Estimate":
        if not (self.known and other.known):
            return UNKNOWN
        value, errors, trials = self.value - other.value, self.errors - other.errors, min(self.trials, other.trials)
        if other is self:
            return Estimate(0, 0, 0, trials)
        if not (self.errors.any() or other.errors.any()):
            # Neither ever varied, which may only mean that the rare case never came up.
            return Estimate(value, self.low - other.high, self.high - other.low, trials)
        half = _half_width(errors, trials)
        return Estimate(value, value - half, value + half, trials, errors)

    def __truediv__(self, other: "Estimate") -> "Estimate":
        if not (self.known and other.known and other.value):
            return UNKNOWN
        value, trials = self.value / other.value, min(self.trials, other.trials)
        if not value:
            return Estimate(0, 0, self.high / other.low if other.low else math.inf, trials)
        errors = (self.errors - value * other.errors) / other.value
        # On a log scale, because a ratio's luck is lopsided when the divisor is rare.
        spread = math.exp(min(_half_width(errors, trials) / value, 700))
        return Estimate(value, value / spread, value * spread, trials, errors)

    def figures(self, prefix: str = "") -> dict[str, float]:
        names = (prefix, f"{prefix}_low", f"{prefix}_high") if prefix else ("value", "low", "high")
        return dict(zip(names, map(float, (self.value, self.low, self.high)), strict=True))


UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def percentile(counts: Array, trials: int, share: float) -> Estimate:
    """The least total that so many trials stay at or under. Infinite when too many are missing from `counts`."""
    reached = np.cumsum(counts)
    bounds = np.array([wilson(int(count), trials) for count in reached])

    def first(shares: Array) -> float:
        return float(np.argmax(shares >= share)) if (shares >= share).any() else math.inf

    return Estimate(first(reached / trials), first(bounds[:, 1]), first(bounds[:, 0]), trials)
