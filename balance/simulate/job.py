"""A run of blocks for one worker."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from balance.combat.encounter import Encounter
from balance.combat.metrics import metric
from balance.simulate.tally import GROUPS, Tally, tally_block
from balance.simulate.wilson import wilson
from balance.study.study import Effort

# Work is counted in rough attacks; a job takes a few tenths of a second.
JOB_WORK = 8_000_000
PRECISION_STEP = 64 * GROUPS
ROWS = 6144  # of GROUPS trials each, shared among the fighters


@dataclass(frozen=True)
class Job:
    encounter: Encounter
    effort: Effort
    starts: range  # the first trial of each block

    @property
    def work(self) -> int:
        return (self.starts.stop - self.starts.start) * self.encounter.fighters * self.encounter.rounds

    def run(self) -> Tally:
        _keep_freed_memory()
        tally = self._tally(self.starts[0])
        for start in self.starts[1:]:
            if self.effort.precision and _widest(tally) <= self.effort.precision:
                break
            tally += self._tally(start)
        return tally

    def _tally(self, start: int) -> Tally:
        return tally_block(self.encounter, self.effort.seed, start, min(self.starts.step, self.starts.stop - start))


@cache
def _keep_freed_memory() -> None:
    """Once glibc has seen a large array freed, it keeps freed memory. Faulting it in anew doubles the time."""
    np.empty(32_000_000, np.uint8)


def _block(encounter: Encounter) -> int:
    """Long enough to hide Python's overhead, and short enough for the cache. It has no effect on results."""
    return GROUPS * min(max(ROWS // encounter.fighters, 64), 1024 if encounter.rounds == 1 else 256)


def _widest(tally: Tally) -> float:
    """The widest half-width of any chance, in the results or the curves."""
    counts = [sums.sum() for name, sums in tally.sums.items() if metric(name).probability]
    counts += [count for name, sums in tally.curves.items() if metric(name).probability for count in sums.sum(axis=1)]
    return max(high - low for low, high in (wilson(int(count), tally.trials) for count in counts)) / 2


def jobs_for(encounter: Encounter, effort: Effort) -> list[Job]:
    if effort.precision:  # where to stop depends on all the trials so far, so the cell is one job
        return [Job(encounter, effort, range(0, effort.trials, PRECISION_STEP))]
    block = _block(encounter)
    each = block * max(1, JOB_WORK // (block * encounter.fighters * encounter.rounds))
    return [
        Job(encounter, effort, range(start, min(start + each, effort.trials), block))
        for start in range(0, effort.trials, each)
    ]
