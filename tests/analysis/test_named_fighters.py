"""Checks, tuning, diffs and intervals where keys and metrics are paths that hold a fighter's name."""

import numpy as np
import pytest

import balance

# With no Wild Die the hero hits half the time, and a hit always kills. Nothing can hurt him.
STUDY = """trials = 4000
[scenario]
wild_die = "off"
difficulty = 4
initiative = "shooter"
[scenario.party.Han]
rule = "single"
skill = "1D"
damage = "30D"
strength = "60D"
[scenario.enemy."Storm Trooper"]
count = COUNTS
[[variant]]
name = "plain"
"""
COUNT, FALLEN = "enemy.Storm Trooper.count", "enemy.Storm Trooper.p_fallen"


@pytest.fixture
def written(study):
    return lambda counts, more="", name="study": study(STUDY.replace("COUNTS", counts) + more, name)


def test_a_groups_chance_is_the_mean_over_its_members(written):
    table = balance.run(written("[1, 5]"), workers=1).table
    one, five = table[table.metric == FALLEN][["value", "low", "high"]].to_numpy()
    assert one[1] <= 0.5 <= one[2] < one[1] + 0.01
    assert five[1] <= 0.1 <= five[2] < five[1] + 0.01


def test_a_group_that_always_falls_does_so_with_a_chance_of_1(written):
    path = written("3", 'rounds = 60\nparty.Han.skill = "9D"')
    row = balance.run(path, precision=0.01, workers=1).table.set_index("metric").loc[FALLEN]
    assert 0.99 < row.low < row.value == row.high == 1


@pytest.mark.parametrize(
    ("lines", "value"),
    [
        ('where = { enemy."storm trooper".count = 2 }\nat_most = 0.3', 0.25),
        (f'where = {{ "{COUNT}" = [2, 5] }}\nat_most = 0.3', 0.25),
        (f'change_along = "{COUNT.upper()}"\nat_most = 0', -0.15),
    ],
)
def test_checks_take_paths(written, lines, value):
    path = written("[5, 1, 2]", f'[[check]]\nmetric = "{FALLEN.lower()}"\n{lines}')
    row = balance.run(path, workers=1).checks.iloc[0]
    assert (row.verdict, row.value) == ("passes", pytest.approx(value, abs=0.005))


@pytest.mark.parametrize(
    ("counts", "lines", "cause"),
    [
        ("2", "at_most = 30", "is a chance from 0 to 1"),
        ("[1, 2]", f'at_most = 1\nwhere = {{ "{COUNT}" = [1, 3] }}', f"matches {COUNT} = 3"),
        ("[0, 2]\n[scenario.enemy.Officer]", "at_most = 1", 'in some rows of "plain"'),
    ],
)
def test_checks_on_paths_that_cannot_be_judged(written, counts, lines, cause):
    with pytest.raises(balance.InputError, match=cause):
        balance.run(written(counts, f'[[check]]\nmetric = "{FALLEN}"\n{lines}'))


def test_a_fix_takes_a_path(written):
    path = written("1", f'[[exploit]]\nmetric = "{FALLEN}"\nat_most = 0.2\nfixes = {{ "{COUNT.lower()}" = [2, 3, 4] }}')
    assert balance.run(path, workers=1).exploits.fix[0] == {COUNT: 3}


def test_tune_takes_a_path(written):
    table = balance.tune(written("[1, 2]"), variant="plain", key=COUNT.lower(), metric=FALLEN, at_most=0.11, workers=1)
    assert table[COUNT].tolist() == [5]
    assert np.isclose(table.value[0], 0.1, atol=0.002)


def test_diff_keeps_a_fighters_name_and_knows_his_chances(written, tmp_path):
    old, new = (
        balance.run(written("[1, 2]", more, name), workers=1).report(tmp_path, "csv")[0]
        for name, more in (("old", ""), ("new", 'party.Han.skill = "9D"'))
    )
    assert f"| plain | {COUNT} 2 | {FALLEN} | 25.0% | 50.0% | +25.0 points |" in balance.diff(old, new)
