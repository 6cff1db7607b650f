"""How long some cells will take, known before they are rolled."""

import math
import time
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from balance.engine.encounter import Encounter
from balance.errors import InputError
from balance.search.search import order_searches
from balance.simulate.job import plan_jobs
from balance.study.study import Effort

# Seconds of one core for an attack on a target: in each trial, and once more for each block of trials, however short.
EACH_TRIAL, EACH_BLOCK = 40e-9, 250e-6
BLOCK = 32_768  # the shortest, which large fights have
SEARCH_FIGHTS = 40  # what one search costs, in iterations' worth of plain fights
LONG = 60  # seconds that are worth a word
LONGEST_TRIAL, LONGEST_RUN = 600, 24 * 3600
PILOTS, PILOT_SECONDS, LONGEST_PILOT, FEWEST_TRIALS = 5, 1, 20, 2048


def _estimate_nominal_seconds(encounter: Encounter, trials: int) -> float:
    """Return the seconds that these trials would take if every fight lasted all its rounds."""
    return encounter.work * (trials * EACH_TRIAL + math.ceil(trials / BLOCK) * EACH_BLOCK)


@lru_cache(maxsize=64)
def _measure_pace(encounter: Encounter, effort: Effort) -> float:
    """Time a few trials, and return that over their nominal time. Most fights end long before the last round."""
    enough = max(FEWEST_TRIALS, int(PILOT_SECONDS / (encounter.work * EACH_TRIAL)))
    few = replace(effort, trials=min(effort.trials, enough), precision=None)
    if (expected := _estimate_nominal_seconds(encounter, few.trials)) > LONGEST_PILOT:
        return 1
    start = time.process_time()
    for job in plan_jobs([(encounter, few)]):
        job.run()
    # A very slow pace is not believed: it comes of first use, when the dice tables are built.
    return min(3, (time.process_time() - start) / expected)


def estimate_core_seconds(cells: Sequence[tuple[Encounter, Effort]]) -> float:
    """Estimate the seconds on one core. A long run is timed on a few cells, picked in proportion to their work."""
    for encounter, _ in cells:
        if (each := _estimate_nominal_seconds(encounter, 1)) > LONGEST_TRIAL:
            raise InputError(
                f"one trial of {encounter.fighters} fighters over {encounter.rounds} rounds "
                f"could take {format_duration(each)}, past the limit of {format_duration(LONGEST_TRIAL)}; "
                "use fewer fighters, actions or rounds"
            )
    sums = [0, *accumulate(_estimate_nominal_seconds(encounter, effort.trials) for encounter, effort in cells)]
    if sums[-1] < LONG:
        return sums[-1]
    paces: list[float] = []
    deadline = time.monotonic() + PILOT_SECONDS
    while not paces or (len(paces) < PILOTS and time.monotonic() < deadline):
        golden = (0.5 + 0.618 * len(paces)) % 1  # evenly spread, however few are taken
        paces.append(_measure_pace(*cells[bisect(sums, golden * sums[-1]) - 1]))
    return sums[-1] * sum(paces) / len(paces)


def estimate_search_seconds(encounter: Encounter, size: int) -> float:
    """Estimate the seconds on one core to find everybody's best play, with `size` fights per iteration."""
    options = sum(len(encounter.sides[side].groups[group].options) for side, group in order_searches(encounter))
    trials = SEARCH_FIGHTS * size * encounter.fighters * min(encounter.rounds, 5) * EACH_TRIAL
    runs = SEARCH_FIGHTS * encounter.work * EACH_BLOCK
    return len(order_searches(encounter)) * (trials + runs) + 4 * options * encounter.rounds * EACH_BLOCK


def format_duration(seconds: float) -> str:
    units = {"years": 365 * 86_400, "days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
    unit = next((name for name, length in units.items() if seconds >= 2 * length), "seconds")
    return f"{float(f'{seconds / units[unit]:.2g}'):,.0f} {unit}"
