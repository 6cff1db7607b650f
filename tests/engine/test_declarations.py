"""What is settled as a round starts, in the corners where a fighter can't do the usual thing."""

import pytest

from tests.engine.runs import figures_of

EMPTY = {"magazine": 9, "loaded": 0, "spare_magazines": 0}
SURE_SHOT = {"skill": "30D", "damage": "30D"}


def fight(party, enemy, tactics=None, **keys):
    return figures_of({"rule": "single", "initiative": "shooter", "party": party, "enemy": enemy} | keys, tactics, 512)


@pytest.mark.parametrize("gun", [EMPTY, EMPTY | {"rule": "burst", "loaded": 2}])
def test_one_who_comes_without_ammunition_is_no_reason_to_dodge(gun):
    wary, careless = (
        fight({"A": {"dodge": "9D", "dodge_mode": mode}}, {"Z": gun}) for mode in ("when-it-helps", "never")
    )
    assert wary["hits"] == careless["hits"] > 0


def test_one_who_comes_without_ammunition_is_dry_even_if_he_falls_first():
    assert fight({"A": SURE_SHOT}, {"Z": EMPTY})["return_fire.p_dry"] == 1


def test_one_who_comes_without_ammunition_dodges_rather_than_aims():
    aiming = fight({"A": {"skill": "6D"}}, {"Z": EMPTY | {"dodge": "30D", "tactics": "aim"}}, {"aim": [{"do": "aim"}]})
    assert aiming["hits"] == 0


def test_with_tactics_one_who_cannot_pay_as_the_round_starts_takes_no_action():
    party = {"A": SURE_SHOT, "B": EMPTY | {"rule": "sweep", "loaded": 3, "tactics": "plain"}}
    enemy = {"Z": {"count": 2, "fires": False}}
    assert fight(party, enemy, {"plain": [{"do": "fire"}]})["party.B.ammo"] == 0


@pytest.mark.parametrize("mode", ["higher", "full"])
def test_a_static_defence_gives_one_with_no_dodge_2d_in_any_mode(mode):
    without, given = (
        fight({"A": {"skill": "5D"}}, {"Z": {"dodge_mode": mode} | dodge}, defence="static")
        for dodge in ({}, {"dodge": "2D"})
    )
    assert (without["hits"], without["return_fire.ammo"]) == (given["hits"], given["return_fire.ammo"])


def test_a_separate_gunner_fires_on_during_a_line_of_full_dodge():
    tank = {"dodge": "2D", "separate_gunner": True, "actions": 2, "skill": "6D"}
    by_line = fight({"A": tank | {"tactics": "duck"}}, {"Z": {"skill": "6D"}}, {"duck": [{"do": "full-dodge"}]})
    by_mode = fight({"A": tank | {"dodge_mode": "full"}}, {"Z": {"skill": "6D"}})
    assert by_line["ammo"] > 1
    assert [by_line[name] for name in ("hits", "p_loss")] == [by_mode[name] for name in ("hits", "p_loss")]
