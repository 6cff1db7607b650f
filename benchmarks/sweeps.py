"""A sweep of a party's fight, against one cell with as many trials in all."""

import time
from collections.abc import Iterator
from typing import Any

import balance

from .fight import PARTY, TROOPERS
from .lines import at_most

TITLE = "Sweeps of a party of four against troopers, from keywords to table"
TRIALS, REPEATS = 2048, 5
SKILL_AND_DAMAGE = {
    "skill": [f"{dice}D+{pips}" for dice in range(3, 7) for pips in (0, 2)],
    "damage": ["3D", "4D", "5D", "6D"],
}


def seconds(trials: int, **troopers: Any) -> float:
    start, enemy = time.process_time(), {"Trooper": TROOPERS | troopers}
    _ = balance.compare("standard", party=PARTY, enemy=enemy, rounds=10, distance=25, trials=trials, workers=1).table
    return time.process_time() - start


def against_one_cell(what: str, cells: int, swept: dict[str, Any], **alone: Any) -> str:
    times = [(seconds(TRIALS, **swept), seconds(cells * TRIALS, **alone)) for _ in range(REPEATS)]
    return at_most(what, *map(min, zip(*times, strict=True)), 2)


def lines() -> Iterator[str]:
    yield against_one_cell("32 cells of skill and damage", 32, SKILL_AND_DAMAGE)
    yield against_one_cell("from 2 to 10 troopers", 9, {"count": range(2, 11)}, count=10)
