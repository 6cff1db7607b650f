"""What ten times the work costs in time and in memory."""

import json
import subprocess
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from .lines import line

# Two timings of the same work differ by this much on a busy machine.
NOISE = 1.25
MOST_MEGABYTES = 500


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    rounds: float


def cost(keys: dict[str, Any]) -> Cost:
    command = [sys.executable, "-m", "benchmarks.alone", json.dumps(keys)]
    return Cost(**json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout))


def tenfold(what: str, usual: Cost, large: Cost, *, linear: bool = True) -> Iterator[str]:
    time, memory = large.seconds / usual.seconds, large.megabytes / usual.megabytes
    yield line(
        f"ten times the {what}: time",
        f"{time:.2f}x ({usual.seconds:.2f} s to {large.seconds:.2f} s)",
        f"10x (up to {10 * NOISE:g}x)" if linear else "",
        time <= 10 * NOISE,
    )
    flat = what == "trials"  # More fighters and rounds have more to remember; more trials do not.
    yield line(
        f"ten times the {what}: peak memory",
        f"{memory:.2f}x ({usual.megabytes:.0f} MB to {large.megabytes:.0f} MB)",
        f"{'flat, ' if flat else ''}under {MOST_MEGABYTES} MB",
        large.megabytes < MOST_MEGABYTES and (memory <= 1.05 or not flat),
    )


def tenfold_trials(keys: dict[str, Any], trials: int) -> Iterator[str]:
    return tenfold("trials", cost(keys | {"trials": trials}), cost(keys | {"trials": 10 * trials}))
