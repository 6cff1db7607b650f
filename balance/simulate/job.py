"""A run of blocks for one worker."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from balance.dice.sobol import GROUPS
from balance.engine.encounter import Encounter
from balance.simulate.margin import compute_chance_margin, compute_group_errors, compute_interval
from balance.simulate.tally import Tally, tally_block
from balance.study.study import Effort

# Work is counted in rough attacks; a job takes a few tenths of a second.
JOB_WORK = 8_000_000
PRECISION_STEP = 64 * GROUPS
ROWS = 12_288  # of 256 trials each, shared among the fighters


@dataclass(frozen=True)
class Job:
    encounter: Encounter
    effort: Effort
    starts: range  # the first trial of each block; with `precision`, about as many as it could take

    @property
    def work(self) -> int:
        return (self.starts.stop - self.starts.start) * _estimate_trial_work(self.encounter)

    def run(self) -> Tally:
        _keep_freed_memory()
        if self.effort.precision:
            return self._run_until_precise()
        tally = self._tally_from(self.starts[0])
        for start in self.starts[1:]:
            tally += self._tally_from(start)
        return tally

    def _run_until_precise(self) -> Tally:
        first = _find_first_checkpoint(self.effort)
        tally = tally_block(self.encounter, self.effort.seed, 0, min(first, self.starts.step))
        while not is_precise_enough(tally, self.effort):
            size = min(self.starts.step, max(first, find_next_checkpoint(tally.trials)) - tally.trials)
            tally += tally_block(self.encounter, self.effort.seed, tally.trials, size)
        return tally

    def _tally_from(self, start: int) -> Tally:
        return tally_block(self.encounter, self.effort.seed, start, min(self.starts.step, self.starts.stop - start))


@cache
def _keep_freed_memory() -> None:
    """Once glibc has seen a large array freed, it keeps freed memory. Faulting it in anew doubles the time."""
    np.empty(32_000_000, np.uint8)


def _estimate_trial_work(encounter: Encounter) -> int:
    """Return the work of one trial. Those who are only fired at cost something too."""
    return max(encounter.work, encounter.fighters * encounter.rounds)


def _choose_block_size(encounter: Encounter) -> int:
    """Return trials per block: enough to hide Python's overhead, and few enough for the cache. Results don't change."""
    rows = ROWS // encounter.fighters
    # A large side outgrows the cache however short its block, so there only memory holds the length down.
    return 256 * min(max(rows, min(2 * rows, 256), 128), 1024)


def find_next_checkpoint(trials: int) -> int:
    """Return the next trial count at which to test the precision.

    The dice are most even over 2 or 3 times a power of two trials. Testing seldom also keeps the intervals honest.
    """
    step = max(PRECISION_STEP, 1 << trials.bit_length() >> 2)
    return trials + step - trials % step


def _find_first_checkpoint(effort: Effort) -> int:
    """Return about the trials that the simplest attack needs. Testing the precision earlier would only take time."""
    return find_next_checkpoint(int(2 * (effort.precision or 1) ** -1.4))


def is_precise_enough(tally: Tally, effort: Effort) -> bool:
    """Whether a cell run with `precision` stops here: no chance in its results or curves has a wider half-width."""
    trials = tally.trials
    if not effort.precision or trials < _find_first_checkpoint(effort) or trials != find_next_checkpoint(trials - 1):
        return False
    for name, after in tally.rows:
        if name in tally.chances:
            sums = tally.get_sums(name, after)[0] / tally.chances[name]
            total = min(sum(sums.tolist()), trials)
            low, high = compute_interval(
                total / trials,
                compute_chance_margin(compute_group_errors(sums, total, trials), trials, total / trials),
                1,
            )
            if high - low > 2 * effort.precision:
                return False
    return True


def split_into_jobs(encounter: Encounter, effort: Effort) -> list[Job]:
    block = _choose_block_size(encounter)
    if effort.precision:  # where to stop depends on all the trials so far, so the cell is one job
        return [Job(encounter, effort, range(0, effort.trials, block))]
    block = GROUPS * math.ceil(effort.trials / math.ceil(effort.trials / block) / GROUPS)  # no short one at the end
    each = block * max(1, JOB_WORK // (block * _estimate_trial_work(encounter)))
    return [
        Job(encounter, effort, range(start, min(start + each, effort.trials), block))
        for start in range(0, effort.trials, each)
    ]
