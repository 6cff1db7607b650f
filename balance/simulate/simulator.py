"""Spreads jobs over workers, and remembers every tally so that no cell is simulated twice."""

import pickle
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

import cloudpickle
import loky

from balance.combat.encounter import Encounter
from balance.errors import InputError
from balance.keys import key
from balance.kinds import Whole
from balance.simulate.job import Job, jobs_for
from balance.simulate.tally import Tally
from balance.study.study import Effort

WORKERS = key(None, "Processes to simulate in.", kind=Whole(1, 256), unset="all")
WORTH_WORKERS = 30_000_000  # less work is over before they have started
IN_FLIGHT = 256


def _run_pickled(job: bytes) -> Tally:
    unpickled: Job = pickle.loads(job)
    return unpickled.run()


def _ignore_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _pool(workers: int) -> Any:
    """Workers that leave Ctrl-C to us. They inherit that from their first instant, before any initializer runs."""
    pool = loky.get_reusable_executor(workers, timeout=120, initializer=_ignore_ctrl_c)
    if threading.current_thread() is threading.main_thread():
        before = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            pool.submit(int)  # starts them
        finally:
            signal.signal(signal.SIGINT, before)
    return pool


@contextmanager
def _progress(total: int) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, for long runs in a terminal or a notebook."""
    if total < WORTH_WORKERS:
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not (console.is_terminal or console.is_jupyter)) as bar:
        task = bar.add_task("Rolling", total=total)
        yield lambda done: bar.advance(task, done)


class Simulator:
    def __init__(self, workers: int | None = None, executor: Executor | None = None) -> None:
        self.workers: int | None = WORKERS.read("workers", workers)
        if executor is not None and not isinstance(executor, Executor):
            raise InputError("executor: expected a concurrent.futures executor; from Dask, pass client.get_executor()")
        self.executor = executor
        self._started = False
        self._tallies: dict[tuple[Encounter, Effort], Tally] = {}

    def tally(self, encounter: Encounter, effort: Effort) -> Tally:
        if (encounter, effort) not in self._tallies:
            self.simulate([(encounter, effort)])
        return self._tallies[encounter, effort]

    def simulate(self, wanted: Iterable[tuple[Encounter, Effort]]) -> None:
        jobs = [job for each in dict.fromkeys(wanted) if each not in self._tallies for job in jobs_for(*each)]
        work = sum(job.work for job in jobs)
        fresh: dict[tuple[Encounter, Effort], Tally] = {}  # kept apart, so that Ctrl-C leaves no half-run cell behind
        with _progress(work) as advance, closing(self._finished(jobs, work)) as finished:
            for job, tally in finished:
                if (job.encounter, job.effort) in fresh:
                    tally += fresh[job.encounter, job.effort]
                fresh[job.encounter, job.effort] = tally
                advance(job.work)
        self._tallies |= fresh

    def _finished(self, jobs: list[Job], work: int) -> Generator[tuple[Job, Tally], None, None]:
        workers = self.workers or (loky.cpu_count() if self._started or work >= WORTH_WORKERS else 1)
        if self.executor:
            yield from _spread_over(self.executor, jobs, abandon=lambda running: [each.cancel() for each in running])
        elif workers == 1 or len(jobs) < 2:
            yield from ((job, job.run()) for job in jobs)
        else:
            pool, self._started = _pool(workers), True
            yield from _spread_over(pool, jobs, abandon=lambda _: pool.shutdown(kill_workers=True))


def _spread_over(
    executor: Executor, jobs: list[Job], abandon: Callable[[Iterable[Future[Tally]]], object]
) -> Iterator[tuple[Job, Tally]]:
    waiting, running = iter(jobs), dict[Future[Tally], Job]()
    try:
        while True:
            # cloudpickle, so that a rule written in a notebook reaches any executor's workers.
            for job in islice(waiting, IN_FLIGHT - len(running)):
                running[executor.submit(_run_pickled, cloudpickle.dumps(job))] = job
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    except BaseException:
        abandon(running)
        raise
