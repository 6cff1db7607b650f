"""Dice rolled one by one, for many trials at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Totals = NDArray[np.integer]


@dataclass(frozen=True)
class Dice:
    rng: np.random.Generator
    dtype: type[np.integer]

    def plain(self, dice: int | Totals, trials: int) -> Totals:
        faces = self.rng.integers(1, 7, (np.max(dice), trials), dtype=self.dtype)
        if not isinstance(dice, int):
            faces *= np.arange(len(faces), dtype=self.dtype)[:, None] < dice
        return faces.sum(axis=0, dtype=self.dtype)

    def acing(self, sides: int, count: int) -> Totals:
        totals = self.rng.integers(1, sides + 1, count, dtype=self.dtype)
        again = np.flatnonzero(totals == sides)
        if again.size:
            totals[again] += self.acing(sides, again.size)
        return totals
