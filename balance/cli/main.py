"""Runs a command, and turns however it ends into a message and an exit status."""

import io
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress

from balance.cli import commands as commands  # importing them is what declares them
from balance.cli.grammar import COMMANDS, build_parser, parse
from balance.errors import InputError

# 0 and 1 come only from a command that ran to its end, so that a script can trust a check's verdict.
BAD_INPUT, FAILED, INTERRUPTED, TERMINATED = 2, 3, 130, 143


class _Terminated(BaseException):
    pass


@contextmanager
def _stop_on_sigterm() -> Iterator[None]:
    """Unwind as for Ctrl-C, which stops the workers and removes half-written files."""

    def stop(*_: object) -> None:
        raise _Terminated

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _run(words: Sequence[str]) -> int:
    args = parse(words)
    if sys.stdout is None:
        raise BrokenPipeError
    if not args.command:
        build_parser().print_help()
        return 0
    try:
        return COMMANDS[args.command].action(args) or 0
    except SystemExit as error:  # from a user's rule, whose status would pass for a verdict
        raise RuntimeError("a rule ended the program") from error


def _explain_failure(error: Exception) -> str:
    match error:
        case BrokenPipeError():
            return "the output was closed before all of it was written"
        case BrokenExecutor():
            return "a worker process was killed, perhaps for want of memory; try again with fewer --workers"
        case MemoryError():
            return "there is not enough memory; try a smaller study, or fewer --workers"
        case OSError():
            reason = error.strerror or str(error)
            return f"{error.filename}: {reason}" if error.filename else reason
    if sys.flags.dev_mode:
        return "".join(traceback.format_exception(error))
    return f"unexpected {type(error).__name__}: {error}\nSet PYTHONDEVMODE=1 and run it again to see where."


def _finish(status: int, message: str) -> int:
    with suppress(OSError):
        print(message, file=sys.stderr)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and then change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return status


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with warnings.catch_warnings(), _stop_on_sigterm():
            warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
            try:
                return _run(sys.argv[1:] if argv is None else argv)
            finally:
                if sys.stdout:
                    sys.stdout.flush()
    except InputError as error:
        return _finish(BAD_INPUT, f"error: {error}")
    except KeyboardInterrupt:
        return _finish(INTERRUPTED, "Stopped.")
    except _Terminated:
        return _finish(TERMINATED, "Stopped.")
    except Exception as error:
        return _finish(FAILED, f"error: {_explain_failure(error)}")
