"""Rolling D6 die codes."""

from functools import lru_cache

import numpy as np

from balance.combat.turn import Turn
from balance.dice.codes import DieCode, PerTrial, is_zero
from balance.dice.luck import Purpose
from balance.dice.pools import Array, d6_pools
from balance.dice.sampler import Table
from balance.errors import InputError

MOST_DICE = 1000


@lru_cache(maxsize=12)
def _table(wild_die: str, rows: int) -> Table:
    return Table(d6_pools(wild_die, rows))


def bounds(value: PerTrial) -> tuple[int, int]:
    return (value, value) if isinstance(value, int) else (int(value.min()), int(value.max()))


def roll_dice(turn: Turn, what: Purpose, dice: PerTrial, wild_die: str) -> Array:
    least, most = bounds(dice)
    if most > MOST_DICE:
        raise InputError(
            f"the {what[0]} roll comes to {most:,}D, past the limit of {MOST_DICE:,}D; use a smaller bonus"
        )
    if most <= 0:
        return np.zeros(len(turn), np.int16)
    table = _table(wild_die, max(32, 1 << most.bit_length()))
    return turn.roll(what, table, most if least == most else dice if least >= 0 else np.maximum(dice, 0))


def roll(turn: Turn, what: Purpose, code: DieCode, wild_die: str) -> Array:
    """A code with no dice left rolls 0 whatever its pips, and no total is below 0."""
    total = roll_dice(turn, what, code.dice, wild_die)
    if not is_zero(code.pips):
        total = total + (code.pips if bounds(code.dice)[0] > 0 else code.pips * (code.dice > 0))
        if bounds(code.pips)[0] < 0:
            np.maximum(total, 0, out=total)
    return total
