"""Whole attacks against values worked out by Icepool."""

import icepool
import pytest

from tests.helpers import figures, is_near


def pool(dice):
    return icepool.d6.explode(depth=12) + (dice - 1) @ icepool.d6


def steps_at_medium(total):
    return 0 if total <= 15 else 1 if total <= 20 else 2 + max(0, total - 26) // 5


def test_high_damage_dice():
    rows = figures("high-damage-dice", 1_000_000, skill="6D", armour="1D")
    steps = pool(6).map(lambda total: steps_at_medium(total) if total >= 15 else -1)
    net = steps.map(lambda count: pool(5 + count) - pool(3) if count >= 0 else -1)
    assert is_near(rows.loc["p_down"], float(net.probability(">=", 9)))
    assert is_near(rows.loc["p_kill"], float(net.probability(">=", 16)))
    assert is_near(rows.loc["net_damage"], float(net.map(lambda each: max(each, 0)).mean()))
    assert is_near(rows.loc["ammo"], float(steps.map(lambda count: count @ icepool.d6 if count > 0 else 1).mean()))


def test_a_sweep_needs_five_more_for_each_target_and_pays_for_gaps():
    rows = figures("sweep", 400_000, skill="7D", range="short", layout="X.XX")
    assert is_near(rows.loc["hits"], sum(float(pool(7).probability(">=", number)) for number in (15, 20, 25)))
    assert rows.value["ammo"] == 12


@pytest.mark.parametrize(
    ("rule", "keys", "reason"),
    [
        ("spray", {"automatic": False}, "needs an automatic weapon"),
        ("saturation", {"magazine": 29}, "needs 30 shots, and the magazine holds 29"),
        ("single", {"weapon": "blaster pistol", "distance": 121}, "beyond the weapon's long range of 120 m"),
        ("single", {"return_fire": {"rule": "sweep", "automatic": False}}, "return fire: needs an automatic"),
    ],
)
def test_an_unavailable_attack_has_a_reason_and_no_figures(rule, keys, reason):
    rows = figures(rule, **keys)
    assert rows[["value", "low", "high", "diff"]].isna().all(axis=None)
    assert rows.note.str.contains(reason).all()
