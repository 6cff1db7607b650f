"""The damage chart, and how harm builds up on characters and vehicles."""

import numpy as np

from balance.dice.pools import Array

# In both, level 4 is the first that is down.
CHARACTER = (
    "unhurt",
    "stunned",
    "wounded",
    "wounded twice",
    "knocked out",
    "incapacitated",
    "mortally wounded",
    "killed",
)
VEHICLE = ("unhurt", "ionised", "light damage", "heavy damage", "severe damage", "destroyed")
WOUNDED, WOUNDED_TWICE, KNOCKED_OUT, INCAPACITATED = 2, 3, 4, 5
# The columns of the chart.
STUN, WOUND, HEAVY = 1, 2, 3


def ones(mask: Array) -> Array:
    """True as 1, without a copy. Arithmetic on these is many times faster than `np.where`."""
    return mask.view(np.int8)


def column(net: Array, hit: Array, tie_stuns: bool) -> Array:
    """The chart's column for damage less resistance: 0 is unhurt and 5 killed or destroyed."""
    stunned = ones(net >= 0 if tie_stuns else net > 0)
    result: Array = (stunned + ones(net >= 4) + ones(net >= 9) + ones(net >= 13) + ones(net >= 16)) * ones(hit)
    return result


def character_after(before: Array, result: Array, knocked_out: Array) -> Array:
    wound = ones(result == WOUND)
    # A second wound is wounded twice, and a third incapacitates.
    built_up = wound * (ones(before >= WOUNDED) + (INCAPACITATED - WOUNDED_TWICE) * ones(before == WOUNDED_TWICE))
    fresh = result + (INCAPACITATED - HEAVY) * ones(result >= HEAVY) + built_up
    after: Array = np.maximum(np.maximum(before, fresh), KNOCKED_OUT * ones(knocked_out))
    return after


def vehicle_after(before: Array, result: Array) -> Array:
    """Light or heavy damage on top of heavy is severe."""
    after: Array = np.maximum(before + ones((before == HEAVY) & (result >= WOUND)), result)
    return after
