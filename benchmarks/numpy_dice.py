"""Dice rolled one by one, for many trials at once."""

import numpy as np
from numpy.typing import NDArray

Totals = NDArray[np.int16]


def plain_dice(rng: np.random.Generator, dice: int | Totals, trials: int) -> Totals:
    faces = rng.integers(1, 7, (np.max(dice), trials), dtype=np.int16)
    if not isinstance(dice, int):
        faces *= np.arange(len(faces), dtype=np.int16)[:, None] < dice
    return faces.sum(axis=0, dtype=np.int16)


def acing_dice(rng: np.random.Generator, sides: int, count: int) -> Totals:
    totals = rng.integers(1, sides + 1, count, dtype=np.int16)
    again = np.flatnonzero(totals == sides)
    if again.size:
        totals[again] += acing_dice(rng, sides, again.size)
    return totals
