"""`when-it-pays`, held to the two fixed ways of dodging."""

import numpy as np
import pytest

from balance.dice.codes import DieCode
from balance.dice.luck import Luck
from balance.engine.fight import Fight
from balance.games.d6.odds import WHOLE_HIT, expect_hits
from tests.helpers import encounter_of
from tests.slow.d6_dice import Code, chance_of_margin

ROLLED_DODGES = ["star-wars-2e", "star-wars-1e", "open-d6", "open-d6-body-points"]
TROOPERS = {"Trooper": {"like": "stormtrooper", "count": 2}}


def chance(metric, party, enemy, rule="single", **keys):
    fight = Fight(encounter_of(rule, party=party, enemy=enemy, rounds=20, **keys), Luck(1, 0, 4096))
    list(fight.play())
    return 100 * np.mean(fight.read_result(metric))


@pytest.mark.parametrize("wild_die", ["add", "drop", "off"])
def test_the_chances_are_those_of_the_dice(wild_die):
    for attack, number, dodge, cover in [
        ((3, 0), 15, (0, 0), (0, 0)),
        ((5, 2), 5, (4, 1), (1, 0)),
        ((1, -1), 3, (0, 0), (2, 1)),
    ]:
        ours = expect_hits(DieCode(*attack), number, (wild_die,) * 2, dodge=DieCode(*dodge), cover=DieCode(*cover))
        exact = chance_of_margin(Code(*attack), number, wild_die, Code(*dodge), Code(*cover))
        assert ours / WHOLE_HIT == pytest.approx(exact, abs=1e-6)


@pytest.mark.parametrize("edition", ROLLED_DODGES)
def test_a_better_dodge_never_costs_much(edition):
    dodges = [str(DieCode.of_pips(pips)) for pips in (9, 12, 14, 15, 16, 17, 18, 19, 21, 24)]
    wins = np.array(
        [chance("p_win", {"V": {"like": "veteran", "dodge": each}}, TROOPERS, edition=edition) for each in dodges]
    )
    assert (np.maximum.accumulate(wins) - wins).max() <= 2
    assert wins[-1] > wins[0]


@pytest.mark.parametrize("edition", ROLLED_DODGES)
@pytest.mark.parametrize(
    ("ours", "theirs", "keys"),
    [
        ({"like": "veteran", "dodge": "5D+2"}, {}, {}),
        ({"like": "hero"}, {"count": 4, "skill": "4D"}, {"range": "short"}),
        ({"like": "veteran", "dodge": "6D"}, {"count": 3}, {"range": "long"}),
        ({"like": "hero", "rule": "sweep"}, {"count": 4}, {"range": "short"}),
        ({"like": "hero"}, {"dodge": "6D", "dodge_mode": "reaction"}, {}),
    ],
)
def test_it_is_about_as_good_as_the_better_fixed_way(edition, ours, theirs, keys):
    enemy = {"Trooper": TROOPERS["Trooper"] | theirs}
    pays, *fixed = (
        chance("p_win", {"V": ours | mode}, enemy, edition=edition, **keys)
        for mode in ({}, {"dodge_mode": "never"}, {"dodge_mode": "when-it-helps"})
    )
    assert pays >= max(fixed) - 4


def test_first_edition_stormtroopers_hit_each_other():
    sides = {"A": {"like": "stormtrooper"}}, {"B": {"like": "stormtrooper"}}
    assert chance("p_hit", *sides, edition="star-wars-1e", dodge_mode="when-it-helps") == 0
    assert chance("p_hit", *sides, edition="star-wars-1e") > 50


def test_a_written_rule_is_weighed_like_its_built_in_twin():
    twin = {"twin": {"engages": "all", "declares": "3 * span", "hits": "margin >= 5 * rank"}}
    wins = [chance("p_win", {"H": {"like": "hero"}}, TROOPERS, rule, rules=twin) for rule in ("sweep", "twin")]
    assert wins[0] == wins[1]
