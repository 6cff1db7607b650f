"""Every target that is picked in a real fight, against a look along the whole row."""

import numpy as np
import pytest

from balance.dice.luck import Luck
from balance.engine.fight import Fight
from balance.engine.targeting import pick_rank
from tests.helpers import encounter_of

GAMES = {
    "d6.actions": ("single", {"skill": "5D", "strength": "4D"}),
    "savage.attack": ("rapid-fire", {"skill": "d8", "toughness": 7, "wild_card": True, "rof": 1}),
}


def along_the_row(shooter, side, what):
    """For each trial, a value for each place."""
    row = (getattr(type(shooter)(side, place, shooter.trials), what) for place in range(side.count))
    return np.array([np.broadcast_to(each, shooter.trials.size) for each in row]).T


def wanted(shooter, targeting):
    """The rank in each trial, or None where any within reach will do."""
    side = shooter.side
    rows = (along_the_row(shooter, *each) for each in ((side.foes, "down"), (side.foes, "hurt"), (side, "down")))
    for down, hurt, ours_down in zip(*rows, strict=True):
        places = np.flatnonzero(~down)[: shooter.character.conduct.reach].tolist()
        if targeting == "most-hurt":
            yield int(hurt[places].argmax())
        elif targeting == "spread":
            yield sum(side.spec.members[each].fires and not ours_down[each] for each in range(shooter.place)) % len(
                places
            )
        else:
            yield next((rank for rank, place in enumerate(places) if place in targeting), None)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("targeting", ["most-hurt", "spread", "Rear"])
@pytest.mark.parametrize(("count", "reach"), [(3, None), (9, 7), (34, None)])
def test_the_target_is_the_one_that_a_look_along_the_row_finds(game, targeting, count, reach, monkeypatch):
    seen = set()

    def checked(shooter, targeting):
        ranks = pick_rank(shooter, targeting)
        if targeting == "random":
            return ranks
        for rank, right in zip(np.broadcast_to(ranks, shooter.trials.size), wanted(shooter, targeting), strict=True):
            assert right in (rank, None)
            seen.add(right)
        return ranks

    monkeypatch.setattr(f"balance.games.{game}.pick_rank", checked)
    rule, keys = GAMES[game]
    side = {"Front": {"count": count, "targeting": "random"}, "Medic": {"fires": False}, "Rear": {"count": count}}
    side["Rear"] |= {"targeting": targeting, "reach": reach}
    list(Fight(encounter_of(rule, party=side, enemy=side, rounds=4, **keys), Luck(1, 0, 300 // count)).play())
    assert len(seen - {None}) > 2
