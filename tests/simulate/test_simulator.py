import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor

import pandas as pd
import pytest
from distributed import Client
from hypothesis import given
from hypothesis import strategies as st

import balance
from balance.dice.luck import Luck
from balance.engine.fight import Fight
from balance.simulate import blocks, job
from tests.helpers import encounter_of, figures

RULES = ("single", "high-damage-dice", "sweep")
KEYS = {"skill": ["4D", "7D"], "targets": 2, "rounds": 2, "dodge": "2D", "trials": 70_001, "seed": 3}


@pytest.fixture(scope="module")
def alone():
    return balance.compare(*RULES, **KEYS, workers=1)


def assert_same(results, other):
    for name in ("table", "curves", "distributions"):
        pd.testing.assert_frame_equal(getattr(results, name), getattr(other, name), check_exact=True)


def test_workers_change_nothing(alone):
    assert_same(balance.compare(*RULES, **KEYS, workers=2), alone)


def test_a_process_pool_changes_nothing(alone):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert_same(balance.compare(*RULES, **KEYS, executor=pool), alone)


def test_a_dask_cluster_changes_nothing_and_results_outlive_it(alone, tmp_path):
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        assert_same(balance.compare(*RULES, **KEYS, executor=client.get_executor()), alone)
        results = balance.compare("single", "burst", trials=500, executor=client.get_executor())
    assert tmp_path / "comparison.html" in results.report(tmp_path, "html")  # which rolls more cells


def test_the_size_of_blocks_and_jobs_changes_nothing(alone, monkeypatch):
    monkeypatch.setattr(blocks, "ROWS", 1)
    monkeypatch.setattr(job, "JOB_WORK", 1)
    assert_same(balance.compare(*RULES, **KEYS, workers=1), alone)


def test_variant_order_and_company_change_nothing(alone):
    other = balance.compare("burst", "sweep", "single", **KEYS, baseline="single", workers=1).table
    ours, theirs = (table[table.variant == "sweep"].reset_index(drop=True) for table in (alone.table, other))
    pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


def test_seed_0_is_the_default_and_another_seed_differs():
    default, zero, one = (balance.compare("single", trials=2000, seed=seed).table for seed in (None, 0, 1))
    assert default.equals(zero)
    assert not default.equals(one)


def test_a_copy_differs_by_exactly_nothing():
    table = balance.compare("standard", {"rule": "standard", "name": "copy"}, trials=5000).table
    assert (table[["diff", "diff_low", "diff_high"]] == 0).all(axis=None)


def test_precision_runs_each_cell_as_long_as_it_needs():
    keys = {"skill": ["1D", "6D"], "precision": 0.002, "seed": 2}
    table = (results := balance.compare("single", "standard", **keys, workers=1)).table
    chances = table[table.metric.str.startswith("p_")]
    widest = ((chances.high - chances.low) / 2).groupby([chances.variant, chances.skill]).max()
    assert (widest <= 0.002).all()
    (part,) = results._parts
    few, many = ([part.get_tally(cell).trials for cell in part.plan.cells[skill::2]] for skill in (0, 1))
    assert max(few) < min(many) <= max(many) < 50_000  # the rare hits of 1D are soon known; plain luck takes 240,000
    assert table.equals(balance.compare("single", "standard", **keys, workers=2).table)


@pytest.mark.parametrize(
    ("rule", "keys"),
    [
        ("standard", 'use = "strafe"\ndodge = "3D"\ncover = "1D"\nreturn_fire = { dodge = "4D", targets = 2 }'),
        ("burst", 'use = "suppress"\nactions = 2\nreturn_fire = { rule = "sweep" }'),
        ("rapid-fire", 'rof = 1\nleader = "d8"\nreturn_fire = { target_wild_card = true }'),
    ],
)
def test_a_trace_is_that_very_trial_of_the_bulk_run(study, rule, keys):
    path = study(f'seed = 4\n[[variant]]\nrule = "{rule}"\ntargets = 3\nrounds = 5\nmagazine = 12\n{keys}')
    bulk = Fight(balance.run(path, trials=1)._study.parts[0].cells[0].encounter, Luck(4, 0, 3000))
    list(bulk.play())
    for trial in range(1, 3000, 97):
        story = balance.trace(path, trial=trial)
        ours = re.findall(r"(?ms)^Our fighter[^\n]*fires.*?Shots fired: (\d+)", story)
        assert sum(map(int, ours)) == bulk.read_result("ammo")[trial - 1]
        totals = ", ".join(
            f"{name} {bulk.read_result(name)[trial - 1]}" for name in ("hits", "damage", "downs", "ammo")
        )
        assert story.endswith(f"Our fire: {totals}.")


def test_distributions_are_those_behind_the_metrics(alone):
    cell = {"variant": "high-damage-dice", "skill": "7D"}
    spread, table = (
        each[(each[list(cell)] == pd.Series(cell)).all(axis=1)] for each in (alone.distributions, alone.table)
    )
    means = table.set_index("metric").value
    for name in ("damage", "ammo"):
        rows = spread[spread.distribution == name]
        assert (rows.outcome * rows.value).sum() == pytest.approx(means[name])
    wounds = spread[spread.distribution == "wounds"].set_index("outcome").value
    assert (wounds.sum(), 2 * wounds["killed"]) == pytest.approx((1, means["kills"]))


def test_the_largest_pools_and_totals_do_not_overflow():
    rows = figures(
        "saturation", 300, skill="100D", damage="100D", strength="100D", armour="100D", targets=100, rounds=3
    )
    assert rows.value["hits"] == 300
    assert rows.value["damage"] == pytest.approx(300 * 350.7, rel=0.001)


dice = st.builds("{}D+{}".format, st.integers(1, 9), st.integers(0, 2))
D6_RULES = ["single", "standard", "high-damage-dice-flat", "burst", "concentrated", "spray", "sweep", "saturation"]


@given(st.sampled_from(D6_RULES), dice, dice, st.integers(1, 4), st.sampled_from(["add", "drop", "off"]))
def test_metrics_keep_their_order(rule, skill, damage, targets, wild_die):
    rows = figures(rule, 500, skill=skill, damage=damage, targets=targets, wild_die=wild_die).dropna()
    value = rows.value
    assert ((rows.low <= value) & (value <= rows.high)).all()
    assert max(value.p_kill, value.p_wipe) <= value.p_down <= value.p_hit <= 1
    assert value.kills <= value.downs <= value.hits <= targets
    assert value.net_damage <= value.damage


@given(st.sampled_from(D6_RULES), dice)
def test_with_the_same_luck_more_armour_never_downs_more_in_any_trial(rule, skill):
    fights = [Fight(encounter_of(rule, skill=skill, armour=armour), Luck(0, 0, 500)) for armour in ("1D", "2D")]
    for fight in fights:
        list(fight.play())
    assert (fights[1].read_result("downs") <= fights[0].read_result("downs")).all()
