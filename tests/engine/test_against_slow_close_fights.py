"""Several weapons, closing, melee, blasts and initiative, against the simulator that rolls every die."""

import pytest

from tests.engine.runs import assert_agrees_with_the_slow_simulator
from tests.slow import armoury, d6_keys, random_close_fights, traits
from tests.slow.formulas import names_in

FIGHTS = {
    "d6": [random_close_fights.d6_fight(seed) for seed in range(18)],
    "savage": [random_close_fights.savage_fight(seed) for seed in range(12)],
}
BY_SEED = {f"{game}-{seed}": fight for game, fights in FIGHTS.items() for seed, fight in enumerate(fights)}

IN_BOTH = "carries kind with ahead unarmed uses parry strength surprised"
KEYS = {
    "d6": f"{IN_BOTH} move difficulty most_damage strength_damage parries_shots physical physical_armour"
    " stun stun_setting blast perception control sense",
    "savage": f"{IN_BOTH} pace wild_attack catches agility",
}
LINE_KEYS = {"d6": {"with", "stun"}, "savage": {"with", "wild_attack"}}
STEPS = {"d6": {"parry", "initiative"}, "savage": {"melee_dice", "parry", "gang_up", "cards"}}
INITIATIVE = {"d6": "perception", "savage": "cards"}
BUILT_IN = {"d6": traits.CLOSE_D6, "savage": traits.CLOSE_SAVAGE}
WEAPONS = {"d6": armoury.D6, "savage": armoury.SAVAGE}


@pytest.mark.parametrize("fight", BY_SEED.values(), ids=BY_SEED)
def test_a_random_close_fight(fight):
    assert_agrees_with_the_slow_simulator(*fight, trials=300)


def within(table):
    """The table, and every table inside it."""
    return [table, *(each for value in table.values() if isinstance(value, dict) for each in within(value))]


def tables(game):
    return [table for keys, _, _ in FIGHTS[game] for table in within(keys)]


def values(game, key):
    return {table[key] for table in tables(game) if key in table}


@pytest.mark.parametrize("game", FIGHTS)
def test_the_fights_use_every_key(game):
    assert set(KEYS[game].split()) - set().union(*tables(game)) == set()
    assert values(game, "kind") >= {"melee", "blast"}
    assert "nearest" in values(game, "targeting")
    assert INITIATIVE[game] in values(game, "initiative")


@pytest.mark.parametrize("game", FIGHTS)
def test_the_fights_use_every_weapon(game):
    assert set(WEAPONS[game]) - values(game, "weapon") == set()


@pytest.mark.parametrize("game", FIGHTS)
def test_the_fights_use_every_key_and_condition_of_a_line(game):
    lines = [line for _, lists, _ in FIGHTS[game] for each in lists.values() for line in each]
    assert LINE_KEYS[game] - set().union(*lines) == set()
    names = set().union(*(names_in(line.get("if", 1)) for line in lines))
    assert {"in_melee", "uses", "distance", "first"} - names == set()


@pytest.mark.parametrize("game", FIGHTS)
def test_the_fights_use_every_step_name_and_built_in_trait(game):
    written = [trait for _, _, definitions in FIGHTS[game] for trait in definitions.values()]
    assert STEPS[game] - set().union(*written) == set()
    names = set().union(*(names_in(formula) for trait in written for formula in trait.values()))
    assert {"melee", "blast", "in_melee", "moved"} - names == set()
    assert [name for name in BUILT_IN[game] if traits.bare(name) not in traits.named_in(*tables(game))] == []


def test_the_d6_fights_use_every_edition_and_both_strength_rulings():
    assert values("d6", "edition") == set(d6_keys.EDITIONS)
    assert values("d6", "strength_damage") == {"full", "half"}
