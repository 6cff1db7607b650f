"""Whom to attack: a rank among the enemies whom he can attack, where 0 is the first."""

from collections.abc import Callable
from functools import reduce
from typing import TypeVar

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.dice.sampler import EVEN_ODDS
from balance.engine.fighter import Facing, Fighter
from balance.engine.keys import MELEE
from balance.engine.per_trial import either, larger, no, smaller, where, wrap_round
from balance.engine.ranks import count_places

F = TypeVar("F", bound=Fighter)


def face_target(attacker: F, pick_first: Callable[[F], PerTrial]) -> F:
    """Him, facing the target that he picks among those in range, and whoever else of them stands at that position."""
    if not attacker.side.on_a_line:
        return attacker
    foes, trials, to_their_start = attacker.side.foes, attacker.trials, attacker.starts_apart - attacker.ahead
    is_a_blow = attacker.character.weapon.kind == MELEE
    places = foes.find_at_front(trials) if is_a_blow else _find_in_range(attacker)
    if (reach := attacker.character.conduct.reach) and reach < foes.count:
        places = places & foes.ranks.make_set_before(foes.ranks.find_nth(places, reach - 1) + 1)
    looking = attacker.turn_to(Facing(places, attacker.gap))
    target = looking.find_foe(pick_first(looking))
    beside = places if is_a_blow else places & foes.find_at(trials, target.ahead)
    return attacker.turn_to(
        Facing(beside, to_their_start - target.ahead, _count_before(attacker, beside, target.place))
    )


def _find_in_range(attacker: Fighter) -> Array:
    """In melee, only those at his own position are."""
    farthest = where(no(attacker.in_melee), np.asarray(100 * attacker.farthest + 1e-6, np.int32))
    least_ahead = attacker.starts_apart - attacker.ahead - farthest
    return attacker.side.foes.find_by_position(attacker.trials, lambda ahead: ahead >= least_ahead)


def count_within_reach(attacker: Fighter) -> PerTrial:
    if attacker.facing:
        return larger(count_places(attacker.facing.places), 1)
    foes = attacker.side.foes
    return smaller(foes.count_standing(attacker.trials), attacker.character.conduct.reach or foes.count)


def pick_rank(attacker: Fighter, targeting: str | range) -> PerTrial:
    side, trials, facing = attacker.side, attacker.trials, attacker.facing
    if targeting == "first" or side.foes.count == 1 or attacker.character.conduct.reach == 1:
        return 0
    if facing and facing.first is not None:
        return facing.first
    if targeting == "most-hurt":
        return _pick_most_hurt(attacker)
    if targeting == "nearest" and facing:
        return _pick_nearest(attacker, facing.places)
    choice = count_within_reach(attacker)
    if targeting == "spread":
        return wrap_round(side.count_standing_before(trials, int(attacker.place), who_attack=True), choice)
    anybody = trials.roll(("target",), EVEN_ODDS, choice - 1)
    if isinstance(targeting, str):
        return anybody
    first, past = (
        _count_before(attacker, facing.places, end) if facing else side.foes.count_standing_before(trials, end)
        for end in (targeting.start, targeting.stop)
    )
    return either(first < smaller(past, choice), first, anybody)


def _count_before(attacker: Fighter, places: Array, place: PerTrial) -> PerTrial:
    return count_places(places & attacker.side.foes.ranks.make_set_before(place))


def _pick_nearest(attacker: Fighter, places: Array) -> PerTrial:
    """Any of equals."""
    foes, trials = attacker.side.foes, attacker.trials
    front = foes.find_front(trials)
    if reach := attacker.character.conduct.reach:  # which may leave out those at the front
        last = count_within_reach(attacker) - 1
        front = reduce(larger, (attacker.find_foe(smaller(last, rank)).ahead for rank in range(min(reach, foes.count))))
    nearest = places & foes.find_at(trials, front)
    nth = trials.roll(("target",), EVEN_ODDS, larger(count_places(nearest), 1) - 1)
    return _count_before(attacker, places, foes.ranks.find_nth(nearest, nth))


def _pick_most_hurt(attacker: Fighter) -> PerTrial:
    """The first of equals."""
    foes, trials, reach = attacker.side.foes, attacker.trials, attacker.character.conduct.reach
    if not (hurt := attacker.find_hurt_foes()):
        return 0
    worst = standing = attacker.facing.places if attacker.facing else foes.find_standing(trials)
    if reach and reach < foes.count and not attacker.facing:
        worst = standing & foes.ranks.make_set_before(foes.find_place(trials, reach - 1) + 1)
    for places in hurt:
        worse = worst & trials.take(places)
        worst = worse | worst * (count_places(worse) == 0)
    return _count_before(attacker, standing, foes.ranks.find_nth(worst, 0))
