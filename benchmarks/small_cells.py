"""What a cell costs before its first trial."""

import time
from collections.abc import Iterator

import balance

from .lines import line

TITLE = "A sweep of 600 attacks of 32 trials each, from keywords to table"
SWEEP = {"skill": [f"{dice}D" for dice in range(1, 11)], "difficulty": list(range(5, 25))}
RULES = ("single", "standard", "high-damage-dice")
CELLS = 600


def milliseconds() -> float:
    start = time.process_time()
    _ = balance.compare(*RULES, **SWEEP, trials=32, workers=1).table
    return 1000 * (time.process_time() - start) / CELLS


def lines() -> Iterator[str]:
    best = min(milliseconds() for _ in range(4))
    yield line("each cell", f"{best:.2f} ms")
