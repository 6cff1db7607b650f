"""A block of trials, fought and reduced to integers that add up in any order."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from balance.combat.encounter import Encounter
from balance.combat.fight import Fight
from balance.dice.codes import PerTrial
from balance.dice.luck import Luck
from balance.dice.pools import Array

# Trial i is summed in group i % GROUPS. The spread of the groups gives an interval for any figure, and the groups
# of two cells met the same luck, so any two cells can be paired without having been run together.
GROUPS = 256

SPREADS = ("damage", "ammo", "bonus")
LARGEST_SPREAD = 10_000  # higher totals are counted here


@dataclass
class Tally:
    trials: int
    sums: dict[str, Array]  # by metric: a sum for each group
    curves: dict[str, Array]  # the same after each round, in fights of more than one
    spreads: dict[str, Array]  # how many trials came to each total
    harm: Array  # how many targets ended at each level
    levels: tuple[str, ...]

    def __iadd__(self, other: Self) -> Self:
        self.trials += other.trials
        self.harm = self.harm + other.harm
        self.sums = {name: sums + other.sums[name] for name, sums in self.sums.items()}
        self.curves = {name: sums + other.curves[name] for name, sums in self.curves.items()}
        for name, counts in other.spreads.items():
            shorter, longer = sorted((counts, self.spreads[name]), key=len)
            self.spreads[name] = longer.copy()
            self.spreads[name][: len(shorter)] += shorter
        return self


def curve_metrics(encounter: Encounter) -> list[str]:
    wanted = ("p_down", "p_kill", "p_wipe", "p_win", "p_loss", "ammo")
    return [*(name for name in wanted if name in encounter.metrics), "p_empty"] if encounter.rounds > 1 else []


_NOTHING = np.zeros(GROUPS, np.int64)


def _grouped(values: PerTrial) -> Array:
    if not isinstance(values, np.ndarray):
        return _NOTHING
    if len(values) % GROUPS:
        values = np.pad(values, (0, -len(values) % GROUPS))
    # Sums are fastest in the values' own narrow type, so add as many rows at a time as can't overflow it.
    rows = values.view(f"u{values.itemsize}").reshape(-1, GROUPS)
    safe = (256**values.itemsize - 1) // (1 if values.dtype == bool else max(1, int(rows.max())))
    if safe < 32:
        return np.asarray(rows.sum(axis=0, dtype=np.int64))
    parts = [rows[start : start + safe].sum(axis=0, dtype=rows.dtype) for start in range(0, len(rows), safe)]
    return np.asarray(np.sum(parts, axis=0, dtype=np.int64))


def _spread(values: PerTrial, size: int) -> Array:
    if not isinstance(values, np.ndarray):
        return np.array([size], np.int64)
    least, most = int(values.min()), int(values.max())
    if least < 0 or most > LARGEST_SPREAD:
        return _spread(values.clip(0, LARGEST_SPREAD), size)
    counts = np.bincount(values.astype(np.intp)) if least < most else np.bincount([most]) * size
    return counts.astype(np.int64)


def tally_block(encounter: Encounter, seed: int, start: int, size: int) -> Tally:
    """`start` is a multiple of GROUPS."""
    fight = Fight(encounter, Luck(seed, start, size))
    curves = {name: np.zeros((encounter.rounds, GROUPS), np.int64) for name in curve_metrics(encounter)}
    for number in fight.play():
        last = fight.over
        for name, curve in curves.items():
            curve[number - 1 : None if last else number] = _grouped(fight.result(name))
    census = fight.census()
    return Tally(
        trials=size,
        sums={name: _grouped(fight.result(name)) for name in encounter.metrics if not name.endswith("ammo_per_down")},
        curves=curves,
        spreads={name: _spread(fight.result(name), size) for name in SPREADS},
        harm=np.array(list(census.values()), np.int64),
        levels=tuple(census),
    )
