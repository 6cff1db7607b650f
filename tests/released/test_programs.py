"""Programs written against each release still run, and give that release's figures within their intervals."""

import json
import math
import re
import subprocess
import sys
from pathlib import Path

import pytest

LATER_METRICS = {"p_any_fallen", "p_death", "p_melee", "p_dying", "thrown"}


@pytest.mark.parametrize("program", sorted(Path(__file__).parent.glob("program_*.py")), ids=lambda path: path.stem)
def test_a_released_program(program, tmp_path):
    done = subprocess.run([sys.executable, program, tmp_path], capture_output=True, text=True)
    # The first program types a Savage Worlds gun and doesn't say whether it is mounted, which now gets a warning.
    messages = re.sub(r".*UserWarning: The gun is taken to be mounted.*\n.*\n", "", done.stderr)
    assert (done.returncode, messages) == (0, "")
    then, now = json.loads(program.with_suffix(".json").read_text()), json.loads(done.stdout)
    assert then.keys() <= now.keys()
    assert {re.split(r"[ .]", name)[-1] for name in now.keys() - then.keys()} <= LATER_METRICS

    def apart(old, new):
        return abs(old[0] - new[0]) > math.hypot(old[2] - old[1], new[2] - new[1]) + 1e-4

    assert {name: (then[name], now[name]) for name in then if apart(then[name], now[name])} == {}
