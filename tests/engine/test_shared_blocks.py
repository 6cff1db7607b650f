"""Cells that differ only in numbers share a block, and each gives the very bits that it gives alone."""

import random
from contextlib import suppress
from dataclasses import asdict, replace

import numpy as np
import pytest

import balance
from balance.engine.fight import Fight
from balance.errors import InputError
from balance.keys import list_keys
from balance.simulate import tally
from balance.simulate.blocks import group_into_blocks
from balance.simulate.job import plan_jobs
from balance.simulate.simulator import Simulator
from balance.study.keypaths import split_path
from balance.study.load import from_keywords, from_text
from balance.study.study import Effort
from tests.engine.runs import study_text
from tests.helpers import encounter_of
from tests.slow import random_fights, random_parties

TRIALS = 320
CHECKPOINTS = (2048, 4096, 6144, 8192, 12_288, 16_384)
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
    "targets": [5, 3, 1],
    "layout": ["X..X.X", "XXX", "X.X"],
}
SAVAGE = {"targets": 3, "rounds": 4, "magazine": 30, "return_fire": {"skill": "d6", "toughness": 14}}
SAVAGE_CHANGES = {
    "skill": ["d4", "d8", "d12+1"],
    "damage": ["2d6", "2d8+1", "3d6"],
    "toughness": [4, 9],
    "range": ["short", "long"],
    "magazine": [2, 12, 100],
    "targets": [6, 2, 1],
}
MINE = {"keys": {"many": 2, "each": "1D"}, "engages": "many", "declares": "many + 1", "harder": "dice(skill)"}
WRITTEN = {"mine": MINE | {"damage_bonus": "margin // 5 * each", "shots": "rolled(each) + many"}}


def spell_out(one):
    return asdict(replace(one, lines=dict(one.lines), working_traits=None))


def assert_same_as_alone(encounters):
    """`_tally` has no way to fall back on one cell at a time."""
    for start, luck in ((0, tally.LuckWithExtremes(tally.Luck(1, 0, TRIALS))), (64, tally.Luck(1, 64, 1100))):
        together = tally.finish(tally._tally(encounters, tally.RepeatedLuck(luck, len(encounters))))
        alone = [tally.tally_block([each], 1, start, together[0].trials)[0] for each in encounters]
        np.testing.assert_equal([*map(spell_out, together)], [*map(spell_out, alone)])
    return len({each.fingerprint for each in alone})


def assert_one_block(encounters):
    (block,) = group_into_blocks(encounters, TRIALS)
    assert assert_same_as_alone(block) > 1, "the cells are too alike to tell"


@pytest.mark.parametrize("rule", ["standard", "spray", "sweep", "mine"])
@pytest.mark.parametrize("key", D6_CHANGES)
def test_d6(rule, key):
    keys = D6 | ({"rules": WRITTEN} if rule == "mine" else {})
    keys |= {"magazine": 9, "rounds": 8} if key in ("magazine", "spare_magazines") else {}
    keys |= {"dodge_mode": "never"} if key in ("difficulty", "range") else {}  # a dodge would replace the number
    if key == "layout":
        del keys["targets"]
    assert_one_block([encounter_of(rule, **keys | {key: value}) for value in D6_CHANGES[key]])


@pytest.mark.parametrize("rule", ["rapid-fire", "volley"])
@pytest.mark.parametrize("key", SAVAGE_CHANGES)
def test_savage_worlds(rule, key):
    assert_one_block([encounter_of(rule, **SAVAGE | {key: value}) for value in SAVAGE_CHANGES[key]])


@pytest.mark.parametrize(
    ("rule", "keys"),
    [
        ("standard", {"max_steps": ["none", 0, 1], "step_bonus": ["+1", "1D"], "autofire_dice": ["0D", "1D"]}),
        ("standard", {"use": "suppress", "step_ammo": ["1D", 2], "intimidation": ["2D", "5D"]}),
        ("burst", {"use": "strafe", "burst_steps": [0, 3], "burst_harder": [0, 5]}),
        ("concentrated", {"shots": [3, 12], "margin_step": [0, 5], "recoil_gear": [0, 2]}),
        ("spray", {"shots": [3, 12], "shots_per_step": [2, 3]}),
        ("sweep", {"shots_per_space": [1, 9], "margin_step": [2, 5]}),
        ("saturation", {"level": ["light", "heavy"], "min_spaces": [1, 3]}),
        ("mine", {"many": [1, 3], "each": ["1D", "2D+1"], "rules": WRITTEN}),
        ("rapid-fire", {"rof": [1, 2, 3], "restraint_number": [4, 8], "suppress_from": [1, 3]}),
    ],
)
def test_a_rules_keys(rule, keys):
    paying = {"return_fire": D6["return_fire"] | {"dodge_mode": "when-it-pays"}, "skill": "6D"}
    (part,) = from_keywords([rule], (SAVAGE if rule == "rapid-fire" else D6 | paying) | keys).parts
    assert_one_block([cell.encounter for cell in part.cells])


def test_groups_of_any_size_anywhere_in_the_row_who_close_from_different_distances():
    def make(skill, guards, rookies, distance):
        party = {
            "Bob": {"like": "rookie", "count": rookies},
            "Ann": {"like": "hero", "skill": skill, "targeting": "Boss"},
        }
        enemy = {
            "advance": distance / 4,
            "Guard": {"like": "stormtrooper", "count": guards},
            "Boss": {"like": "veteran"},
        }
        return encounter_of("single", party=party, enemy=enemy, distance=distance, rounds=6)

    assert_one_block([make("4D", 1, 1, 20), make("6D+1", 4, 2, 60), make("8D", 2, 2, 150)])


def change_some_numbers(cell, rng):
    """A few of the keys that its game and its rules say may differ, each to one of its lower values."""
    rules = [rule for each in cell.encounter.characters for rule in each.rules]
    numbers = {*cell.game.numbers, "targets", *(name for rule in rules for name in rule.list_numbers())}
    # The first `ahead` or `parry` changes the shape. test_close_combat.py changes them where they are given already.
    paths = [path for path in cell.keys if split_path(path)[2] in numbers - {"play", "ahead", "parry"}]
    for path in rng.sample(paths, 6):
        key = cell.keys[path]
        values = key.kind.list_choices() or [
            each for each, _ in zip(key.kind.list_ascending(), range(12), strict=False)
        ]
        with suppress(InputError):
            changed = cell.change({path: key.show(rng.choice(values))}) if values else cell
            cell = cell if changed.unavailable else changed
    return cell.encounter


FIGHTS = [(make(seed), {}) for seed in range(6) for make in (random_fights.d6_fight, random_fights.savage_fight)]
FIGHTS += [make(seed) for seed in range(8) for make in (random_parties.d6_party, random_parties.savage_party)]


@pytest.mark.parametrize("seed", range(len(FIGHTS)))
def test_random_fights_with_random_numbers(seed):
    (cell,), rng = from_text(study_text(*FIGHTS[seed])).parts[0].cells, random.Random(seed)
    cells = dict.fromkeys([cell.encounter, *(change_some_numbers(cell, rng) for _ in range(10))])
    block = max(group_into_blocks(cells, TRIALS), key=len)
    assert len(block) > 1
    assert_same_as_alone(block)


def test_every_number_is_a_key_of_its_game():
    for game in (encounter_of("single").game, encounter_of("volley").game):
        derived = (*game.body._derived, *game.weapon._derived)
        assert game.numbers <= {*game.fighter_keys, *list_keys(game.settings), *derived}


@pytest.mark.parametrize("change", [{"wild_die": "off"}, {"rounds": 2}, {"actions": 2}, {"magazine": "none"}])
def test_cells_of_another_shape_run_apart(change):
    assert len(plan_jobs((encounter_of("spray", **keys), Effort(0, TRIALS)) for keys in (D6, D6 | change))) == 2


def test_a_rule_in_python_sees_one_cell_at_a_time():
    @balance.rule("looks-at-skill")
    class LooksAtSkill(balance.Rule):
        def fire(self, attack):
            return balance.Fire(hit=attack.margin >= attack.scenario.skill.dice)

    cells = [(encounter_of("looks-at-skill", skill=skill), Effort(0, TRIALS)) for skill in ("3D", "4D")]
    assert len(plan_jobs(cells)) == 2


def test_a_rule_that_fails_on_one_cells_extreme_rolls_leaves_the_others_theirs():
    rules = {"mine": {"keys": {"each": 1}, "damage_bonus": "max(roll - 60, 0) * each * 1D"}}
    cells = [encounter_of("mine", rules=rules, each=each) for each in (0, 400)]
    safe, failing = tally.tally_block(cells, 1, 0, TRIALS)
    assert safe.get_extremes("damage") and not failing.get_extremes("damage")


@pytest.mark.parametrize("effort", [{"trials": 1500}, {"precision": 0.01}])
def test_a_sweep_gives_each_cells_own_figures_from_few_fights(effort, monkeypatch):
    keys = D6 | {"skill": ["2D", "5D", "9D"], "targets": [1, 4], "damage": ["2D", "9D"]}
    (part,), fights, play = from_keywords(["standard"], keys, **effort).parts, [], Fight.play
    monkeypatch.setattr(Fight, "play", lambda fight: fights.append(1) or play(fight))
    (together := Simulator(1)).simulate((cell.encounter, part.effort) for cell in part.cells)
    tallies = [together.get_tally(cell.encounter, part.effort) for cell in part.cells]
    # With a precision there is a fight for each look at it, and no more than that.
    assert len(fights) == (
        1 if "trials" in effort else len([each for each in CHECKPOINTS if each <= max(own.trials for own in tallies)])
    )
    alone = [Simulator(1).get_tally(cell.encounter, part.effort) for cell in part.cells]
    np.testing.assert_equal([*map(spell_out, tallies)], [*map(spell_out, alone)])
    assert len({each.trials for each in tallies}) > ("precision" in effort)


@pytest.mark.parametrize(
    ("rule", "keys", "trait"),
    [
        ("standard", D6, {"attack": "usual + by", "damage": "usual + rolled(by * 1D)", "dodge": "usual - by"}),
        ("volley", SAVAGE, {"game": "savage", "cover": "by - 1", "falls_at": "by", "wounds_taken": "min(usual, by)"}),
    ],
)
def test_a_traits_keys(rule, keys, trait):
    given = {"traits": {"mine": trait | {"keys": {"by": 1}}}, "by": [1, 2, 4], **keys}
    assert_one_block(
        [cell.encounter for cell in from_keywords([{"rule": rule, "traits": "mine"}], given).parts[0].cells]
    )
