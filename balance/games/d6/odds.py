"""Exact chances that an attack hits, from the distributions of the dice pools. Nothing is rolled here."""

from functools import lru_cache

import numpy as np

from balance.dice.codes import NO_DICE, DieCode, PerTrial
from balance.dice.pools import Array, compute_d6_pools, find_offset
from balance.engine.per_trial import list_combinations, where
from balance.games.d6.dice import WILD_DICE, WildDie, number_wild_die
from balance.games.d6.editions import DODGE_RULES
from balance.games.d6.keys import D6Settings

# A rule's hits are listed for each of these margins. Beyond them, it is taken to do as at the nearest.
MARGINS = range(-10, 31)
ONE_HIT = tuple(int(margin >= 0) for margin in MARGINS)
MOST_DICE = 200  # of a pool that is weighed: more are counted as this many
WHOLE_HIT = 1_000_000  # hits are counted in whole millionths, so that they add up alike in any order


@lru_cache(maxsize=12)
def _list_pools(wild_die: str, count: int) -> list[Array]:
    return compute_d6_pools(wild_die, count)


def _find_pool(dice: PerTrial, wild_die: str) -> Array:
    return _list_pools(wild_die, 32 if dice < 32 else MOST_DICE + 1)[min(max(int(dice), 0), MOST_DICE)]


@lru_cache(maxsize=65_536)
def expect_hits(
    attack: DieCode,
    number: int,
    wild_dice: tuple[str, str],  # of the attack, and of the dodge
    *,
    dodge: DieCode = NO_DICE,
    cover: DieCode = NO_DICE,
    hits: tuple[int, ...] = ONE_HIT,
) -> int:
    """The mean hits of an attack, in millionths, against `number` plus a dodge roll and a roll of cover."""
    if attack.dice < 1:
        attack = NO_DICE
    defence = np.convolve(_find_pool(dodge.dice, wild_dice[1]), _find_pool(cover.dice, "off"))
    chances = np.convolve(_find_pool(attack.dice, wild_dice[0]), defence[::-1])
    lowest = attack.pips - number - dodge.pips - cover.pips - (len(defence) - 1)
    lowest += find_offset(wild_dice[1]) - find_offset(wild_dice[0])
    margins = np.arange(len(chances)) + lowest
    return round(WHOLE_HIT * float(chances @ np.take(hits, margins - MARGINS.start, mode="clip")))


def dodge_helps(settings: D6Settings, dodge: DieCode, scale: PerTrial, number: PerTrial) -> PerTrial:
    """Whether the dodge's worth, 3.5 a die, gives a higher number than the range does."""
    twice_its_worth = where(dodge.dice > 0, 7 * (dodge.dice + scale) + 2 * dodge.pips)
    return 2 * settings.dodging.find_base(number) + twice_its_worth > 2 * number


def dodge_is_safer(
    settings: D6Settings,
    attack: DieCode,
    dodge: DieCode,
    number: PerTrial,
    harder: PerTrial,
    wild_dice: tuple[WildDie, WildDie],
) -> PerTrial:
    """Whether the attack is less likely to hit against the dodge than against the range's number."""

    found, which = list_combinations(
        attack.dice, attack.pips, dodge.dice, dodge.pips, number, harder, *map(number_wild_die, wild_dice)
    )
    safer = [_is_safer(settings.defence, *each) for each in found]
    return safer[0] if len(set(safer)) == 1 else np.array(safer).take(which)


@lru_cache(maxsize=65_536)
def _is_safer(defence: str, *figures: int) -> bool:
    attack, dodge, (number, harder) = DieCode(*figures[:2]), DieCode(*figures[2:4]), figures[4:6]
    wild_dice = WILD_DICE[figures[6]], WILD_DICE[figures[7]]
    dodged = expect_hits(attack, int(DODGE_RULES[defence].find_base(number)) + harder, wild_dice, dodge=dodge)
    return dodged < expect_hits(attack, number + harder, wild_dice)
