"""A run of blocks for one worker."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from balance.combat.metrics import metric
from balance.combat.setup import Setup
from balance.simulate.tally import BLOCK, Tally, tally_block
from balance.simulate.wilson import wilson
from balance.study.study import Effort

# Work is counted in rough attacks; a job takes a few tenths of a second.
JOB_WORK = 8_000_000


@dataclass(frozen=True)
class Job:
    setup: Setup
    effort: Effort
    blocks: range

    @property
    def work(self) -> int:
        return min(len(self.blocks) * BLOCK, self.effort.trials) * _work_of_trial(self.setup)

    def run(self) -> Tally:
        # Once glibc has seen a large array freed, it keeps freed memory. Faulting it in for each block doubles the time.
        np.empty(30_000_000, np.uint8)

        tally = self._tally(self.blocks[0])
        for block in self.blocks[1:]:
            if self.effort.precision and _widest(tally) <= self.effort.precision:
                break
            tally += self._tally(block)
        return tally

    def _tally(self, block: int) -> Tally:
        return tally_block(self.setup, self.effort.seed, block, min(BLOCK, self.effort.trials - block * BLOCK))


def _work_of_trial(setup: Setup) -> int:
    fighters = setup.ours.scenario.targets + (setup.theirs.scenario.targets if setup.theirs else 0)
    return fighters * setup.rounds


def _widest(tally: Tally) -> float:
    """The widest half-width of any chance, in the results or the curves."""
    counts = [sums.sum() for name, sums in tally.sums.items() if metric(name).probability]
    counts += [count for name, sums in tally.curves.items() if metric(name).probability for count in sums.sum(axis=1)]
    return max(high - low for low, high in (wilson(int(count), tally.trials) for count in counts)) / 2


def jobs_for(setup: Setup, effort: Effort) -> Iterator[Job]:
    blocks = range(math.ceil(effort.trials / BLOCK))
    # Where to stop depends on all the blocks so far, so a cell with a precision is one job.
    each = len(blocks) if effort.precision else max(1, JOB_WORK // (BLOCK * _work_of_trial(setup)))
    return (Job(setup, effort, blocks[start : start + each]) for start in blocks[::each])
