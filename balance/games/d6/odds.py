"""Exact chances that an attack hits, from the distributions of the dice pools. Nothing is rolled here."""

from functools import lru_cache

import numpy as np

from balance.dice.codes import NO_DICE, DieCode
from balance.dice.pools import Array, d6_pools

# A rule's hits are listed for each of these margins. Beyond them, it is taken to do as at the nearest.
MARGINS = range(-10, 31)
ONE_HIT = tuple(int(margin >= 0) for margin in MARGINS)
MOST_DICE = 200  # of a pool that is weighed: more are counted as this many
WHOLE_HIT = 1_000_000  # hits are counted in whole millionths, so that they add up alike in any order


@lru_cache(maxsize=12)
def _list_pools(wild_die: str, count: int) -> list[Array]:
    return d6_pools(wild_die, count)


def _find_pool(dice: int, wild_die: str) -> Array:
    return _list_pools(wild_die, 32 if dice < 32 else MOST_DICE + 1)[min(max(dice, 0), MOST_DICE)]


@lru_cache(maxsize=65_536)
def expect_hits(
    attack: DieCode,
    number: int,
    wild_die: str,
    *,
    dodge: DieCode = NO_DICE,
    cover: DieCode = NO_DICE,
    hits: tuple[int, ...] = ONE_HIT,
) -> int:
    """The mean hits of an attack, in millionths, against `number` plus a dodge roll and a roll of cover."""
    if attack.dice < 1:
        attack = NO_DICE
    defence = np.convolve(_find_pool(dodge.dice, wild_die), _find_pool(cover.dice, "off"))
    chances = np.convolve(_find_pool(attack.dice, wild_die), defence[::-1])
    lowest = attack.pips - number - dodge.pips - cover.pips - (len(defence) - 1)
    margins = np.arange(len(chances)) + lowest
    return round(WHOLE_HIT * float(chances @ np.take(hits, margins - MARGINS.start, mode="clip")))
