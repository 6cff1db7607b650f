"""Decides where jobs run, and remembers every tally so that no cell is simulated twice."""

import math
import sys
import warnings
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import closing, nullcontext
from functools import partial
from typing import NamedTuple, TypeVar

from balance.engine.encounter import Encounter
from balance.errors import InputError
from balance.keys import key
from balance.kinds import Whole
from balance.search.search import Found, lesson_size, played, search
from balance.simulate.forecast import BLOCK, LONG, LONGEST_RUN, core_seconds, search_seconds, spoken
from balance.simulate.job import jobs_for
from balance.simulate.progress import Progress, progress_bar, unseen
from balance.simulate.tally import Tally
from balance.study.study import Effort

T = TypeVar("T")
Item = TypeVar("Item")
WORKERS = key(None, "Processes to simulate in.", kind=Whole(1, 256), unset="all")
WORTH_WORKERS = 30_000_000  # less work is over before they have started


class Search(NamedTuple):
    """Cells that are the same fight share one."""

    encounter: Encounter
    seed: int
    size: int

    @classmethod
    def of(cls, encounter: Encounter, effort: Effort) -> "Search":
        return cls(encounter, effort.seed, lesson_size(encounter, effort.trials))

    def run(self, progress: Progress = unseen) -> tuple[Found, ...]:
        return search(self.encounter, self.seed, self.size, progress)


class Simulator:
    def __init__(
        self, workers: int | None = None, executor: Executor | None = None, progress: Progress | None = None
    ) -> None:
        """`progress` takes the place of the bar. With one worker and no executor, only numpy is needed."""
        self.workers: int | None = WORKERS.read("workers", workers)
        if executor is not None and not isinstance(executor, Executor):
            raise InputError("executor: expected a concurrent.futures executor; from Dask, pass client.get_executor()")
        self.executor, self.progress = executor, progress
        self._started = False  # whether the workers or the executor have run anything
        self._tallies: dict[tuple[Encounter, Effort], Tally] = {}
        self._found: dict[Search, tuple[Found, ...]] = {}

    def searches(self, wanted: Iterable[tuple[Encounter, Effort]]) -> list[Search]:
        """The searches for best play that some cells still wait for."""
        needed = dict.fromkeys(Search.of(encounter, effort) for encounter, effort in wanted if encounter.searchers)
        return [each for each in needed if each not in self._found]

    def search(self, wanted: Iterable[tuple[Encounter, Effort]]) -> None:
        """Find best play for the cells that ask for it. Whatever needs the answer calls this itself."""
        if not (searches := self.searches(wanted)):
            return
        if self.executor or (len(searches) > 1 and self._processes(long=True) > 1):
            searches.sort(key=lambda each: -search_seconds(each.encounter, each.size))  # so that none waits at the end
            self._found.update(zip(searches, self.map(Search.run, searches), strict=True))
            return
        with nullcontext(self.progress) if self.progress else progress_bar("Finding best play") as show:
            for done, each in enumerate(searches):
                self._found[each] = each.run(lambda share: show((done + share) / len(searches)))  # noqa: B023

    def found(self, encounter: Encounter, effort: Effort) -> tuple[Found, ...]:
        self.search([(encounter, effort)])
        return self._found[Search.of(encounter, effort)] if encounter.searchers else ()

    def played(self, encounter: Encounter, effort: Effort) -> Encounter:
        """The fight as it is rolled: those who play their best follow what was found for them."""
        return played(encounter, self.found(encounter, effort)) if encounter.searchers else encounter

    def tally(self, encounter: Encounter, effort: Effort) -> Tally:
        encounter = self.played(encounter, effort)
        if (encounter, effort) not in self._tallies:
            self.simulate([(encounter, effort)])
        return self._tallies[encounter, effort]

    def seconds(self, wanted: Iterable[tuple[Encounter, Effort]]) -> float:
        """Roughly how long some cells will take. Too long a run is refused, unless on an executor of unknown size."""
        cells = list(dict.fromkeys(wanted))
        searches = self.searches(cells)
        seconds = core_seconds(cells) + sum(search_seconds(each.encounter, each.size) for each in searches)
        if seconds < LONG or self.executor:
            return seconds
        # A cell that runs to a precision stays with one worker, and no block is split.
        pieces = sum(1 if effort.precision else math.ceil(effort.trials / BLOCK) for _, effort in cells)
        seconds /= min(self._processes(long=True), pieces)
        if seconds > LONGEST_RUN:
            raise InputError(
                f"this would take roughly {spoken(seconds)}, past the limit of {spoken(LONGEST_RUN)}; "
                "use fewer trials, fighters or rounds, or shorten a list"
            )
        return seconds

    def _unrolled(self, wanted: Iterable[tuple[Encounter, Effort]]) -> list[tuple[Encounter, Effort]]:
        """Each as it is played, where that is known."""
        cells = (each if self.searches([each]) else (self.played(*each), each[1]) for each in wanted)
        return [each for each in dict.fromkeys(cells) if each not in self._tallies]

    def simulate(self, wanted: Iterable[tuple[Encounter, Effort]]) -> None:
        cells = self._unrolled(wanted)
        if (seconds := self.seconds(cells)) >= LONG and not self.progress:
            where = " of one core's time" if self.executor else ""
            most = "up to " * any(bool(effort.precision) for _, effort in cells)
            print(f"This will take {most}roughly {spoken(seconds)}{where}. Fewer trials are quicker.", file=sys.stderr)
        self.search(cells)
        cells = self._unrolled(cells)
        jobs = [job for each in cells for job in jobs_for(*each)]
        fresh: dict[tuple[Encounter, Effort], Tally] = {}  # kept apart, so that Ctrl-C leaves no half-run cell behind
        with closing(self._watched([job.run for job in jobs], [job.work for job in jobs])) as finished:
            for number, tally in finished:
                cell = jobs[number].encounter, jobs[number].effort
                if cell in fresh:
                    tally += fresh[cell]
                fresh[cell] = tally
        self._tallies |= fresh

    def map(self, function: Callable[[Item], T], items: Iterable[Item], work: float = WORTH_WORKERS) -> list[T]:
        """`function` of each item, in order, on the same workers. `work` is that of all the items together.

        The function and the items may hold users' rules. The results should be plain data.
        """
        tasks = [partial(function, item) for item in items]
        with closing(self._watched(tasks, [work / len(tasks) for _ in tasks])) as finished:
            results = dict(finished)
        return [results[number] for number in range(len(tasks))]

    def _watched(self, tasks: Sequence[Callable[[], T]], work: Sequence[float]) -> Generator[tuple[int, T], None, None]:
        """Each task's number and result, as it finishes."""
        done, total = 0.0, sum(work)
        long = total >= WORTH_WORKERS
        watcher = progress_bar() if long and not self.progress else nullcontext(self.progress or unseen)
        with watcher as show, closing(self._finished(dict(enumerate(tasks)), long)) as finished:
            for number, result in finished:
                done += work[number]
                show(min(1, done / total) if total else 1)
                yield number, result

    def _processes(self, long: bool) -> int:
        if self.workers or not (long or self._started):
            return self.workers or 1
        from balance.simulate.workers import cores

        return cores()

    def _finished(self, left: dict[int, Callable[[], T]], long: bool) -> Generator[tuple[int, T], None, None]:
        while left and (self.executor or (len(left) > 1 and self._processes(long) > 1)):
            from balance.simulate import workers

            if self.executor:
                spread = workers.on_executor(self.executor, dict(left))
            else:
                spread = workers.on_processes(self._processes(long), dict(left))
            try:
                with closing(spread):
                    for number, result in spread:
                        self._started = True
                        del left[number]
                        yield number, result
            except workers.Unpackable as error:
                warnings.warn(f"a rule can't be sent to workers ({error}), so it is rolled on one core", stacklevel=1)
                self.executor, self.workers = None, 1
            except workers.Shut as error:
                if not self.executor:
                    raise
                if not self._started:
                    raise InputError(f"executor: it takes no work ({error}); pass one that is still open") from None
                self.executor, self._started = None, False  # results outlive the `with` block that they were made in
        yield from ((number, task()) for number, task in left.items())
