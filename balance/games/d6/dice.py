"""Rolling D6 die codes."""

from functools import lru_cache

import numpy as np

from balance.dice.codes import DieCode, PerTrial, is_zero
from balance.dice.luck import Purpose
from balance.dice.pools import LESS_HIGHEST, Array, d6_pools
from balance.dice.sampler import Table
from balance.engine.per_trial import bounds, either, larger, where
from balance.engine.turn import Turn
from balance.errors import InputError

MOST_DICE = 1000


@lru_cache(maxsize=12)
def _table(wild_die: str, rows: int) -> Table:
    return Table(d6_pools(wild_die, rows))


def roll_dice(turn: Turn, what: Purpose, dice: PerTrial, wild_die: str) -> Array:
    least, most = bounds(dice)
    if most > MOST_DICE:
        raise InputError(
            f"the {what[0]} roll comes to {most:,}D, past the limit of {MOST_DICE:,}D; use a smaller bonus"
        )
    if most <= 0:
        return np.zeros(len(turn), np.int16)
    table = _table(wild_die, max(32, 1 << most.bit_length()))
    return turn.roll(what, table, most if least == most else dice if least >= 0 else larger(dice, 0))


def roll(turn: Turn, what: Purpose, code: DieCode, wild_die: str) -> Array:
    """A code with no dice left rolls 0 whatever its pips, and no total is below 0."""
    return _with_pips(roll_dice(turn, what, code.dice, wild_die), code)


def roll_showing_wild_die(turn: Turn, what: Purpose, code: DieCode, wild_die: str) -> tuple[Array, PerTrial]:
    """The total, and the Wild Die's first face: 0 without one."""
    if wild_die == "off":
        return roll(turn, what, code, wild_die), 0
    wild = where(code.dice > 0, roll_dice(turn, (f"{what[0]} Wild Die",), 1, "add"))
    total = wild + roll_dice(turn, what, code.dice - 1, "off")
    if wild_die == "drop":
        total = either(wild == 1, roll_dice(turn, (f"{what[0]} with a 1",), code.dice - 1, LESS_HIGHEST), total)
    return _with_pips(total, code), np.minimum(wild, 6)


def fixed(code: DieCode) -> PerTrial:
    """What a code is worth in an edition that doesn't roll it."""
    return larger(code.in_pips, 0)


def _with_pips(total: Array, code: DieCode) -> Array:
    if not is_zero(code.pips):
        total = total + (code.pips if bounds(code.dice)[0] > 0 else code.pips * (code.dice > 0))
        if bounds(code.pips)[0] < 0:
            total = larger(total, 0)
    return total
