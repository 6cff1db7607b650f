"""How soon the command answers."""

import subprocess
import sys
import time
from collections.abc import Iterator

from .lines import line

TITLE = "The command"
AT_ONCE = 0.3


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def lines() -> Iterator[str]:
    bare, helping = map(
        min, zip(*[(seconds("-c", ""), seconds("-m", "balance", "--help")) for _ in range(5)], strict=True)
    )
    figure = f"{helping:.2f} s (bare Python: {bare:.2f} s)"
    yield line("balance --help, by the clock", figure, f"under {AT_ONCE:g} s", helping < AT_ONCE)
