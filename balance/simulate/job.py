"""A run of blocks for one worker."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from balance.dice.sobol import GROUPS
from balance.engine.encounter import Encounter
from balance.simulate.margin import chance_margin, ends, errors_of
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
        return (self.starts.stop - self.starts.start) * _work(self.encounter)

    def run(self) -> Tally:
        _keep_freed_memory()
        if self.effort.precision:
            return self._until_precise()
        tally = self._tally(self.starts[0])
        for start in self.starts[1:]:
            tally += self._tally(start)
        return tally

    def _until_precise(self) -> Tally:
        first = _first_look(self.effort)
        tally = tally_block(self.encounter, self.effort.seed, 0, min(first, self.starts.step))
        while not precise_enough(tally, self.effort):
            size = min(self.starts.step, max(first, next_look(tally.trials)) - tally.trials)
            tally += tally_block(self.encounter, self.effort.seed, tally.trials, size)
        return tally

    def _tally(self, start: int) -> Tally:
        return tally_block(self.encounter, self.effort.seed, start, min(self.starts.step, self.starts.stop - start))


@cache
def _keep_freed_memory() -> None:
    """Once glibc has seen a large array freed, it keeps freed memory. Faulting it in anew doubles the time."""
    np.empty(32_000_000, np.uint8)


def _work(encounter: Encounter) -> int:
    """Of one trial. Those who are only fired at cost something too."""
    return max(encounter.work, encounter.fighters * encounter.rounds)


def _block(encounter: Encounter) -> int:
    """Long enough to hide Python's overhead, and short enough for the cache. It has no effect on results."""
    rows = ROWS // encounter.fighters
    # A large side outgrows the cache however short its block, so there only memory holds the length down.
    return 256 * min(max(rows, min(2 * rows, 256), 128), 1024)


def next_look(trials: int) -> int:
    """Luck is most even over 2 or 3 times a power of two trials. Looking seldom also keeps the intervals honest."""
    step = max(PRECISION_STEP, 1 << trials.bit_length() >> 2)
    return trials + step - trials % step


def _first_look(effort: Effort) -> int:
    """About what the simplest attack needs, so that earlier looks would only take time."""
    return next_look(int(2 * (effort.precision or 1) ** -1.4))


def precise_enough(tally: Tally, effort: Effort) -> bool:
    """Whether a cell run with `precision` stops here: no chance in its results or curves has a wider half-width."""
    trials = tally.trials
    if not effort.precision or trials < _first_look(effort) or trials != next_look(trials - 1):
        return False
    for name, after in tally.rows:
        if name in tally.chances:
            sums = tally.summed(name, after)[0] / tally.chances[name]
            total = min(sum(sums.tolist()), trials)
            low, high = ends(total / trials, chance_margin(errors_of(sums, total, trials), trials, total / trials), 1)
            if high - low > 2 * effort.precision:
                return False
    return True


def jobs_for(encounter: Encounter, effort: Effort) -> list[Job]:
    block = _block(encounter)
    if effort.precision:  # where to stop depends on all the trials so far, so the cell is one job
        return [Job(encounter, effort, range(0, effort.trials, block))]
    block = GROUPS * math.ceil(effort.trials / math.ceil(effort.trials / block) / GROUPS)  # no short one at the end
    each = block * max(1, JOB_WORK // (block * _work(encounter)))
    return [
        Job(encounter, effort, range(start, min(start + each, effort.trials), block))
        for start in range(0, effort.trials, each)
    ]
