"""What each option was worth in each situation, learned from fights with some choices made at random."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from balance.dice.pools import Array
from balance.search.arena import Choices
from balance.search.plan import Facts, Plan, chosen

MOST_CUTS, MOST_SITUATIONS = 14, 4000
ROUND_NUMBERS = (1, 2, 3, 4, 6, 9, 12, 15, 18, 24, 30, 45, 60, 90)
TRUST = 0.6  # in how a fight really went on, against what is expected of such a position
DOUBT = 8  # choices that a position needs before its own figure counts for half
_BROADLY = ("enemies", "allies", "scored")  # every other fact is weighed within these


@dataclass
class Worths:
    """Situations that conditions can tell apart. Each table has a row for each option."""

    facts: dict[str, Array]
    ready: Array
    gain: Array  # to the mean result of a fight, from taking that option there and following the plan afterwards
    variance: Array  # of that figure


def _marks(rows: Iterable[tuple[str, Array]], size: int) -> Array:
    """A number that stands for each column of some named rows."""
    marks = np.zeros(size, np.uint64)
    for name, values in rows:
        odd = np.uint64(pow(2 * zlib.crc32(name.encode()) + 1, 5, 2**64))
        low, high = values.min(), values.max()
        marks += (values[:1] if low == high else values).astype(np.uint64) * odd
    return marks


def _kinds(marks: Array) -> tuple[Array, Array]:
    """One entry of each kind, and the kind of every entry."""
    distinct, kind = np.unique(marks, return_inverse=True)
    example = np.empty(len(distinct), np.intp)
    example[kind] = np.arange(len(kind))
    return example, kind


def _packed(ready: Array) -> list[tuple[str, Array]]:
    return [(f"ready {number}", row) for number, row in enumerate(np.packbits(ready, axis=0))]


class _Round:
    """Every choice made in one round, over all the fights, and the distinct positions that they were made in."""

    def __init__(self) -> None:
        self.facts: dict[str, Array] = {}
        none: Array = np.zeros(0, np.int8)
        self.ready = self.position = self.option = self.gain = self.then = self.strayed = none
        self.fresh = 0  # where the latest fights begin
        self.groupings: list[Array] = []

    def add(self, choices: Choices, entries_ahead: int) -> None:
        example, position = _kinds(_marks([*choices.facts.items(), *_packed(choices.ready)], len(choices.option)))
        facts = {name: values[example].astype(np.int32) for name, values in choices.facts.items()}
        ready = choices.ready[:, example]
        if self.facts:
            facts = {name: np.concatenate([self.facts[name], values]) for name, values in facts.items()}
            position = np.concatenate([self.position, position + self.ready.shape[1]])
            ready = np.hstack([self.ready, ready])
        self.facts, self.ready, self.position = facts, ready, position
        self.option = np.concatenate([self.option, choices.option])
        self.gain = np.concatenate([self.gain, choices.gain])
        self.strayed = np.concatenate([self.strayed, choices.strayed])
        self.then = np.concatenate([self.then, np.where(choices.then < 0, -1, choices.then + entries_ahead)])

    def settle(self, menu: Sequence[int], cuts: Facts) -> None:
        """Merge the positions that differ only in options that are no longer wanted."""
        rows = [*self.facts.items(), *_packed(self.ready[list(menu)])]
        example, kind = _kinds(_marks(rows, self.ready.shape[1]))
        self.facts = facts = {name: values[example] for name, values in self.facts.items()}
        self.ready, self.position = self.ready[:, example], kind[self.position]
        broad = _kinds(_marks(((name, facts[name]) for name in _BROADLY), len(example)))[1].astype(np.int64)
        varied = [values for name, values in facts.items() if name not in _BROADLY and np.ptp(values)]
        varied = [*([_rounded(facts["loaded"], cuts["loaded"])] if "loaded" in cuts else ()), *varied]
        self.groupings = [broad, *(_kinds(broad + len(example) * each.astype(np.int64))[1] for each in varied)]

    def expected(self, positions: Array, results: Array) -> Array:
        """The result to expect from each position. A rare one borrows from those that share a fact with it."""
        size = self.ready.shape[1]
        count, total = np.bincount(positions, minlength=size), np.bincount(positions, results, size)
        value = np.full(size, total.sum() / max(count.sum(), 1))
        for grouping in [each.astype(np.intp, copy=False) for each in self.groupings] * 2:
            value += (np.bincount(grouping, total - count * value) / (np.bincount(grouping, count) + DOUBT))[grouping]
        return np.asarray(value + (total - count * value) / (count + DOUBT), np.float32)


def _rounded(values: Array, cuts: Array) -> Array:
    return np.asarray(cuts[np.maximum(np.searchsorted(cuts, values, "right") - 1, 0)])


def _cuts(name: str, seen: Array) -> Array:
    """The least value, and then the thresholds that a condition may use."""
    if name == "round":
        return np.union1d(seen[:4], seen[-3:])
    if len(seen) <= MOST_CUTS:
        return seen
    if name == "loaded":
        return np.union1d(seen[[0, -1]], [each for each in ROUND_NUMBERS if seen[0] < each < seen[-1]])
    return np.asarray(seen[np.linspace(0, len(seen) - 1, MOST_CUTS).astype(int)])


class Experience:
    def __init__(self, names: Sequence[str]) -> None:
        """`names` are those that conditions may use."""
        self.names = [name for name in names if name != "rounds_left"]  # which says no more than `round`
        self.rounds: list[_Round] = []
        self.cuts: dict[str, Array] = {}

    def add(self, blocks: Iterable[list[Choices]], menu: Sequence[int]) -> None:
        for each in self.rounds:
            each.fresh = len(each.option)
        for block in blocks:
            self.rounds += [_Round() for _ in block[len(self.rounds) :]]
            ahead = [*(len(each.option) for each in self.rounds[1:]), 0]
            for each, choices, entries in zip(self.rounds, block, ahead, strict=False):
                each.add(choices, entries)
        if not self.rounds:
            return
        for name in () if self.cuts else self.names:
            if len(seen := np.unique(self._all(name))) > 1:
                self.cuts[name] = _cuts(name, seen)
        for each in self.rounds:
            each.settle(menu, self.cuts)
        self.menu, ready = list(menu), np.hstack([each.ready for each in self.rounds])
        facts = {name: _rounded(self._all(name), cuts) for name, cuts in self.cuts.items()}
        example, situation = _kinds(_marks([*facts.items(), *_packed(ready[self.menu])], ready.shape[1]))
        self._facts, self._ready = {name: values[example] for name, values in facts.items()}, ready[:, example]
        ends = np.cumsum([each.ready.shape[1] for each in self.rounds])
        parts = zip(self.rounds, np.split(situation, ends[:-1]), strict=True)
        self._situations = [situations[each.position] for each, situations in parts]  # of each choice

    def _all(self, name: str) -> Array:
        return np.concatenate([each.facts[name] for each in self.rounds])

    def worths(self, plan: Plan, trials: int, detours: float) -> Worths:
        """Situations count as often as they came up in the latest `trials`; one off the plan, `detours` as much."""
        options, size = self._ready.shape
        planned = chosen(plan, self._facts, self._ready)
        count, total = np.zeros((2, options * size))
        squares, weight = np.zeros((2, size))
        ahead = np.zeros(1, np.float32)  # what each choice of the next round leads to, and last a 0 for the end
        for each, situation in zip(reversed(self.rounds), reversed(self._situations), strict=True):
            result = each.gain + ahead.take(each.then)
            followed = each.option == planned.take(situation)
            expected = each.expected(each.position[followed], result[followed]).take(each.position)
            surprise = result - expected
            ahead = np.append(expected + np.float32(TRUST) * followed * surprise, np.float32(0))
            cell = each.option.astype(np.intp) * size + situation
            count += np.bincount(cell, minlength=len(count))
            total += np.bincount(cell, surprise, len(count))
            squares += np.bincount(situation, surprise**2, size)
            weight += np.bincount(situation[each.fresh :], np.where(each.strayed[each.fresh :], detours, 1), size)
        count, total = count.reshape(options, size), total.reshape(options, size)
        noise = (squares + squares.sum() / count.sum()) / (count.sum(axis=0) + 1)
        common = np.argsort(-weight, kind="stable")[: min(trials // 20, MOST_SITUATIONS, np.count_nonzero(weight))]
        share = np.where(count > 0, weight / trials / np.maximum(count, 1), 0)[:, common]
        return Worths(
            {name: values[common] for name, values in self._facts.items()},
            self._ready[:, common],
            (share * total[:, common]).astype(np.float32),
            (share**2 * count[:, common] * noise[common]).astype(np.float32),
        )
