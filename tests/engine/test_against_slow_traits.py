"""Traits and the Wild Die's keys, against the simulator that rolls every die."""

import pytest

from tests.engine.runs import assert_agrees_with_the_slow_simulator
from tests.slow import d6_keys, random_traits, traits
from tests.slow.formulas import names_in

FIGHTS = {
    "d6": [random_traits.d6_fight(seed) for seed in range(16)],
    "savage": [random_traits.savage_fight(seed) for seed in range(10)],
}
BY_SEED = {f"{game}-{seed}": fight for game, fights in FIGHTS.items() for seed, fight in enumerate(fights)}

STEPS = {
    "d6": "attack damage dodge number resistance net result hindrance",
    "savage": "attack recoil range_penalty damage cover toughness wounds_taken hindrance recovery soak falls_at",
}
IN_BOTH = "usual round allies enemies wounds stunned shaken in_melee moved melee blast action foe_wounds rolled"
NAMES = {
    "d6": f"{IN_BOTH} strength armour foe_strength foe_armour margin",
    "savage": f"{IN_BOTH} wild_card foe_wild_card foe_cover rof range_penalty raises over",
}
BUILT_IN = {"d6": traits.D6, "savage": traits.SAVAGE}


@pytest.mark.parametrize("fight", BY_SEED.values(), ids=BY_SEED)
def test_a_random_fight_with_traits(fight):
    assert_agrees_with_the_slow_simulator(*fight, trials=300)


def definitions(game):
    return [definition for _, _, written in FIGHTS[game] for definition in written.values()]


def tables(game, depth):
    """Those of everybody at depth 0, of the sides at 1 and of the fighters at 2."""
    if depth == 0:
        return [keys for keys, _, _ in FIGHTS[game]]
    return [value for table in tables(game, depth - 1) for value in table.values() if isinstance(value, dict)]


@pytest.mark.parametrize("game", FIGHTS)
def test_the_fights_use_every_step(game):
    assert set(STEPS[game].split()) - set().union(*definitions(game)) == set()


@pytest.mark.parametrize("game", FIGHTS)
def test_the_fights_use_every_name(game):
    formulas = [each[step] for each in definitions(game) for step in STEPS[game].split() if step in each]
    formulas += [let for each in definitions(game) for let in each.get("let", {}).values()]
    assert set(NAMES[game].split()) - set().union(*map(names_in, formulas)) == set()


@pytest.mark.parametrize("game", FIGHTS)
def test_the_fights_use_every_built_in_trait(game):
    given = traits.named_in(*tables(game, 0), *tables(game, 1), *tables(game, 2))
    assert [name for name in BUILT_IN[game] if traits.bare(name) not in given] == []


@pytest.mark.parametrize("depth", range(3), ids=["everybody", "a side", "a fighter"])
@pytest.mark.parametrize("game", FIGHTS)
def test_the_fights_give_traits_and_their_keys_at_every_level(game, depth):
    given = set().union(*tables(game, depth))
    assert "traits" in given
    assert given & {key for each in definitions(game) for key in each["keys"]}


def test_the_d6_fights_use_every_edition_and_the_new_wild_dice():
    assert {keys["edition"] for keys in tables("d6", 0)} == set(d6_keys.EDITIONS)
    for key in random_traits.WILD_DIE_KEYS:
        assert {"once", "subtract"} <= {table.get(key) for depth in range(3) for table in tables("d6", depth)}
    for depth in range(3):
        assert set().union(*tables("d6", depth)) & set(random_traits.WILD_DIE_KEYS)
