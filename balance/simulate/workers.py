"""Runs tasks in worker processes or on the user's executor. Imported only when one of them is used."""

import os
import pickle
import signal
import threading
import time
import uuid
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from itertools import islice
from typing import Any, TypeVar

from balance.simulate.pickling import packed

T = TypeVar("T")
Tasks = Mapping[int, Callable[[], T]]
IN_FLIGHT = 256

# Tasks under way, by ticket. A thread runs the task itself: unpacking a rule here would put a frozen copy of its
# methods and globals in place of the user's own.
_held: dict[str, Callable[[], Any]] = {}


class Unpackable(Exception):
    """A task holds something that can't leave this process, such as an open file."""


class Shut(BrokenExecutor):
    """The executor takes no more tasks."""


def _run(ticket: str, parcel: bytes) -> Any:
    return (_held.get(ticket) or pickle.loads(parcel))()


def _submit(executor: Executor, ticket: str, task: Callable[[], T]) -> Future[T]:
    try:
        parcel = packed(task)
    except Exception as error:  # any object may refuse, in its own way
        raise Unpackable(error) from error
    try:
        return executor.submit(_run, ticket, parcel)
    except Exception as error:  # and so may any executor
        raise Shut(error) from error


def on_executor(executor: Executor, tasks: Tasks[T]) -> Generator[tuple[int, T], None, None]:
    """Each task's number and result, as it finishes."""
    return _spread(executor, tasks, abandon=lambda running: [each.cancel() for each in running])


def on_processes(count: int, tasks: Tasks[T]) -> Generator[tuple[int, T], None, None]:
    pool = _pool(count)
    return _spread(pool, tasks, abandon=lambda _: pool.shutdown(kill_workers=True))


def _spread(
    executor: Executor, tasks: Tasks[T], abandon: Callable[[Iterable[Future[T]]], object]
) -> Generator[tuple[int, T], None, None]:
    waiting, running, batch = iter(tasks.items()), dict[Future[T], int](), uuid.uuid4()
    try:
        while True:
            for number, task in islice(waiting, IN_FLIGHT - len(running)):
                _held[ticket := f"{batch}-{number}"] = task
                running[_submit(executor, ticket, task)] = number
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    except BaseException:
        abandon(running)
        raise
    finally:
        for number in tasks:
            _held.pop(f"{batch}-{number}", None)


def cores() -> int:
    """Those that we may use, which in a container are fewer than the machine has."""
    import loky

    return int(loky.cpu_count())


def _pool(count: int) -> Any:
    """Workers that leave Ctrl-C to us. They inherit that from their first instant, before any initializer runs."""
    import loky

    pool = loky.get_reusable_executor(count, timeout=120, initializer=_serve, initargs=(os.getpid(),))
    if threading.current_thread() is threading.main_thread():
        before = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            pool.submit(int)  # starts them
        finally:
            signal.signal(signal.SIGINT, before)
    return pool


def _serve(parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # a parent that is killed can't stop its workers, so they watch for it
        threading.Thread(target=end_with_parent, daemon=True).start()
