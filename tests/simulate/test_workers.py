"""Workers run what the caller holds, and long runs are known beforehand."""

import importlib
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import balance
from balance.simulate import forecast
from balance.simulate.simulator import Simulator
from balance.study.study import Effort
from tests.helpers import encounter_of

RULE = """
import functools
import balance
import my_numbers

EXTRA = 0

@functools.cache
def base():
    return {base}

@balance.rule("mine")
class Mine(balance.Rule):
    def fire(self, attack):
        return balance.Fire(hit=attack.margin >= 0, shots=base() + EXTRA + my_numbers.MORE)
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "my_numbers.py").write_text("MORE = 0")
    (tmp_path / "my_rules.py").write_text(RULE.format(base=1))
    yield importlib.import_module("my_rules")
    del sys.modules["my_rules"], sys.modules["my_numbers"]


def shots(rule="mine", **where):
    table = balance.compare(rule, skill=["4D", "5D"], magazine=500, trials=100, **where).table
    (fired,) = set(table[table.metric == "ammo"].value)
    return fired


@pytest.mark.parametrize("threads", [False, True])
def test_workers_follow_reloads_and_changed_globals(module, tmp_path, threads):
    with ThreadPoolExecutor(2) as pool:
        where = {"executor": pool} if threads else {"workers": 2}
        assert shots(**where) == 1
        (tmp_path / "my_rules.py").write_text(RULE.format(base=2))
        importlib.reload(module)
        assert shots(**where) == 2
        module.EXTRA = 10
        assert shots(**where) == 12
        module.my_numbers.MORE = 100
        assert shots(**where) == shots(workers=1) == 112


def test_threads_leave_a_notebooks_rule_its_globals():
    notebook = {"__name__": "__main__"}
    exec(RULE.replace("import my_numbers", "").replace("base() + EXTRA + my_numbers.MORE", "1 + EXTRA"), notebook)
    with ThreadPoolExecutor(2) as pool:
        assert shots(executor=pool) == 1
    notebook["EXTRA"] = 4
    assert shots(workers=1) == 5


def test_a_rule_that_cannot_travel_is_rolled_here(module):
    module.my_numbers.LOCK, module.EXTRA = threading.Lock(), 2
    with pytest.warns(UserWarning, match="can't be sent to workers"):
        assert shots(workers=2) == 3


def test_an_executor_that_is_already_shut_is_refused():
    (pool := ThreadPoolExecutor()).shutdown()
    with pytest.raises(balance.InputError, match="still open"):
        shots("single", executor=pool)


def test_results_outlive_their_executor():
    with ThreadPoolExecutor(2) as pool:
        results = balance.compare("single", "burst", trials=500, executor=pool)
    assert results.rulings().equals(balance.compare("single", "burst", trials=500, workers=1).rulings())


@pytest.mark.parametrize("workers", [1, 2])
def test_tasks_come_with_their_numbers_and_tell_their_progress(workers):
    def slowly(number):
        time.sleep(0.2 * (number == 0))
        return number * factor

    factor, shares = 3, []
    simulator = Simulator(workers, progress=shares.append)
    assert dict(simulator.run_tasks([partial(slowly, each) for each in range(4)], [1] * 4, long=True)) == {
        0: 0,
        1: 3,
        2: 6,
        3: 9,
    }
    assert shares == [0.25, 0.5, 0.75, 1]
    assert list(simulator.run_tasks([], [], long=True)) == []


HORDE = {"targets": 100, "actions": 10, "rounds": 200}


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({**HORDE, "return_fire": {"rule": "saturation", "targets": 100, "actions": 10}, "trials": 1}, "one trial of"),
        ({"targets": 100, "rounds": 200, "strength": "30D", "trials": 10**9}, "this would take roughly"),
    ],
)
def test_an_absurd_run_is_refused(keys, said):
    with pytest.raises(balance.InputError, match=said):
        balance.compare("saturation", **keys, workers=1)


def test_a_fight_that_ends_early_is_not_charged_for_all_its_rounds():
    def seconds(strength):
        fight = encounter_of("single", rounds=200, skill="9D", damage="6D", strength=strength)
        return forecast.estimate_core_seconds([(fight, Effort(0, 10**9))])

    assert seconds("1D") * 5 < seconds("30D")


def test_a_long_run_says_how_long_before_it_starts(capsys, monkeypatch):
    monkeypatch.setattr(forecast, "EACH_TRIAL", 0.06)
    balance.compare("single", trials=10_000, workers=1)
    assert capsys.readouterr().err.startswith("This will take roughly 10 minutes.")
    balance.compare("single", trials=100, workers=1)
    assert not capsys.readouterr().err
