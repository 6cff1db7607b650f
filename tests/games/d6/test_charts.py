"""Every row of the charts, with the dice given."""

import pytest

from tests.helpers import encounter_of, first_fighters, scenario_of, scene, score, states

LEVELS = [(1, 5), (6, 10), (11, 15), (16, 20), (21, 30), (31, 35), (36, 40), (41, 45)]
RANGES = ["point-blank", "short", "medium", "long"]
CHARTS = {
    "standard": (True, False),
    "high-damage-pips": (False, False),
    "high-damage-dice": (True, True),
    "high-damage-dice-flat": (False, True),
}


@pytest.mark.parametrize("start", range(4), ids=RANGES)
@pytest.mark.parametrize("rule", CHARTS)
def test_autofire_charts(rule, start):
    from_range, dice = CHARTS[rule]
    for level, ends in enumerate(LEVELS):
        steps = max(0, level - start) if from_range else level
        for total in ends:
            hits = total >= 5 * (start + 1)
            rolls = {"attack": [total], "ammunition": [4 * steps] * (steps > 0)}
            fight = scene(rule, rolls | {"damage": [20] * hits, "resistance": [99] * hits}, range=RANGES[start])
            assert fight.luck.rows["ammunition"] == [steps] * (steps > 0)
            assert score(fight, "ammo") == max(1, 4 * steps)
            assert score(fight, "defence_penalty") == steps * (3 if dice else 1)
            assert fight.luck.rows["damage"] == [5 + steps * dice] * hits
            assert score(fight, "damage") == (20 + steps * (not dice)) * hits


def harmed(differences, **keys):
    count = len(differences)
    rolls = {"attack": [30] * count, "damage": [20 + each for each in differences], "resistance": [20] * count}
    fight = scene("single", rolls, rounds=count, **keys)
    return states(fight)[0]


@pytest.mark.parametrize(
    ("ends", "character", "vehicle"),
    [
        ((-9, -1), "unhurt", "unhurt"),
        ((0, 3), "stunned", "ionised"),
        ((4, 8), "wounded", "light damage"),
        ((9, 12), "incapacitated", "heavy damage"),
        ((13, 15), "mortally wounded", "severe damage"),
        ((16, 90), "killed", "destroyed"),
    ],
)
def test_damage_chart(ends, character, vehicle):
    for difference in ends:
        assert harmed([difference]) == character
        assert harmed([difference], target_scale="walker") == vehicle


@pytest.mark.parametrize(
    ("differences", "keys", "state"),
    [
        ([0], {"tie_stuns": False}, "unhurt"),
        ([4, 4], {}, "wounded twice"),
        ([4, 4, 4], {}, "incapacitated"),
        ([4, 0], {}, "wounded"),
        ([2, 2], {"strength": "2D+2"}, "knocked out"),
        ([0, 0], {"strength": "3D"}, "stunned"),
        ([4, 4, 4], {"target_scale": "speeder"}, "light damage"),
        ([9, 4], {"target_scale": "speeder"}, "severe damage"),
        ([9, 0], {"target_scale": "speeder"}, "heavy damage"),
    ],
)
def test_harm_builds_up(differences, keys, state):
    assert harmed(differences, **keys) == state


@pytest.mark.parametrize(
    ("ruling", "numbers"), [("top", [5, 10, 15, 20]), ("middle", [3, 8, 13, 18]), ("bottom", [1, 6, 11, 16])]
)
def test_band_numbers(ruling, numbers):
    encounters = [encounter_of("single", range=each, band_number=ruling) for each in RANGES]
    assert [scenario_of(each).number for each in encounters] == numbers
    assert [first_fighters(each)[0].range_number for each in encounters] == numbers


@pytest.mark.parametrize(
    ("level", "shots", "margin", "dice", "dice_at_ten"),
    [("light", 15, 10, 4, 4), ("moderate", 30, 5, 5, 5), ("heavy", 45, 0, 5, 6)],
)
def test_saturation_levels(level, shots, margin, dice, dice_at_ten):
    miss = scene("saturation", {"attack": [14 + margin]}, level=level)
    assert (score(miss, "hits"), score(miss, "ammo")) == (0, shots)
    for over, expected in ((margin, dice), (10, dice_at_ten)):
        hit = scene("saturation", {"attack": [15 + over], "damage": [9], "resistance": [9]}, level=level)
        assert hit.luck.rows["damage"] == [expected]


@pytest.mark.parametrize(("shots", "margin", "dice"), [(9, 4, 5), (9, 5, 6), (9, 14, 7), (9, 40, 8), (5, 40, 6)])
def test_concentrated_tiers(shots, margin, dice):
    fight = scene("concentrated", {"attack": [15 + margin], "damage": [9], "resistance": [9]}, shots=shots)
    assert fight.luck.rows["damage"] == [dice]


def test_a_house_rule_can_change_the_ladder_and_the_price_of_a_step():
    rolls = {"attack": [19], "damage": [20], "resistance": [99]}
    fight = scene("standard", rolls, ladder="4/8/12/14", step_ammo=2, step_bonus="+2", step_penalty="1D")
    assert [score(fight, name) for name in ("ammo", "damage", "defence_penalty")] == [8, 28, 12]
