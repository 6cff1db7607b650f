"""An encounter's digest depends on all its keys, and on nothing else."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import encounter_of

MINE = {"keys": {"length": 3, "bonus": "1D"}, "declares": "length", "damage_bonus": "bonus if margin > level else 0D"}
SIDES = {"party": {"Ann": {"like": "hero", "play": "best"}}, "enemy": {"Guard": {"like": "stormtrooper", "count": 3}}}
FIGHTS = [
    ("single", {}),
    ("standard", {"weapon": "SMG", "distance": 20, "rounds": 3, "return_fire": {"rule": "sweep", "dodge": "4D"}}),
    ("spray", SIDES | {"tactics": "autofire-modes"}),
    ("mine", SIDES | {"rules": {"mine": MINE}}),
    ("rapid-fire", {"targets": 3, "leader": "d8", "play": "best"}),
    ("volley", {}),
]
ELSEWHERE = "from tests.engine.test_digest import list_digests; print(*list_digests())"


def list_digests():
    return [encounter_of(rule, **keys).digest for rule, keys in FIGHTS]


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_it_is_the_same_in_another_process(hash_seed):
    env, root = os.environ | {"PYTHONHASHSEED": hash_seed}, Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", ELSEWHERE], cwd=root, env=env, capture_output=True, text=True)
    assert done.stdout.split() == list_digests(), done.stderr


def test_it_differs_when_a_key_does():
    changes = [{"skill": "5D"}, {"armour": "1D"}, {"wild_die": "off"}, {"rounds": 2}, {"targets": 2}, {"actions": 2}]
    changes += [{"shots": 12}, {"range": "long"}, {"magazine": 30}, {"return_fire": {"skill": "3D"}}]
    encounters = [encounter_of("spray", **keys) for keys in ({}, *changes)]
    encounters += [encounter_of("mine", rules={"mine": MINE}, length=length) for length in (3, 4)]
    encounters += [encounter_of("mine", rules={"mine": MINE | {"declares": "2 * length"}})]
    digests = [*list_digests(), *(each.digest for each in encounters)]
    assert len(set(digests)) == len(digests)


def test_it_does_not_depend_on_how_a_key_is_spelt():
    assert encounter_of("single", skill="4d6 + 2").digest == encounter_of("single", skill="4D+2").digest
