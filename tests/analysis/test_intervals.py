import icepool
import numpy as np
import pytest
from scipy.stats import binomtest, t

import balance
from balance.simulate.student import student
from balance.simulate.wilson import wilson
from tests.helpers import figures


@pytest.mark.parametrize(("count", "trials"), [(0, 10), (3, 10), (10, 10), (417, 100_000)])
def test_wilson_is_scipys(count, trials):
    assert wilson(count, trials) == pytest.approx(tuple(binomtest(count, trials).proportion_ci(method="wilson")))


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 15, 30, 255])
@pytest.mark.parametrize("miss", [0.5, 0.05, 1e-4, 1e-8])
def test_students_t_is_scipys(freedom, miss):
    assert student(freedom, miss) == pytest.approx(t.isf(miss / 2, freedom), rel=1e-6)


@pytest.mark.parametrize("trials", [200, 3001])
def test_intervals_cover_about_95_times_in_100(trials):
    hit = float((4 @ icepool.d6).probability(">=", 15))
    down, burst_down = (hit * float((5 @ icepool.d6 + pips - 2 @ icepool.d6).probability(">=", 9)) for pips in (0, 2))
    exact = {"p_down": burst_down, "damage": hit * 19.5, "ammo_per_down": 3 / burst_down}
    gaps = {"p_down": burst_down - down, "damage": hit * 2, "ammo_per_down": 3 / burst_down - 1 / down}
    covered = []
    for seed in range(400):
        table = balance.compare("single", "burst", wild_die="off", trials=trials, seed=seed).table
        rows = {row.metric: row for row in table.itertuples() if row.variant == "burst"}
        covered.append([rows[name].low <= value <= rows[name].high for name, value in exact.items()])
        covered[-1] += [rows[name].diff_low <= gap <= rows[name].diff_high for name, gap in gaps.items()]
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 6, abs=0.035)


def test_no_kills_seen_is_not_certainty():
    rows = figures("single", 1000, damage="1D", strength="9D")
    assert rows.value["p_kill"] == rows.value["kills"] == 0
    assert rows.high["p_kill"] == rows.high["kills"] == pytest.approx(0.00383, abs=1e-5)
    assert np.isnan(rows.value["ammo_per_down"])


def test_pairing_is_tighter_than_either_figure():
    row = (
        balance.compare("single", "standard", trials=50_000)
        .table.set_index(["variant", "metric"])
        .loc["standard", "p_down"]
    )
    assert row.diff_high - row.diff_low < 0.6 * (row.high - row.low)


def test_medians_count_unfinished_fights():
    # Each round kills with a chance of 1 in 6: half are down by round 4, and half of the pairs not by round 6.
    keys = {"skill": "1D", "difficulty": 6, "wild_die": "off", "damage": "30D", "targets": 2, "rounds": 6}
    medians = balance.compare("single", **keys, trials=20_000).medians.set_index("metric").value
    assert medians.to_dict() == {"rounds_to_down": 4, "rounds_to_wipe": np.inf}
