"""Simulate trials a slice at a time, so that the page stays responsive.

Rough figures appear at once and grow more precise. The final ones are the same as the command line gives.
"""

import math
import time
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, TypeVar

from balance.engine.encounter import Encounter
from balance.search.search import Found
from balance.simulate.blocks import MOST_TRIALS_TO_SHARE, group_into_blocks
from balance.simulate.job import find_next_checkpoint, is_precise_enough
from balance.simulate.progress import Progress
from balance.simulate.simulator import SearchJob, Simulator
from balance.simulate.tally import Tally, finish, tally_by_rounds
from balance.study.study import Effort

T = TypeVar("T")
RunKey = tuple[Encounter, Effort]

FIRST_TRIALS = 2048
FEWEST_TRIALS, QUICK_WORK = 256, 200  # first figures rest on fewer trials where a block has more attacks than this
MOST_AT_ONCE = 32  # runs in a slice
LARGEST_SLICE = 131_072
SLICE_SECONDS = 0.04  # how long an edit may have to wait for a slice to end


def generate_stages() -> Iterator[int]:
    """Yield the trial counts at which the figures are refreshed. The dice are spread most evenly at powers of two."""
    yield FIRST_TRIALS
    yield from (8 * FIRST_TRIALS * 4**step for step in count())


class _Pause(Exception):
    """Raised by `IncrementalSimulator.get_tally` to interrupt `call_in_slices` when its time is up."""


@dataclass
class _RunState:
    """The trials of one run so far, and what is needed to size its next slice."""

    tally: Tally
    finished: bool
    slice_size: int  # how many trials to roll next
    quickest: float  # the seconds that the quickest slice so far took


class IncrementalSimulator(Simulator):
    """A simulator that answers at once with the trials that it has, and rolls more only when asked to."""

    def __init__(self, progress: Progress) -> None:
        """`progress` is called during a search for best play, which can't be cut into slices."""
        super().__init__(workers=1, progress=progress)
        self._states: dict[RunKey, _RunState] = {}
        self._unstarted: dict[RunKey, None] = {}  # those that will soon be asked for
        self._pause_at = math.inf
        self.asked: dict[RunKey, None] = {}  # the runs that `get_tally` was asked for, as an ordered set

    def expect(self, runs: Collection[RunKey]) -> None:
        """Forget every run but these. After a change to one variant, the others' trials are still valid."""
        self._states = {run: state for run, state in self._states.items() if run in runs}
        self._unstarted = {run: None for run in runs if run not in self._states and not run[0].searchers}
        self.asked = {}

    def get_tally(self, encounter: Encounter, effort: Effort) -> Tally:
        """Return the tally so far. A new run gets its first slice of trials, and so do those that share its block."""
        self.asked[run := (encounter, effort)] = None
        if run not in self._states:
            near = dict.fromkeys([run, *islice(self._unstarted, MOST_AT_ONCE)])
            block = next(each for each in self._group(near, FIRST_TRIALS) if run in each)
            finish(
                self._roll_slice(block, FIRST_TRIALS if len(block) * encounter.work <= QUICK_WORK else FEWEST_TRIALS)
            )
            if time.perf_counter() > self._pause_at:
                raise _Pause
        return self._states[run].tally

    def search(self, wanted: Iterable[RunKey]) -> None:
        """Make the searches for best play that these runs still need."""
        if self.progress and self.list_pending_searches(wanted := list(wanted)):
            self.progress(0)  # a search reports no progress until its first iteration ends
            super().search(wanted)

    def recall(self, run: RunKey, found: Iterable[Any]) -> None:
        """Restore a search's result, which `find_best_play` once gave and the page has stored as plain lists."""
        self._found[SearchJob.from_effort(*run)] = tuple(map(Found.from_data, found))

    def call_in_slices(self, make: Callable[[], T]) -> Iterator[T | None]:
        """Call `make`, which asks for tallies, and yield its result.

        Whenever rolling new runs has taken too long, `make` is interrupted, None is yielded, and `make` is called
        again. The trials already rolled are kept, so each attempt gets further.
        """
        result = None
        while result is None:
            self._pause_at = time.perf_counter() + 2 * SLICE_SECONDS
            with suppress(_Pause):
                result = make()
            self._pause_at = math.inf
            yield result

    def simulate(self, wanted: Iterable[RunKey]) -> None:
        """Only note the runs, so that they can share a block when `get_tally` asks for one of them."""
        self._unstarted = {
            run: None for run in wanted if run not in self._states and not run[0].searchers
        } | self._unstarted

    def count_trials(self, run: RunKey) -> int:
        """Return how many trials of this run have been rolled."""
        return state.tally.trials if (state := self._states.get(run)) else 0

    def is_finished(self, run: RunKey) -> bool:
        """Whether the run has all its trials, or has reached its precision."""
        return bool((state := self._states.get(run)) and state.finished)

    def roll_up_to(self, runs: Iterable[RunKey], trials: int) -> Iterator[None]:
        """Roll until each run has this many trials or is finished, yielding after each slice."""

        def keep_behind(some: Iterable[RunKey]) -> list[RunKey]:
            return [run for run in some if self.count_trials(run) < trials and not self.is_finished(run)]

        behind = keep_behind(runs)
        for start in range(0, len(behind), MOST_AT_ONCE):
            for block in self._group(behind[start : start + MOST_AT_ONCE], trials):
                while block := keep_behind(block):
                    yield from self._roll_slice(block, trials)
                    yield

    def _group(self, runs: Iterable[RunKey], up_to: int) -> Iterator[list[RunKey]]:
        """Yield the runs that are rolled together. One with best play goes alone, and waits for no other search."""
        level: dict[tuple[Effort, int], list[Encounter]] = {}
        for run in runs:
            if run[0].searchers or up_to > MOST_TRIALS_TO_SHARE:
                yield [run]
            else:
                level.setdefault((run[1], self.count_trials(run)), []).append(run[0])
        for (effort, _), encounters in level.items():
            yield from ([(each, effort) for each in block] for block in group_into_blocks(encounters, FIRST_TRIALS))

    def _roll_slice(self, runs: Sequence[RunKey], up_to: int) -> Generator[None, None, None]:
        """Roll the next slice of runs that are level, stopping at `up_to` trials, and size the slice after it.

        It yields after each round, so that an edit need not wait for a whole fight.
        """
        effort, start, before = runs[0][1], self.count_trials(runs[0]), self._states.get(runs[0])
        played = {self.apply_best_play(*run): run for run in runs}
        wanted = before.slice_size if before else FIRST_TRIALS
        size = min(start + wanted, up_to, find_next_checkpoint(start) if effort.precision else effort.trials) - start
        began, tallies = time.perf_counter(), dict[Encounter, Tally]()
        for block in group_into_blocks(played, size):
            tallies.update(zip(block, (yield from tally_by_rounds(block, effort.seed, start, size)), strict=True))
        took = time.perf_counter() - began
        # A long fight has a high fixed cost for each slice, so its slices may grow past the usual time limit.
        quickest = min(took, before.quickest if before else took)
        if size == wanted and took < max(SLICE_SECONDS / 2, 1.5 * quickest):
            wanted = min(wanted * (4 if took < SLICE_SECONDS / 4 else 2), LARGEST_SLICE)
        for encounter, tally in tallies.items():
            if earlier := self._states.get(run := played[encounter]):
                tally.add(earlier.tally)
            finished = is_precise_enough(tally, effort) if effort.precision else tally.trials == effort.trials
            self._states[run] = _RunState(tally, finished, wanted, quickest)
            self._unstarted.pop(run, None)
