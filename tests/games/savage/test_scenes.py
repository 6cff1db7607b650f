import pytest

from tests.engine.runs import figures_of
from tests.helpers import figures, is_near, scene, score, states, told

WILD, HOLD = "Shooting Wild Die", "to hold fire"
GROUP = {"for the survivors": [2], "for the survivors Wild Die": [3]}


@pytest.mark.parametrize(
    ("wild_card", "chances"), [(False, [0.25, 0.5, 0.625, 0.7, 0.75]), (True, [0.625, 0.75, 0.8125, 0.85, 0.875])]
)
def test_published_chances_of_success(wild_card, chances):
    for die, chance in zip(("d4", "d6", "d8", "d10", "d12"), chances, strict=True):
        assert is_near(figures("rapid-fire", 400_000, skill=die, wild_card=wild_card, max_rof=1).loc["p_hit"], chance)


def test_an_extra_pours_it_on_and_the_group_does_not_fire_back():
    rolls = {HOLD: [3], "Shooting": [5, 2, 4], "damage": [11, 3], **GROUP}
    keys = {"weapon": "Gatling gun", "magazine": 20, "rof": 1, "wild_card": False, "targets": 4, "leader": "d10"}
    fight = scene("rapid-fire", rolls, **keys, initiative="shooter", return_fire={"max_rof": 1})
    assert [score(fight, name) for name in ("p_pour_on", "ammo", "shots_wasted", "hits")] == [1, 10, 9, 2]
    assert states(fight) == ["down", "no wounds", "no wounds", "no wounds"]
    assert fight.luck.rows["for the survivors"] == [1]  # the group's d6, not the fallen leader's d10
    assert [score(fight, name) for name in ("p_scatter", "attacks_denied", "return_fire.ammo")] == [1, 3, 0]


def test_gunnery_fires_one_shot_with_no_roll():
    fight = scene("rapid-fire", {"Shooting": [2], WILD: [3]}, rof=1, gunnery=True)
    assert [score(fight, name) for name in ("ammo", "p_pour_on", "hits")] == [1, 0, 0]
    assert HOLD not in fight.luck.rows


NORDENFELT = {"weapon": "Nordenfelt gun", "spirit": "d8", "rof": 1, "toughness": 50, "magazine": 20, "rounds": 3}


def test_a_dud_fails_the_next_single_shot_and_then_the_gun_is_clear():
    rolls = {HOLD: [1, 5, 5], f"{HOLD} Wild Die": [6, 2, 2], "Shooting": [5, 5], WILD: [2, 2], "damage": [9, 9]}
    fight = scene("rapid-fire", rolls, **NORDENFELT)
    assert [score(fight, name) for name in ("p_dud", "p_pour_on", "ammo", "hits", "dice_rolled")] == [1, 0, 3, 2, 2]
    assert "  The shot is a dud, and fails." in told(fight)[told(fight).index("Round 2") : told(fight).index("Round 3")]


def test_a_dud_makes_the_next_volley_roll_as_rof_1_and_then_the_gun_is_clear():
    rolls = {HOLD: [1, 2, 2], f"{HOLD} Wild Die": [6, 2, 2], "Shooting": [5] * 4, WILD: [2] * 3, "damage": [9] * 4}
    fight = scene("rapid-fire", rolls | GROUP, **NORDENFELT)
    assert [line[:20] for line in told(fight) if "Shooting at" in line] == [
        f"  Shooting at ROF {n}:" for n in (1, 1, 2)
    ]
    assert score(fight, "ammo") == 1 + 5 + 5


@pytest.mark.parametrize(
    ("loaded", "shorting", "dice"),
    [(8, "one-class", 2), (8, "affordable", 2), (3, "one-class", 2), (3, "affordable", 1)],
)
def test_running_short(loaded, shorting, dice):
    rows = figures("rapid-fire", 100, magazine=20, loaded=loaded, shorting=shorting)
    assert (rows.value["ammo"], rows.value["dice_rolled"]) == (loaded, dice)


def test_a_house_rule_can_change_what_each_rof_costs():
    assert figures("rapid-fire", 100, rof_shots="1/2/3/4/5/6").value["ammo"] == 3


@pytest.mark.parametrize(
    ("keys", "needed"),
    [
        ({}, 2),
        ({"range": "medium"}, 4),
        ({"cover": 3}, 4),
        ({"range": "medium", "cover": 2}, 4),
        ({"range": "long", "cover": 2}, 6),
    ],
)
def test_aiming_gives_two_or_cancels_four_of_range_and_cover(keys, needed):
    """The chance of a hit is that of a d8 showing what is needed."""
    keys = {"rule": "volley", "skill": "d8", "wild_card": False, "rounds": 2, "tactics": "aim"} | keys
    found = figures_of(keys, {"aim": [{"do": "aim"}]}, trials=40_000)
    assert found["p_hit"] == pytest.approx((9 - needed) / 8, abs=0.01)
