"""Whom to shoot: a rank among the enemies who stand, where 0 is the first."""

from functools import lru_cache

import numpy as np

from balance.combat.fighter import Fighter
from balance.combat.per_trial import either, round_again, smaller, varies, where
from balance.dice.codes import PerTrial
from balance.dice.sampler import Table


@lru_cache
def even_odds(most: int) -> Table:
    """Row n gives 0 to n."""
    return Table([np.ones(count + 1) for count in range(most)])


def within_reach(shooter: Fighter) -> PerTrial:
    foes = shooter.side.foes
    return smaller(foes.standing(shooter.turn), shooter.character.reach or foes.count)


def rank_of_target(shooter: Fighter, targeting: str | range) -> PerTrial:
    most = min(shooter.side.foes.count, shooter.character.reach or shooter.side.foes.count)
    if targeting == "first" or most == 1:
        return 0
    choice = within_reach(shooter)
    if targeting == "spread":
        return round_again(_firing_before(shooter), choice)
    ranks = np.arange(most, dtype=np.int16)[:, None]
    if targeting == "most-hurt":
        hurt = where(ranks < choice, shooter.foe(ranks).hurt)
        return _first_greatest(hurt) if varies(hurt) else 0
    anybody = shooter.turn.roll(("target",), even_odds(1 << most.bit_length()), choice - 1)
    if isinstance(targeting, str):
        return anybody
    places = shooter.foe(ranks).place
    wanted = (places >= targeting.start) & (places < targeting.stop) & (ranks < choice)
    return either(_plain(wanted.any(axis=0)), _first_greatest(wanted), anybody)


def _plain(values: PerTrial) -> PerTrial:
    return values if len(values) > 1 else values.item()


def _first_greatest(rows: PerTrial) -> PerTrial:
    return _plain(rows.argmax(axis=0).astype(np.int16))


def _firing_before(shooter: Fighter) -> PerTrial:
    ahead = [place for place in range(shooter.place) if shooter.side.band.members[place].fires]
    down: PerTrial = Fighter(shooter.side, np.array(ahead)[:, None], shooter.turn).down if ahead else False
    return len(ahead) - (down.sum(axis=0, dtype=np.int16) if varies(down) else len(ahead) * down)
