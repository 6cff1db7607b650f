"""The most that a formula may add to a roll."""

import numpy as np

from balance.dice.codes import DieCode, PerTrial
from balance.errors import InputError

MOST_DICE = 500  # of a modifier or a roll
MOST_PIPS = 3 * MOST_DICE


def check_limits(value: PerTrial | DieCode, most: int = MOST_PIPS, unit: str = "") -> None:
    if isinstance(value, DieCode):
        check_limits(value.dice, MOST_DICE, " dice")
        check_limits(value.pips, MOST_PIPS, " pips")
        return
    if isinstance(value, np.ndarray):
        value = max(value.item(value.argmin()), value.item(value.argmax()), key=abs) if value.size else 0
    if abs(value) > most:
        raise InputError(f"it comes to {value:,}{unit}, past the limit of {most:,}")
