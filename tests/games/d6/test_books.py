"""Readings of the books that differ between editions."""

import pytest

import balance
from tests.helpers import figures, scene, score, states

EQUAL = {"skill": "5D", "strength": "3D", "damage": "4D"}
DUEL = {"party": {"A": EQUAL}, "enemy": {"B": EQUAL}, "initiative": "shooter", "rounds": 10}


@pytest.mark.parametrize(("ruling", "wins"), [({}, 0.591), ({"wound_costs_attacks": True}, 0.668)])
def test_a_wound_costs_no_attack_in_open_d6(ruling, wins):
    assert figures("single", edition="open-d6", **DUEL, **ruling).value.p_win == pytest.approx(wins, abs=0.008)


@pytest.mark.parametrize(
    ("edition", "denied"),
    [("star-wars-2e", True), ("star-wars-1e", True), ("open-d6-body-points", False), ("mini-six", False)],
)
def test_the_edition_says_whether_a_wound_costs_attacks(edition, denied):
    assert (figures("single", 2000, edition=edition, **DUEL).value.attacks_denied > 0) == denied


def test_character_points_resist_under_body_points_with_no_armour():
    sides = {"party": {"A": {"damage": "3D"}}, "enemy": {"B": {"fires": False, "character_points": 2}}}
    fight = scene("single", {"attack": [20], "damage": [10], "point": [4, 5]}, edition="open-d6-body-points", **sides)
    assert (score(fight, "net_damage"), score(fight, "enemy.B.points_spent")) == (1, 2)


@pytest.mark.parametrize("strength", ["3D", "0D+9", "+9", 9])
def test_a_fixed_strength_of_nine_takes_three_stuns(strength):
    def after(stuns):
        rolls = {"attack": [20] * stuns, "damage": [10] * stuns}
        return states(scene("single", rolls, resistance="fixed", strength=strength, rounds=stuns))

    assert (after(2), after(3)) == (["stunned"], ["knocked out"])


def test_mini_six_figures_as_its_blocks_print_them():
    printed = figures("single", 5000, edition="mini-six", dodge=10, strength=8, armour=3, cover="+5")
    as_codes = figures("single", 5000, edition="mini-six", dodge="5D", strength="2D+2", armour="+3")
    assert printed.value.equals(as_codes.value)
    swept = balance.compare("single", edition="mini-six", dodge=[10, "12"], cover=[0, 5], trials=500, workers=1)
    assert set(swept.table.dodge) == {"10", "12"}


@pytest.mark.parametrize("keys", [{"dodge": 10}, {"strength": 8}, {"armour": 3}, {"cover": 5}, {"cover": "+5"}])
def test_a_rolling_edition_refuses_them(keys):
    with pytest.raises(balance.InputError, match=f"{next(iter(keys))} = .*For a fixed"):
        balance.compare("single", edition=["mini-six", "open-d6"], **keys)
