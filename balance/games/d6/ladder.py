"""Difficulty levels: Very Easy is level 0."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.engine.per_trial import find_bounds, larger, varies


@dataclass(frozen=True)
class Ladder:
    """The top total of each level. Further levels are as wide as the last one."""

    tops: tuple[int, ...]

    def find_top(self, level: int) -> int:
        if level < len(self.tops):
            return self.tops[level] if level >= 0 else 0
        return self.tops[-1] + (level - len(self.tops) + 1) * (self.tops[-1] - self.tops[-2])

    def find_number(self, level: int, band_number: str) -> int:
        bottom, top = self.find_top(level - 1) + 1, self.find_top(level)
        return {"top": top, "middle": (bottom + top) // 2, "bottom": bottom}[band_number]

    def find_level(self, total: int) -> int:
        return bisect_left(range(total + 1), total, key=self.find_top)

    def count_levels_above(self, start: PerTrial, totals: Array) -> Array:
        """By how many levels each total passes level `start`."""
        if varies(start):
            return np.asarray(larger(self.count_levels_above(0, totals) - start, 0))
        levels: Array = _tabulate_levels(self, start, 1 << find_bounds(totals)[1].bit_length()).take(
            totals, mode="clip"
        )
        return levels


@lru_cache(maxsize=64)
def _tabulate_levels(ladder: Ladder, start: int, count: int) -> Array:
    return np.array([max(0, ladder.find_level(total) - start) for total in range(count)], np.int32)
