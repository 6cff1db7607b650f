"""Cases whose values were found by enumerating every outcome or, where they have a standard `error`, die by die.

`expect` is null for an unavailable attack, and `define` holds a study's own rules and tactics.
"""

import json
import math
from pathlib import Path

import pytest

from tests.engine.runs import results_of

FILES = sorted(Path(__file__).parent.glob("*.jsonl"))
CASES = [json.loads(line) for path in FILES for line in path.read_text(encoding="utf-8").splitlines()]


def is_near(row, expected, its_error):
    """Within five standard errors."""
    return abs(row.value - expected) <= 5 * math.hypot((row.high - row.low) / 3.92, its_error) + 1e-9


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    errors = case.get("error", {})
    trials = 65_536 if errors else 400_000  # about as many as a simulated value had
    rows = results_of({"rule": case["rule"]} | case["keys"], trials=trials, **case.get("define", {})).table
    rows = rows.set_index("metric")
    if case["expect"] is None:
        assert rows.value.isna().all()
        assert rows.note.str.startswith("unavailable").all()
    else:
        expected = case["expect"].items()
        assert [name for name, value in expected if not is_near(rows.loc[name], value, errors.get(name, 0))] == []
