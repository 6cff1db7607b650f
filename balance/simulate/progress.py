"""Telling whoever waits how far a run has got."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[float], object]  # is given the share that is done, from 0 to 1


def ignore_progress(share: float) -> None:
    pass


@contextmanager
def show_progress_bar(doing: str = "Rolling") -> Iterator[Progress]:
    """A bar on standard error, where that is a terminal or a notebook."""
    if not ("ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())):
        yield ignore_progress
        return
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    shown = console.is_terminal or console.is_jupyter
    with rich.progress.Progress(console=console, transient=True, disable=not shown) as bar:
        task = bar.add_task(doing, total=1)
        yield lambda share: bar.update(task, completed=share)
