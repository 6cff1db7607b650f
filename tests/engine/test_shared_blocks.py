"""Cells that differ only in numbers, fought in one block: every trial goes as it does with its cell fought alone."""

import numpy as np
import pytest

from balance.dice.luck import Luck
from balance.engine.fight import Fight
from tests.helpers import encounter_of

TRIALS = 600
D6 = {"targets": 3, "rounds": 4, "magazine": 30, "dodge": "3D", "return_fire": {"skill": "4D", "dodge": "5D"}}
D6_CHANGES = {
    "skill": ["3D", "5D+2", "8D"],
    "damage": ["3D+1", "5D", "7D"],
    "strength": ["1D", "3D+2"],
    "armour": ["0D", "2D"],
    "dodge": ["2D", "6D+1"],
    "cover": ["1D", "2D"],
    "difficulty": [8, 14, 21],
    "range": ["short", "long"],
    "magazine": [18, 25, 60],
    "spare_magazines": [0, 2],
}
SAVAGE = {"targets": 3, "rounds": 4, "magazine": 30, "return_fire": {"skill": "d6", "toughness": 14}}
SAVAGE_CHANGES = {
    "skill": ["d4", "d8", "d12+1"],
    "damage": ["2d6", "2d8+1", "3d6"],
    "toughness": [4, 9],
    "range": ["short", "long"],
    "magazine": [2, 12, 100],
}
WRITTEN = {"mine": {"engages": 2, "declares": 3, "damage_bonus": "margin // 5 * 1D", "harder": "dice(skill)"}}


def fight_together(first, *others):
    cell = np.arange(TRIALS) % (1 + len(others)) if others else 0
    fight = Fight(first, Luck(1, 0, TRIALS), others=others, cell=cell)
    list(fight.play())
    metrics = [name for name in first.metrics if not first.find_metric(name).ratio]
    return {name: np.broadcast_to(fight.read_result(name), TRIALS).astype(int) for name in metrics}


def assert_same_as_alone(encounters):
    together, alone = fight_together(*encounters), [fight_together(each) for each in encounters]
    assert any((alone[0][name] != alone[-1][name]).any() for name in together), "the cells are too alike to tell"
    for number, figures in enumerate(alone):
        own = slice(number, None, len(encounters))
        assert [name for name in figures if (together[name][own] != figures[name][own]).any()] == []


@pytest.mark.parametrize("rule", ["standard", "spray", "sweep", "mine"])
@pytest.mark.parametrize("key", D6_CHANGES)
def test_d6(rule, key):
    keys = D6 | ({"rules": WRITTEN} if rule == "mine" else {})
    keys |= {"magazine": 9, "rounds": 8} if key in ("magazine", "spare_magazines") else {}
    keys |= {"dodge_mode": "never"} if key in ("difficulty", "range") else {}  # a dodge would replace the number
    assert_same_as_alone([encounter_of(rule, **keys | {key: value}) for value in D6_CHANGES[key]])


@pytest.mark.parametrize("rule", ["rapid-fire", "volley"])
@pytest.mark.parametrize("key", SAVAGE_CHANGES)
def test_savage_worlds(rule, key):
    assert_same_as_alone([encounter_of(rule, **SAVAGE | {key: value}) for value in SAVAGE_CHANGES[key]])


def test_named_fighters_who_close_from_different_distances():
    def make(skill, points, distance, advance):
        party = {"Ann": {"like": "hero", "skill": skill, "character_points": points}, "Bob": {"like": "rookie"}}
        enemy = {"advance": advance, "Guard": {"like": "stormtrooper", "count": 3}, "Boss": {"like": "veteran"}}
        return encounter_of("single", party=party, enemy=enemy, distance=distance, rounds=6)

    assert_same_as_alone([make("4D", 0, 20, 5), make("6D+1", 2, 60, 20), make("8D", 5, 150, 10)])
