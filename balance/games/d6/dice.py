"""Rolling D6 die codes."""

from functools import lru_cache
from typing import TypeAlias

import numpy as np

from balance.dice.codes import DieCode, PerTrial, is_zero
from balance.dice.luck import Purpose
from balance.dice.pools import LESS_HIGHEST, Array, compute_d6_pools, find_offset
from balance.dice.sampler import Sampler
from balance.engine.per_trial import either, find_bounds, larger, split_values, where
from balance.engine.trials import Trials
from balance.errors import InputError

MOST_DICE = 1000
WILD_DICE = ("add", "drop", "off", "once", "subtract")
WildDie: TypeAlias = str | Array  # one of those, or for each trial its place among them


@lru_cache(maxsize=12)
def _make_table(wild_die: str, rows: int) -> Sampler:
    return Sampler(compute_d6_pools(wild_die, rows))


def roll_dice(trials: Trials, what: Purpose, dice: PerTrial, wild_die: str) -> Array:
    least, most = find_bounds(dice)
    if most > MOST_DICE:
        raise InputError(
            f"the {what[0]} roll comes to {most:,}D, past the limit of {MOST_DICE:,}D; use a smaller bonus"
        )
    if most <= 0:
        return np.zeros(len(trials), np.int16)
    table = _make_table(wild_die, max(32, 1 << most.bit_length()))
    total = trials.roll(what, table, most if least == most else dice if least >= 0 else larger(dice, 0))
    return total - offset if (offset := find_offset(wild_die)) else total


def roll(trials: Trials, what: Purpose, code: DieCode, wild_die: WildDie) -> Array:
    """A code with no dice left rolls 0 whatever its pips, and no total is below 0."""
    if not isinstance(wild_die, str):
        rolls = (where(mask, roll(trials, what, code, WILD_DICE[kind])) for kind, mask in split_values(wild_die))
        return np.asarray(sum(rolls))
    return _add_pips(roll_dice(trials, what, code.dice, wild_die), code, wild_die)


def roll_showing_wild_die(trials: Trials, what: Purpose, code: DieCode, wild_die: str) -> tuple[Array, PerTrial]:
    """The total, and the Wild Die's first face: 0 without one."""
    if wild_die == "off":
        return roll(trials, what, code, wild_die), 0
    wild = where(code.dice > 0, roll_dice(trials, (f"{what[0]} Wild Die",), 1, "once" if wild_die == "once" else "add"))
    total: PerTrial = wild + roll_dice(trials, what, code.dice - 1, "off")
    if wild_die == "drop":
        total = either(wild == 1, roll_dice(trials, (f"{what[0]} with a 1",), code.dice - 1, LESS_HIGHEST), total)
    elif wild_die == "subtract":
        total = total - where(wild == 1, roll_dice(trials, (f"{what[0]} with a 1",), 1, "off"))
    return _add_pips(total, code, wild_die), np.minimum(wild, 6)


def number_wild_die(wild_die: WildDie) -> PerTrial:
    return WILD_DICE.index(wild_die) if isinstance(wild_die, str) else wild_die


def count_fixed(code: DieCode) -> PerTrial:
    """What a code is worth in an edition that doesn't roll it."""
    return larger(code.in_pips, 0)


def _add_pips(total: PerTrial, code: DieCode, wild_die: str) -> Array:
    may_be_negative = wild_die == "subtract"
    if not is_zero(code.pips):
        total = total + (code.pips if find_bounds(code.dice)[0] > 0 else code.pips * (code.dice > 0))
        may_be_negative |= find_bounds(code.pips)[0] < 0
    return np.asarray(larger(total, 0) if may_be_negative else total)
