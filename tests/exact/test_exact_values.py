"""Cases whose exact values were found by enumerating every outcome. `expect` is null for an unavailable attack."""

import json
from pathlib import Path

import pytest

from tests.helpers import figures, is_near

FILES = sorted(Path(__file__).parent.glob("*.jsonl"))
CASES = [json.loads(line) for path in FILES for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    rows = figures(case["rule"], 400_000, **case["keys"], **case.get("define", {}))
    if case["expect"] is None:
        assert rows.value.isna().all()
        assert rows.note.str.startswith("unavailable").all()
    else:
        assert [name for name, exact in case["expect"].items() if not is_near(rows.loc[name], exact)] == []
