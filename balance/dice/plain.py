"""Plain six-sided dice, which a formula may roll in any game."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from balance.dice.codes import DieCode, PerTrial
from balance.dice.pools import Array, compute_d6_pools
from balance.dice.sampler import Sampler


@lru_cache(maxsize=8)
def _make_table(rows: int) -> Sampler:
    return Sampler(compute_d6_pools("off", rows))


def roll_plain_dice(roll: Callable[[Sampler, PerTrial], Array], code: DieCode) -> Array:
    """A code with no dice rolls 0 whatever its pips, and no total is below 0."""
    dice = np.maximum(code.dice, 0)
    table = _make_table(max(32, 1 << int(dice.max()).bit_length()))
    total = roll(table, dice if dice.ndim else int(dice)).astype(np.int32)
    return np.asarray(np.maximum(total + code.pips, 0) * (dice > 0))
