"""Trials rolled a slice at a time, so that figures come at once, tighten, and end as the command's own."""

import math
import time
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeVar

from balance.engine.encounter import Encounter
from balance.search.choices import Choice
from balance.search.search import Found
from balance.simulate.job import next_look, precise_enough
from balance.simulate.progress import Progress
from balance.simulate.simulator import Search, Simulator
from balance.simulate.tally import Tally, tally_block
from balance.study.study import Effort

T = TypeVar("T")
Run = tuple[Encounter, Effort]

FIRST_TRIALS = 2048
LARGEST_SLICE = 131_072
SLICE_SECONDS = 0.04  # how long a change may have to wait


def stages() -> Iterator[int]:
    """The counts of trials at which the figures are shown anew. Luck is most even at powers of two."""
    yield FIRST_TRIALS
    yield from (8 * FIRST_TRIALS * 4**step for step in count())


class _Pause(Exception):
    pass


@dataclass
class _Rolled:
    played: Encounter
    tally: Tally
    finished: bool
    slice: int  # how many trials to roll next
    quickest: float  # seconds, of any slice so far


class Roller(Simulator):
    """Answers at once with the trials that it has, and rolls more when told to."""

    def __init__(self, progress: Progress) -> None:
        """`progress` is told how far a search for best play has come. Those can't be cut into slices."""
        super().__init__(workers=1, progress=progress)
        self._rolled: dict[Run, _Rolled] = {}
        self._pause_at = math.inf
        self.asked: dict[Run, None] = {}  # those that figures were made from, in order

    def keep_only(self, runs: Container[Run]) -> None:
        """A change to one variant leaves the others' trials good."""
        self._rolled = {run: rolled for run, rolled in self._rolled.items() if run in runs}
        self.asked = {}

    def tally(self, encounter: Encounter, effort: Effort) -> Tally:
        self.asked[run := (encounter, effort)] = None
        if run not in self._rolled:
            self._roll(run, FIRST_TRIALS)
            if time.perf_counter() > self._pause_at:
                raise _Pause
        return self._rolled[run].tally

    def search(self, wanted: Iterable[Run]) -> None:
        if self.progress and self.searches(wanted := list(wanted)):
            self.progress(0)  # a search says nothing until its first lesson is over
            super().search(wanted)

    def recall(self, run: Run, found: Iterable[Any]) -> None:
        """What `found` gave for a run, back from the page as plain lists."""
        self._found[Search.of(*run)] = tuple(
            Found(side, group, tuple(map(tuple, lines)), single, tuple(Choice(*each) for each in traps))
            for side, group, lines, single, traps in found
        )

    def gradually(self, make: Callable[[], T]) -> Iterator[T | None]:
        """Make something from figures, yielding None whenever their first trials have taken a while, and then it."""
        made = None
        while made is None:
            self._pause_at = time.perf_counter() + 2 * SLICE_SECONDS
            with suppress(_Pause):
                made = make()
            self._pause_at = math.inf
            yield made

    def simulate(self, wanted: Iterable[Run]) -> None:
        """Nothing is gained by rolling ahead of `tally`."""

    def trials(self, run: Run) -> int:
        return rolled.tally.trials if (rolled := self._rolled.get(run)) else 0

    def finished(self, run: Run) -> bool:
        return bool((rolled := self._rolled.get(run)) and rolled.finished)

    def rolling(self, run: Run, trials: int) -> Iterator[None]:
        """Roll until there are so many trials, or all that are wanted, yielding after each slice."""
        while self.trials(run) < trials and not self.finished(run):
            self._roll(run, trials)
            yield

    def _roll(self, run: Run, up_to: int) -> None:
        effort, start, before = run[1], self.trials(run), self._rolled.get(run)
        encounter = before.played if before else self.played(*run)
        wanted = before.slice if before else FIRST_TRIALS
        size = min(start + wanted, up_to, next_look(start) if effort.precision else effort.trials) - start
        began = time.perf_counter()
        tally = tally_block(encounter, effort.seed, start, size)
        took = time.perf_counter() - began
        if before:
            tally += before.tally
        # A long fight costs much however few its trials are, so its slices must be longer to get anywhere.
        quickest = min(took, before.quickest if before else took)
        if size == wanted and took < max(SLICE_SECONDS / 2, 1.5 * quickest):
            wanted = min(wanted * (4 if took < SLICE_SECONDS / 4 else 2), LARGEST_SLICE)
        finished = precise_enough(tally, effort) if effort.precision else tally.trials == effort.trials
        self._rolled[run] = _Rolled(encounter, tally, finished, wanted, quickest)
