"""Difficulty levels: Very Easy is level 0."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from balance.dice.pools import Array
from balance.engine.per_trial import bounds


@dataclass(frozen=True)
class Ladder:
    """The top total of each level. Further levels are as wide as the last one."""

    tops: tuple[int, ...]

    def top(self, level: int) -> int:
        if level < len(self.tops):
            return self.tops[level] if level >= 0 else 0
        return self.tops[-1] + (level - len(self.tops) + 1) * (self.tops[-1] - self.tops[-2])

    def number(self, level: int, band_number: str) -> int:
        bottom, top = self.top(level - 1) + 1, self.top(level)
        return {"top": top, "middle": (bottom + top) // 2, "bottom": bottom}[band_number]

    def level(self, total: int) -> int:
        return bisect_left(range(total + 1), total, key=self.top)

    def levels_above(self, start: int, totals: Array) -> Array:
        """By how many levels each total passes level `start`."""
        levels: Array = _levels_above(self, start, 1 << bounds(totals)[1].bit_length()).take(totals, mode="clip")
        return levels


@lru_cache(maxsize=64)
def _levels_above(ladder: Ladder, start: int, count: int) -> Array:
    return np.array([max(0, ladder.level(total) - start) for total in range(count)], np.int32)
