"""A block of trials, fought and reduced to integers that add up in any order."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Self

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.luck import Luck, LuckWithExtremes
from balance.dice.pools import Array
from balance.dice.sobol import GROUPS
from balance.engine.encounter import Encounter
from balance.engine.fight import Fight
from balance.engine.per_trial import find_bounds, varies
from balance.games.common.checked import tolerate_rule_failures

LARGEST_SPREAD = 10_000  # higher totals are counted here, and those below 0 at 0
MOST_EXTREME_WORK = 2000  # attacks a trial: in a greater fight, extremes that outlast the rest could take seconds
_ROW = 32 * GROUPS  # numpy adds long rows fastest


@dataclass(frozen=True)
class Spread:
    counts: Array  # how many trials came to each total
    least: int
    most: int

    @classmethod
    def count(cls, values: PerTrial, size: int) -> "Spread":
        least, most = find_bounds(values)
        if least == most:
            counts = np.zeros(min(max(most, 0), LARGEST_SPREAD) + 1, np.int64)
            counts[-1] = size
        else:
            totals = np.asarray(values if least >= 0 and most <= LARGEST_SPREAD else np.clip(values, 0, LARGEST_SPREAD))
            counts = np.bincount(totals.astype(np.intp, copy=False)).astype(np.int64, copy=False)
        return cls(counts, least, most)

    def __add__(self, other: "Spread") -> "Spread":
        shorter, longer = sorted((self.counts, other.counts), key=len)
        counts = longer.copy()
        counts[: len(shorter)] += shorter
        return Spread(counts, min(self.least, other.least), max(self.most, other.most))


@dataclass(frozen=True)
class Sums:
    """Some metrics, each summed over each group of trials.

    The spread of the groups gives an interval for any figure. The groups of two cells met the same luck, so any two
    cells can be paired without having been run together.
    """

    groups: Array  # a row for each metric
    most: Array  # each metric's highest value in any one trial
    extremes: Array | None  # its lowest and its highest in an extreme trial, if there were any

    @classmethod
    def add_up(cls, results: Sequence[PerTrial], luck: Luck) -> "Sums":
        """A result that is not an array is 0."""
        first, size = luck.extremes, luck.size
        short = size <= first + _ROW
        table = np.zeros((len(results), min(first + _ROW, size + -size % GROUPS)), np.int64)
        extremes, rows, copied = table[:, :first], table[:, first:], size if short else first
        for row, values in zip(table, results, strict=True):
            if copied and varies(values):
                row[:copied] = values[:copied]
        if short:
            most = rows.max(axis=1)
        else:
            each = zip(rows, results, strict=True)
            most = np.array([_fold(values[first:], row) if varies(values) else 0 for row, values in each], np.int64)
        groups = rows.reshape(len(rows), -1, GROUPS).sum(axis=1)
        return cls(groups, most, np.array([extremes.min(axis=1), extremes.max(axis=1)]) if first else None)

    @classmethod
    def join(cls, parts: Sequence["Sums"]) -> "Sums":
        if len(parts) == 1:
            return parts[0]
        extremes = [each.extremes for each in parts if each.extremes is not None]
        groups, most = np.concatenate([each.groups for each in parts]), np.concatenate([each.most for each in parts])
        return cls(groups, most, np.hstack(extremes) if extremes else None)

    def __add__(self, other: "Sums") -> "Sums":
        extremes = other.extremes if self.extremes is None else self.extremes
        return Sums(self.groups + other.groups, np.maximum(self.most, other.most), extremes)


def _fold(values: Array, row: Array) -> int:
    """Add the values into a row, lap after lap, and return the highest."""
    if not (most := int(values.max())):
        return 0
    whole = len(values) - len(values) % _ROW
    row[: len(values) - whole] = values[whole:]
    # Sums are fastest in the values' own narrow type, so add as many laps at a time as can't overflow it.
    laps = values[:whole].view(f"u{values.itemsize}").reshape(-1, _ROW)
    safe = (256**values.itemsize - 1) // most
    if safe < 8 or values.itemsize == 8:
        row += laps.sum(axis=0, dtype=np.int64)
    else:
        for start in range(0, len(laps), safe):
            row += laps[start : start + safe].sum(axis=0, dtype=laps.dtype)
    return most


@dataclass(eq=False)
class Tally:
    trials: int
    rows: dict[tuple[str, int], int]  # by metric and round, its row in `sums`; round 0 stands for the end
    sums: Sums
    chances: dict[str, int]  # the metrics that are chances, each with how many fighters it is counted over
    spreads: dict[str, Spread]
    harm: Array  # how many targets ended at each level
    levels: tuple[str, ...]
    lines: Counter[tuple[str, int, int]]  # how many rounds went on each side's each group's each line of tactics

    def __iadd__(self, other: Self) -> Self:
        self.trials += other.trials
        self.sums += other.sums
        self.harm = self.harm + other.harm
        self.lines = self.lines + other.lines
        self.spreads = {name: spread + other.spreads[name] for name, spread in self.spreads.items()}
        return self

    @property
    def fingerprint(self) -> int:
        """The same for two cells only if, all but surely, every trial ended alike."""
        final = [row for (_, after), row in self.rows.items() if not after]
        return hash((self.sums.groups[final].tobytes(), self.harm.tobytes()))

    def get_sums(self, name: str, after: int = 0) -> tuple[Array, int]:
        """A metric's sum in each group, and its highest value: at the end, or after some round."""
        row = self.rows[name, after]
        return self.sums.groups[row], int(self.sums.most[row])

    def get_extremes(self, name: str, after: int = 0) -> list[int]:
        """A metric's lowest and highest value in an extreme trial, or nothing if there were none."""
        return [] if self.sums.extremes is None else list(self.sums.extremes[:, self.rows[name, after]].tolist())


def tally_block(encounter: Encounter, seed: int, start: int, size: int) -> Tally:
    """`start` is a multiple of GROUPS. The first block of a cell brings its extreme trials."""
    if not start and encounter.work <= MOST_EXTREME_WORK:
        with tolerate_rule_failures():
            return _tally(encounter, LuckWithExtremes(Luck(seed, start, size)))
    return _tally(encounter, Luck(seed, start, size))


def _tally(encounter: Encounter, luck: Luck) -> Tally:
    with closing(Fight(encounter, luck)) as fight:
        return _play_and_tally(fight)


def _drop_extremes(values: PerTrial, luck: Luck) -> PerTrial:
    return values[luck.extremes :] if varies(values) else values


def _play_and_tally(fight: Fight) -> Tally:
    encounter, luck, curves = fight.encounter, fight.luck, fight.encounter.curves
    names = [name for name in encounter.metrics if not encounter.find_metric(name).ratio]
    rounds = [Sums.add_up([fight.read_result(name) for name in curves], luck) for _ in fight.play() if curves]
    rounds += rounds[-1:] * (encounter.rounds - len(rounds))  # once all have ended, nothing changes
    rows = [(name, 0) for name in names] + [(name, after + 1) for after in range(len(rounds)) for name in curves]
    census, trials = fight.take_census(), luck.size - luck.extremes
    return Tally(
        trials=trials,
        rows=dict(zip(rows, range(len(rows)), strict=True)),
        sums=Sums.join([Sums.add_up([fight.read_result(name) for name in names], luck), *rounds]),
        chances={
            name: encounter.count_sharers(name) for name in (*names, *curves) if encounter.find_metric(name).probability
        },
        spreads={
            name: Spread.count(_drop_extremes(fight.read_total(name), luck), trials) for name in encounter.game.spreads
        },
        harm=np.array(list(census.values()), np.int64),
        levels=tuple(census),
        lines=_count_lines_taken(fight),
    )


def _count_lines_taken(fight: Fight) -> Counter[tuple[str, int, int]]:
    taken: Counter[tuple[str, int, int]] = Counter()
    for name, side in zip(fight.encounter.sides, (fight.us, fight.them), strict=True):
        for number, group in enumerate(side.spec.groups):
            for line in range(len(group.lines) + 1 if group.lines else 0):
                rounds = np.broadcast_to(side.score["line", number, line], fight.luck.size)
                taken[name, number, line] = int(rounds[fight.luck.extremes :].sum(dtype=np.int64))
    return taken
