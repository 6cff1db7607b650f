import numpy as np
import pytest
from scipy.stats import binomtest, t

import balance
from balance.analysis.estimate import Estimate
from balance.dice.sobol import GROUPS
from balance.simulate.student import find_t_critical
from balance.simulate.wilson import compute_wilson_interval
from tests.helpers import figures


@pytest.mark.parametrize(("count", "trials"), [(0, 10), (3, 10), (10, 10), (417, 100_000)])
def test_wilson_is_scipys(count, trials):
    assert compute_wilson_interval(count, trials) == pytest.approx(
        tuple(binomtest(count, trials).proportion_ci(method="wilson"))
    )


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 15, 30, 255])
@pytest.mark.parametrize("miss", [0.5, 0.05, 1e-4, 1e-8])
def test_students_t_is_scipys(freedom, miss):
    assert find_t_critical(freedom, miss) == pytest.approx(t.isf(miss / 2, freedom), rel=1e-6)


def test_no_kills_seen_is_not_certainty():
    rows = figures("single", 1000, damage="1D", strength="9D")
    assert rows.value["p_kill"] == rows.value["kills"] == 0
    assert rows.high["p_kill"] == rows.high["kills"] == pytest.approx(0.00383, abs=1e-5)
    assert np.isnan(rows.value["ammo_per_down"])


def test_pairing_is_tighter_than_either_figure_where_luck_is_plain():
    results = balance.compare("single", "standard", targets=4, rounds=8, trials=20_000, workers=1)
    row = results.table.set_index(["variant", "metric"]).loc["standard", "downs"]
    assert row.diff_high - row.diff_low < 0.6 * (row.high - row.low)


def test_medians_count_unfinished_fights():
    # Each round kills with a chance of 1 in 6: half are down by round 4, and half of the pairs not by round 6.
    keys = {"skill": "1D", "difficulty": 6, "wild_die": "off", "damage": "30D", "targets": 2, "rounds": 6}
    medians = balance.compare("single", **keys, trials=20_000).medians.set_index("metric").value
    assert medians.to_dict() == {"rounds_to_down": 4, "rounds_to_wipe": np.inf}


def test_a_figure_that_cannot_vary_is_exact_and_one_that_only_has_not_is_not():
    assert figures("burst", 1000).loc["ammo", ["low", "high"]].tolist() == [3, 3]
    # 1D seldom rolls the 16 that earns a step, and never in these trials.
    keys = {"skill": "1D", "difficulty": 30}
    few, many = (figures("standard", trials, **keys) for trials in (200, 1_000_000))
    for name in ("ammo", "damage", "net_damage", "defence_penalty"):
        assert few.value[name] == (name == "ammo")
        assert few.value[name] < many.value[name] < few.high[name]


def test_a_rule_that_cannot_take_extreme_rolls_still_runs(monkeypatch):
    monkeypatch.setattr("balance.study.rulebook._RULES", {})

    @balance.rule("charted")
    class Charted(balance.Rule):
        def fire(self, attack):
            return balance.Fire(hit=(np.arange(70) >= 15)[attack.roll], shots=3)

    rows = figures(Charted, 1000)
    assert rows.value["p_hit"] == figures("single", 1000).value["p_hit"]
    assert rows.low["ammo"] < rows.value["ammo"] == 3 < rows.high["ammo"]


def test_one_trial_says_nothing():
    rows = figures("single", 1)
    assert rows.loc["p_down", ["low", "high"]].tolist() == [0, 1]
    assert rows.high["damage"] == np.inf


def test_with_no_gain_from_even_luck_a_chances_interval_is_hardly_wider_than_plain_and_still_covers():
    trials, chance = 3_200_000, 0.4
    runs = np.random.default_rng(1).binomial(trials // GROUPS, chance, (4000, GROUPS))
    found = [Estimate.chance(sums, trials) for sums in runs]
    plain = 2 * 1.96 * (chance * (1 - chance) / trials) ** 0.5
    assert max(each.high - each.low for each in found) < 1.1 * plain
    assert 0.94 < np.mean([each.low <= chance <= each.high for each in found]) < 0.96
