"""Named fighters, their points and their tactics, against the simulator that rolls every die."""

import pytest

from tests.engine.runs import assert_agrees_with_the_slow_simulator, assert_both_see_the_change
from tests.slow import random_parties

D6_PARTIES = [random_parties.d6_party(seed) for seed in range(22)]
SAVAGE_PARTIES = [random_parties.savage_party(seed) for seed in range(8)]


@pytest.mark.parametrize("party", D6_PARTIES + SAVAGE_PARTIES, ids=lambda party: party[0]["rule"])
def test_a_random_party(party):
    assert_agrees_with_the_slow_simulator(*party)


def settings(table, lists):
    for key, value in table.items():
        if isinstance(value, dict):
            yield from settings(value, lists)
        else:
            yield from (key, f"{key} = {value}")
        for line in lists[value] if key == "tactics" else ():
            yield from (f"line: {each}" for each in settings(line, {}))


IN_BOTH = [
    *("count = 0", "count = 3", "like", "weapon", "fires", "advance", "distance", "reach", "spare_magazines = 0"),
    *(f"targeting = {each}" for each in [*random_parties.TARGETING, "Chief"]),
    *("spend_on", "actions", "cover", "line: if", "line: do = aim", "line: do = reload", "line: actions"),
]
IN_D6 = [
    *(f"dodge_mode = {each}" for each in random_parties.DODGE_MODES),
    *("spacing", "scale", "weapon_scale", "willpower", "use = suppress", "use = strafe"),
    *("character_points", "force_points", "spend_below", "spend_on = attack", "spend_on = dodge"),
    *("edition", "harm", "stacking", "resistance", "defence", "damage_chart", "damage_wild_die", "body_points"),
    *("line: do = full-dodge", "line: rule", "line: force_point", "line: dodge_mode", "line: targeting"),
]
IN_SAVAGE = ["bennies", "vigor", "leads", "wild_card", "resilient", "deal", "extreme_range", "line: rof"]


@pytest.mark.parametrize(("parties", "keys"), [(D6_PARTIES, IN_D6), (SAVAGE_PARTIES, IN_SAVAGE)], ids=["d6", "savage"])
def test_the_random_parties_use_every_key_of_the_named_form(parties, keys):
    assert {*IN_BOTH, *keys} - {each for party in parties for each in settings(*party)} == set()


def duel(ours, theirs, **keys):
    return {"rule": "single", "rounds": 1, "initiative": "shooter", "party": ours, "enemy": theirs} | keys


def changed(keys, path, value):
    head, _, rest = path.partition(".")
    return keys | {head: changed(keys[head], rest, value) if rest else value}


# Nobody is hurt by fire like this, so the key in question shows.
HARMLESS = {"damage": "1D", "strength": "12D"}
ONE_BURST = {"rule": "burst", "magazine": 3, "spare_magazines": 0}
# A fight, and a change to it that a slip in one subtle rule would hide or overstate.
AIMED = {
    "scale dice come from the smallest target": (
        duel({"A": {"rule": "sweep"}}, {"fires": False, "Tank": {"scale": "walker"}, "Car": {"scale": "walker"}}),
        ("enemy.Car.scale", "character"),
    ),
    "shared damage is the first hit's": (
        duel(
            {"A": {"rule": "burst", "use": "strafe", "strafe_damage": "shared", "skill": "9D", "scale": "walker"}},
            {"fires": False, "Scout": {"cover": "1D"}, "Tank": {"scale": "walker"}},
        ),
        ("enemy.Scout.cover", "20D"),
    ),
    "a dodge is rolled again for another scale": (
        duel({"A": {}, "B": {"skill": "6D"}}, {"Z": {"dodge": "4D", "dodge_mode": "reaction"}}, **HARMLESS),
        ("party.B.weapon_scale", "starfighter"),
    ),
    "points make up a sweep's margin": (
        duel({"A": {"rule": "sweep", "character_points": 2}}, {"Z": {"fires": False}}),
        ("party.A.spend_on", "attack"),
    ),
    "points stay in a dodge, and count to five": (
        duel(
            {"A": {"skill": "7D", "count": 4}},
            {"Z": {"dodge": "3D", "dodge_mode": "higher", "character_points": 9}},
            **HARMLESS,
        ),
        ("enemy.Z.spend_on", "dodge"),
    ),
    "no point helps a hull": (
        duel(
            {"A": {"skill": "8D", "weapon_scale": "speeder"}},
            {"Z": {"fires": False, "force_points": 1, "character_points": 5, "scale": "speeder"}},
            rounds=2,
        ),
        ("enemy.Z.scale", "character"),
    ),
    "a dodge that has stopped helping": (
        duel(
            {"A": {"rule": "high-damage-dice-flat", "skill": "7D", "dodge": "6D"}},
            {"Z": {"skill": "3D", "count": 2}},
            **HARMLESS,
        ),
        ("party.A.dodge_mode", "reaction"),
    ),
    "pinned out of range": (
        duel(
            {"A": ONE_BURST | {"use": "suppress", "intimidation": "9D", "bands": "90/99/100"}},
            {"advance": 10, "Z": {"bands": "5/10/25"}},
            **HARMLESS,
            distance=30,
            rounds=3,
        ),
        ("enemy.Z.bands", "5/10/30"),
    ),
}


@pytest.mark.parametrize(("keys", "change"), AIMED.values(), ids=AIMED)
def test_a_fight_that_turns_on_one_rule(keys, change):
    assert_both_see_the_change(keys, changed(keys, *change))
