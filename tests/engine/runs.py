"""One variant's keys, run by the package from a study file, and held against the slow simulator."""

import tempfile
import warnings
from pathlib import Path

import tomli_w

import balance
from tests.slow.agreement import disagreements
from tests.slow.simulator import simulate

TRIALS = 4096
# As is true of some random fights.
IDLE = ".*(changes nothing|nobody uses|taken to be mounted|never spend one|changed nothing)"


def study_text(keys, tactics=None, traits=None, **top):
    top |= {"traits": traits} if traits else {}
    return tomli_w.dumps(top | {"seed": 1, "tactics": tactics or {}, "variant": [keys]})


def results_of(keys, tactics=None, trials=TRIALS, **top):
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.filterwarnings("ignore", IDLE)
        path = Path(folder, "fight.toml")
        path.write_text(study_text(keys, tactics, **top), encoding="utf-8")
        return balance.run(path, trials=trials, workers=1)


def figures_of(keys, tactics=None, trials=TRIALS, traits=None):
    table = results_of(keys, tactics, trials, traits=traits).table
    return dict(zip(table.metric, table.value, strict=True))


def assert_agrees_with_the_slow_simulator(keys, tactics=None, traits=None, trials=250):
    slow = simulate(keys, trials, 2, tactics, traits)
    wrong = disagreements(figures_of(keys, tactics, traits=traits), TRIALS, slow)
    assert not wrong, wrong


def assert_both_see_the_change(keys, changed):
    """Both fights agree with the slow simulator, over enough of its trials to tell one from the other."""
    figures = figures_of(keys)
    for trials in (100, 300, 1000):
        if seen := disagreements(figures, TRIALS, slow := simulate(changed, trials, 2)):
            break
    assert seen, "the comparison is too weak to see this change"
    assert disagreements(figures, TRIALS, simulate(keys, trials, 2)) == []
    assert disagreements(figures_of(changed), TRIALS, slow) == []
