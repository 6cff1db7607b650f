"""Input is used, refused or warned of, and never means something else in silence."""

import numpy as np
import pytest

import balance
from balance.study.load import from_keywords
from tests.helpers import cell_of, encounter_of, figures, is_near, scenario_of


def warnings_of(*rules, **keys):
    return from_keywords(rules, keys).warnings


@pytest.mark.parametrize("key", ["skill", "damage", "dodge", "cover", "strength", "intimidation", "willpower"])
def test_a_rolled_code_with_no_dice_is_refused(key):
    with pytest.raises(balance.InputError, match="no dice rolls 0"):
        cell_of("standard", **{key: "0D+7"})


def test_pips_alone_are_a_fixed_value_where_the_edition_does_not_roll_them():
    with pytest.raises(balance.InputError, match='give resistance = "fixed"'):
        cell_of("single", strength="0D", armour="+8")
    fixed = figures("single", strength="0D+8", resistance="fixed", difficulty=1, damage="1D", wild_die="off")
    assert fixed.value["net_damage"] == 0 < fixed.value["damage"]
    assert figures("single", dodge="0D+7", defence="static").equals(figures("single", difficulty=12))


@pytest.mark.parametrize(
    ("key", "word"),
    [("spare_magazines", "unlimited"), ("loaded", "full"), ("step_penalty", "as step_bonus"), ("reach", "all")],
)
def test_none_that_could_be_read_as_zero_is_warned_of(key, word):
    (warning,) = warnings_of("standard", magazine=9, **{key: ["none", 1 if key != "step_penalty" else "+1"]})
    assert f'{key} = "none" means {word}, not zero' in warning
    assert warnings_of("standard", magazine=9, **{key: word}) == []
    assert encounter_of("standard", magazine=9, **{key: word}) == encounter_of("standard", magazine=9, **{key: "none"})


def test_a_swept_range_beside_a_difficulty_is_warned_of():
    assert "range is swept, but difficulty" in warnings_of("single", range=["short", "long"], difficulty=9)[0]
    assert warnings_of("single", range=["short", "long"], difficulty=["none", 9]) == []


def test_an_unset_key_leaves_its_rival_alone():
    variant = {"rule": "single", "distance": ["none", 5], "layout": "none"}
    cells = from_keywords([variant], {"range": "long", "bands": "10/20/30", "targets": 3}).parts[0].cells
    assert [(scenario_of(cell.encounter).range, cell.encounter.targets) for cell in cells] == [
        ("long", 3),
        ("short", 3),
    ]
    theirs = {"weapon": "SMG", "distance": "none"}
    encounter = encounter_of("single", weapon="hold-out blaster", distance=10, return_fire=theirs)
    assert scenario_of(encounter, "enemy").range == "long"


@pytest.mark.parametrize(
    ("key", "typed"), [("skill", "4D+1 2"), ("skill", "1 2D"), ("targets", "1 2"), ("bands", "1 0/30/50")]
)
def test_a_space_never_joins_two_numbers(key, typed):
    with pytest.raises(balance.InputError, match=f"{key} = "):
        cell_of("single", **{key: typed})


def test_thousands_may_be_set_apart_by_spaces():
    assert encounter_of("single", magazine="1 000").first_attacker.weapon.magazine == 1000


@pytest.mark.parametrize("typed", ["3-10/30/50", "3–10 / 11–30 / 31–50"])
def test_bands_as_books_print_them(typed):
    assert encounter_of("single", bands=typed).first_attacker.weapon.bands == (10, 30, 50)


def test_a_key_given_twice_in_two_spellings_is_refused():
    with pytest.raises(balance.InputError, match=r"return_fire\.skill is given twice"):
        cell_of("single", return_fire={"skill": "3D"}, **{"return_fire.skill": "9D"})


def test_things_called_none_and_all_keep_their_names(tmp_path):
    (sheet := tmp_path / "guns.csv").write_text("name,damage\nNone,3D\nAll,9D\n")
    variants = [{"name": name, "rule": "single", "weapon": name} for name in ("All", "None")]
    study = from_keywords(variants, {"baseline": "None", "title": "None", "weapons": sheet})
    (part,) = study.parts
    assert (study.title, part.baseline) == ("None", "None")
    assert [str(cell.encounter.first_attacker.weapon.damage) for cell in part.cells] == ["9D", "3D"]
    assert from_keywords(["burst", "single"], {"baseline": "none", "weapon": "none"}).parts[0].baseline == "burst"


def test_the_last_shot_still_pays_for_the_rounds_dodge():
    keys = {"initiative": "shooter", "spare_magazines": 0, "strength": "50D", "return_fire": {"dodge": "4D"}}
    last, spare = (figures("burst", magazine=shots, **keys).loc["return_fire.p_hit"] for shots in (3, 6))
    assert last.value == spare.value


def test_a_sweep_that_grows_too_wide_engages_what_a_full_gun_pays_for():
    keys = {"layout": "XX...X", "reach": 2, "magazine": 6, "skill": "4D", "damage": "60D", "wild_die": "off"}
    rows = figures("sweep", 2000, **keys, difficulty=1, margin_step=10, rounds=60)
    assert rows.value["p_wipe"] == 1


@pytest.mark.parametrize(
    ("keys", "available"),
    [
        ({"weapon": "hunting rifle"}, False),
        ({"weapon": "hunting rifle", "automatic": True}, True),
        ({"weapon": "assault rifle"}, True),
        ({"automatic": False}, True),
    ],
)
def test_only_a_weapon_known_to_be_semi_automatic_fires_no_burst(keys, available):
    assert bool(cell_of("burst", **keys).unavailable) != available


def test_shots_declared_can_depend_on_the_shooters_strength():
    rules = {"heavy": {"declares": "dice(shooter_strength)"}}
    assert figures("heavy", 64, rules=rules, magazine=30).value["ammo"] == 2
    rows = figures("heavy", 64, rules=rules, magazine=30, initiative="shooter", return_fire={"strength": "5D"})
    assert rows.value["ammo"] == 5


def test_values_from_players_questions():
    assert is_near(figures("volley", 400_000, toughness="12(4)").loc["p_down"], 0.1670)
    assert is_near(figures("volley", 400_000, skill="d8", range="extreme").loc["p_hit"], 0.1037)


def test_numpys_numbers_make_keys():
    assert [balance.key(each).default for each in (np.int64(3), np.float64(0.5), np.True_)] == [3, 0.5, True]
