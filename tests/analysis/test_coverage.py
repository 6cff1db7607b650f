"""How often intervals hold the exact value, and how much even luck narrows them."""

import math
from functools import cache

import icepool
import numpy as np
import pytest

from balance.analysis.cell_figures import CellFigures
from balance.simulate.job import plan_jobs
from balance.study.study import Effort
from tests.helpers import encounter_of


def chance(die, least):
    return float(die.probability(">=", least))


def rolled(encounter, effort):
    (job,) = plan_jobs([(encounter, effort)])
    return CellFigures(encounter, *job.run())


@cache
def cases():
    """A single shot, a burst, and both at a target whom they seldom put down."""
    keys = {"wild_die": "off", "skill": "4D", "damage": "5D", "difficulty": 15}
    return [encounter_of(rule, **keys, strength=strength) for strength in ("2D", "7D") for rule in ("single", "burst")]


@cache
def exact():
    hit = chance(4 @ icepool.d6, 15)
    weak, tough = (5 @ icepool.d6 - strength @ icepool.d6 for strength in (2, 7))
    down, burst_down = hit * chance(weak, 9), hit * chance(weak + 2, 9)
    kill, burst_kill = hit * chance(tough, 16), hit * chance(tough + 2, 16)
    return {
        "one roll": hit,
        "chance": down,
        "mean": hit * 17.5,
        "ratio": 3 / burst_down,
        "difference": burst_down - down,
        "difference of means": 2 * hit,
        "difference of ratios": 3 / burst_down - 1 / down,
        "ratio of variants": burst_down / down,
        "rare": kill,  # 1 in 60,000
        "rare mean": kill,
        "rare difference": burst_kill - kill,
        "rare ratio": 1 / kill,
    }


def estimates(effort, rare):
    if rare:
        single, burst = (rolled(each, effort).estimate for each in cases()[2:])
        return {
            "rare": single("p_kill"),
            "rare mean": single("kills"),
            "rare difference": burst("p_kill") - single("p_kill"),
            "rare ratio": single("ammo").divide_by(single("kills")),
        }
    single, burst = (rolled(each, effort).estimate for each in cases()[:2])
    return {
        "one roll": single("p_hit"),
        "chance": single("p_down"),
        "mean": single("damage"),
        "ratio": burst("ammo_per_down"),
        "difference": burst("p_down") - single("p_down"),
        "difference of means": burst("damage") - single("damage"),
        "difference of ratios": burst("ammo_per_down") - single("ammo_per_down"),
        "ratio of variants": burst("p_down") / single("p_down"),
    }


@pytest.mark.parametrize("rare", [False, True])
@pytest.mark.parametrize(
    ("trials", "precision", "seeds"),
    [(200, None, 200), (3000, None, 300), (50_000, None, 200), (1_000_000, None, 50), (250_000, 0.002, 150)],
)
def test_intervals_cover_95_times_in_100(trials, precision, seeds, rare):
    runs = [estimates(Effort(seed, trials, precision), rare) for seed in range(seeds)]
    covered = {name: np.mean([run[name].low <= exact()[name] <= run[name].high for run in runs]) for name in runs[0]}
    least = 0.95 - 2.5 * math.sqrt(0.95 * 0.05 / seeds)
    assert {name: share for name, share in covered.items() if share < least} == {}
    if not rare:  # nor are they honest only by being wide
        widths = [(run["chance"].high - run["chance"].low) / 2 for run in runs]
        assert np.mean(widths) < 3 * np.std([run["chance"].value for run in runs])


@pytest.mark.parametrize(
    ("rule", "keys"), [("high-damage-dice", {"skill": "6D", "damage": "5D", "strength": "3D"}), ("single", {})]
)
def test_at_the_default_trials_one_is_worth_twenty_plain_ones(rule, keys):
    encounter, trials = encounter_of(rule, **keys), 1_000_000
    runs = [rolled(encounter, Effort(seed, trials)).estimate("p_down") for seed in range(16)]
    plain = runs[0].value * (1 - runs[0].value) / trials
    assert np.var([run.value for run in runs], ddof=1) < plain / 20
    assert max(run.high - run.low for run in runs) < 2 * 1.96 * math.sqrt(plain) / 4


def test_precision_stops_far_sooner_than_plain_luck_could():
    figures = rolled(encounter_of("single"), Effort(0, 1_000_000, 0.001))
    assert figures.tally.trials <= 100_000
    assert figures.estimate("p_down").high - figures.estimate("p_down").low <= 0.002


def test_a_difference_that_is_seldom_seen_is_not_taken_for_none():
    six, nine = (encounter_of("concentrated", shots=shots) for shots in (6, 9))

    def gap(effort):
        return rolled(nine, effort).estimate("p_down") - rolled(six, effort).estimate("p_down")

    truth = gap(Effort(0, 1_000_000))
    few = [gap(Effort(seed, 1000)) for seed in range(100)]
    assert truth.low > 0
    assert sum(each.value == 0 for each in few) > 30
    assert sum(each.low <= truth.low and truth.high <= each.high for each in few) >= 95
