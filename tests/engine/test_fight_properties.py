"""What must hold in any fight, in either game."""

import math

import pytest

import balance
from tests.engine.runs import IDLE
from tests.slow import random_fights

pytestmark = pytest.mark.filterwarnings(f"ignore:{IDLE}")

TRIALS = 4000
FIGHTS = [fight(seed) for fight in (random_fights.d6_fight, random_fights.savage_fight) for seed in range(1000, 1012)]
each_fight = pytest.mark.parametrize("keys", FIGHTS, ids=lambda keys: keys["rule"])


def run(keys, trials=TRIALS):
    keys = dict(keys)
    return balance.compare(keys.pop("rule"), **keys, trials=trials, seed=3, workers=1)


def figures(results):
    return dict(zip(results.table.metric, results.table.value, strict=True))


def mirrored(keys):
    side = {key: value for key, value in keys.items() if key not in ("return_fire", "rounds", "initiative")}
    return side | {"rounds": keys["rounds"], "return_fire": side}


@each_fight
def test_a_mirror_fight_is_even(keys):
    table = run(mirrored(keys)).table.set_index("metric")
    ours = [metric for metric in table.index if f"return_fire.{metric}" in table.index and metric != "ammo_per_down"]
    for one, other in [("p_win", "p_loss"), *((metric, f"return_fire.{metric}") for metric in ours)]:
        # The sides' figures pull against each other, so their errors add: this is four of the sum.
        allowed = table.high[one] - table.low[one] + table.high[other] - table.low[other]
        assert table.value[one] == pytest.approx(table.value[other], abs=allowed), one


@pytest.mark.parametrize("rule", ["standard", "rapid-fire"])
def test_initiative_tilts_a_mirror_fight_equally_either_way(rule):
    fight = mirrored({"rule": rule, "range": "short", "rounds": 5})
    first, second = (figures(run(fight | {"initiative": side})) for side in ("shooter", "targets"))
    assert first["p_win"] > 2 * first["p_loss"]
    assert first["p_win"] == pytest.approx(second["p_loss"], abs=5 * math.sqrt(0.5 / TRIALS))


@each_fight
def test_win_loss_and_draw_add_to_one(keys):
    found = figures(run({"return_fire": {"rule": keys["rule"]}} | keys))
    assert found["p_win"] + found["p_loss"] + found["p_draw"] == pytest.approx(1)
    assert (found["p_win"], found["p_loss"]) == (found["p_wipe"], found["return_fire.p_wipe"])


HUNGRY_GUNS = [
    {"rule": "high-damage-dice-flat", "skill": "9D"},
    {"rule": "standard", "skill": "9D", "use": "strafe", "last_shots": "capped", "actions": 2},
    {"rule": "burst", "burst_size": 5},
    {"rule": "concentrated"},
    {"rule": "spray"},
    {"rule": "sweep", "targets": 3},
    {"rule": "saturation", "level": "light"},
    {"rule": "rapid-fire", "max_rof": 4},
    {"rule": "rapid-fire", "rof": 2, "max_rof": 6, "spirit": "d4"},
]


@pytest.mark.parametrize("gun", HUNGRY_GUNS, ids=lambda gun: gun["rule"])
@pytest.mark.parametrize("spares", [0, 2])
def test_no_gun_fires_more_than_it_held(gun, spares):
    unhurt = {"toughness": 200} if gun["rule"] == "rapid-fire" else {"strength": "60D"}
    keys = gun | unhurt | {"magazine": 17, "loaded": 16, "spare_magazines": spares, "rounds": 30}
    results = run(keys, trials=1000)
    shots = results.distributions.query("distribution == 'ammo' and value > 0").outcome
    held = 16 + 17 * spares
    assert held / 2 < shots.max() <= held
    assert figures(results)["reloads"] == spares


@each_fight
def test_curves_never_fall_and_end_at_the_final_figure(keys):
    results = run(keys)
    final = figures(results)
    curves = dict(list(results.curves.groupby("metric")))
    assert {"p_down", "p_wipe", "ammo", "p_empty"} <= set(curves)
    for metric, curve in curves.items():
        assert list(curve["round"]) == list(range(1, keys["rounds"] + 1))
        assert curve.value.is_monotonic_increasing, metric
        if metric != "p_empty":  # Only a curve: the table has no such figure.
            assert curve.value.iloc[-1] == pytest.approx(final[metric]), metric


@pytest.mark.parametrize(
    "side",
    [
        {"rule": "standard", "damage": "1D", "strength": "30D", "wild_die": "off", "targets": 2},
        {"rule": "single", "magazine": 6, "loaded": 0, "spare_magazines": 0},
        {"rule": "single", "dodge": "4D", "dodge_mode": "full"},
        {"rule": "rapid-fire", "damage": "1d4", "toughness": 200, "targets": 2},
        {"rule": "rapid-fire", "magazine": 20, "loaded": 0, "spare_magazines": 0},
    ],
    ids=["armoured", "empty guns", "all dodging", "tough", "empty hoppers"],
)
def test_a_fight_in_which_nobody_can_be_hurt_is_a_draw_at_the_last_round(side):
    found = figures(run(mirrored(side | {"rounds": 12}), trials=1000))
    assert (found["p_draw"], found["rounds_fought"]) == (1, 12)
