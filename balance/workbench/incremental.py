"""Simulate trials a slice at a time, so that the page stays responsive.

Rough figures appear at once and grow more precise. The final ones are the same as the command line gives.
"""

import math
import time
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeVar

from balance.engine.encounter import Encounter
from balance.search.choices import RuleChoice
from balance.search.search import Found
from balance.simulate.job import find_next_checkpoint, is_precise_enough
from balance.simulate.progress import Progress
from balance.simulate.simulator import SearchJob, Simulator
from balance.simulate.tally import Tally, tally_block
from balance.study.study import Effort

T = TypeVar("T")
RunKey = tuple[Encounter, Effort]

FIRST_TRIALS = 2048
LARGEST_SLICE = 131_072
SLICE_SECONDS = 0.04  # how long an edit may have to wait for a slice to end


def generate_stages() -> Iterator[int]:
    """Yield the trial counts at which the figures are refreshed. The dice are spread most evenly at powers of two."""
    yield FIRST_TRIALS
    yield from (8 * FIRST_TRIALS * 4**step for step in count())


class _Pause(Exception):
    """Raised by `IncrementalSimulator.tally` to interrupt `IncrementalSimulator.call_in_slices` when its time is up."""


@dataclass
class _RunState:
    """The trials of one run so far, and what is needed to size its next slice."""

    played: Encounter  # with the results of any search for best play filled in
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
        self._pause_at = math.inf
        self.asked: dict[RunKey, None] = {}  # the runs that `tally` was asked for, as an ordered set

    def keep_only(self, runs: Container[RunKey]) -> None:
        """Forget every run but these. After a change to one variant, the others' trials are still valid."""
        self._states = {run: state for run, state in self._states.items() if run in runs}
        self.asked = {}

    def get_tally(self, encounter: Encounter, effort: Effort) -> Tally:
        """Return the tally so far. A new run gets its first slice of trials."""
        self.asked[run := (encounter, effort)] = None
        if run not in self._states:
            self._roll_slice(run, FIRST_TRIALS)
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
        self._found[SearchJob.from_effort(*run)] = tuple(
            Found(side, group, tuple(map(tuple, lines)), single, tuple(RuleChoice(*each) for each in traps))
            for side, group, lines, single, traps in found
        )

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
        """Do nothing: with one worker, nothing is gained by rolling before `tally` asks."""

    def count_trials(self, run: RunKey) -> int:
        """Return how many trials of this run have been rolled."""
        return state.tally.trials if (state := self._states.get(run)) else 0

    def is_finished(self, run: RunKey) -> bool:
        """Whether the run has all its trials, or has reached its precision."""
        return bool((state := self._states.get(run)) and state.finished)

    def roll_up_to(self, run: RunKey, trials: int) -> Iterator[None]:
        """Roll until the run has this many trials or is finished, yielding after each slice."""
        while self.count_trials(run) < trials and not self.is_finished(run):
            self._roll_slice(run, trials)
            yield

    def _roll_slice(self, run: RunKey, up_to: int) -> None:
        """Roll the run's next slice, stopping at `up_to` trials in all, and choose the size of the slice after it."""
        effort, start, before = run[1], self.count_trials(run), self._states.get(run)
        encounter = before.played if before else self.apply_best_play(*run)
        wanted = before.slice_size if before else FIRST_TRIALS
        size = min(start + wanted, up_to, find_next_checkpoint(start) if effort.precision else effort.trials) - start
        began = time.perf_counter()
        tally = tally_block(encounter, effort.seed, start, size)
        took = time.perf_counter() - began
        if before:
            tally += before.tally
        # A long fight has a high fixed cost for each slice, so its slices may grow past the usual time limit.
        quickest = min(took, before.quickest if before else took)
        if size == wanted and took < max(SLICE_SECONDS / 2, 1.5 * quickest):
            wanted = min(wanted * (4 if took < SLICE_SECONDS / 4 else 2), LARGEST_SLICE)
        finished = is_precise_enough(tally, effort) if effort.precision else tally.trials == effort.trials
        self._states[run] = _RunState(encounter, tally, finished, wanted, quickest)
