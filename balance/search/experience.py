"""Policy evaluation: estimate each option's advantage in each situation, from rollouts with exploration.

A *position* is all that is recorded at a decision, hidden facts included; values are estimated for positions. A
*situation* is coarser, being only what a line's condition can tell apart; advantages are estimated for situations.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from balance.dice.pools import Array
from balance.engine.conditions import Condition, CountCondition
from balance.search.arena import Decisions
from balance.search.policy import Facts, Policy, choose_options

MOST_CUTS, MOST_SITUATIONS = 14, 4000
LAMBDA = 0.6  # as in TD(lambda): the weight of the sampled return against the next position's estimated value
SHRINKAGE = 8  # the samples that a position needs before its own mean gets half the weight
_MAIN_FACTS = ("enemies", "allies", "scored")  # the value model fits each other fact's effect within these


@dataclass
class Advantages:
    """What each option gains in each situation. Rows are options, and columns are situations."""

    facts: dict[str, Array]
    ready: Array
    gain: Array  # in a fight's mean result, from taking the option there and then following the policy
    variance: Array  # of that figure


def _hash_columns(rows: Iterable[tuple[str, Array]], size: int) -> Array:
    """Return a hash of each column of some named rows."""
    hashes = np.zeros(size, np.uint64)
    for name, values in rows:
        odd = np.uint64(pow(2 * zlib.crc32(name.encode()) + 1, 5, 2**64))
        low, high = values.min(), values.max()
        hashes += (values[:1] if low == high else values).astype(np.uint64) * odd
    return hashes


def _group_equal(hashes: Array) -> tuple[Array, Array]:
    """Return the index of one example of each distinct hash, and the group number of every entry."""
    distinct, kind = np.unique(hashes, return_inverse=True)
    example = np.empty(len(distinct), np.intp)
    example[kind] = np.arange(len(kind))
    return example, kind


def _pack_flags(ready: Array) -> list[tuple[str, Array]]:
    """Return rows of bytes that tell the same columns apart. Most options are always ready, or never."""
    varied = (row.view(np.uint8) for row in ready if 0 < np.count_nonzero(row) < len(row))
    packed = []
    while eight := list(islice(varied, 8)):
        packed.append(np.asarray(sum(row * np.uint8(1 << bit) for bit, row in enumerate(eight))))
    return [(f"ready {number}", row) for number, row in enumerate(packed)]


class _RoundSamples:
    """Every choice made in one round, over all the fights, and the distinct positions that they were made in."""

    def __init__(self) -> None:
        self.facts: dict[str, Array] = {}
        none: Array = np.zeros(0, np.int8)
        self.ready = self.position = self.option = self.gain = self.next_entry = self.off_policy = none
        self.latest_start = 0  # where the latest fights begin
        self.groupings: list[Array] = []

    def add(self, decisions: Decisions, entries_ahead: int) -> None:
        example, position = _group_equal(
            _hash_columns([*decisions.facts.items(), *_pack_flags(decisions.ready)], len(decisions.option))
        )
        facts = {name: values[example].astype(np.int32) for name, values in decisions.facts.items()}
        ready = decisions.ready[:, example]
        if self.facts:
            facts = {name: np.concatenate([self.facts[name], values]) for name, values in facts.items()}
            position = np.concatenate([self.position, position + self.ready.shape[1]])
            ready = np.hstack([self.ready, ready])
        self.facts, self.ready, self.position = facts, ready, position
        self.option = np.concatenate([self.option, decisions.option])
        self.gain = np.concatenate([self.gain, decisions.gain])
        self.off_policy = np.concatenate([self.off_policy, decisions.off_policy])
        self.next_entry = np.concatenate(
            [self.next_entry, np.where(decisions.next_entry < 0, -1, decisions.next_entry + entries_ahead)]
        )

    def merge_positions(self, candidates: Sequence[int], coarse_cuts: Facts) -> None:
        """Merge the positions that differ only in options that are no longer wanted.

        A fact with `coarse_cuts` has so many values that positions are also grouped by the span that it lies in.
        """
        rows = [*self.facts.items(), *_pack_flags(self.ready[list(candidates)])]
        example, kind = _group_equal(_hash_columns(rows, self.ready.shape[1]))
        self.facts = facts = {name: values[example] for name, values in self.facts.items()}
        self.ready, self.position = self.ready[:, example], kind[self.position]
        main_hashes = _hash_columns(((name, facts[name]) for name in _MAIN_FACTS), len(example))
        broad = _group_equal(main_hashes)[1].astype(np.int64)
        varied = [values for name, values in facts.items() if name not in _MAIN_FACTS and np.ptp(values)]
        varied = [*(_round_down(facts[name], cuts) for name, cuts in coarse_cuts.items()), *varied]
        self.groupings = [broad, *(_group_equal(broad + len(example) * each.astype(np.int64))[1] for each in varied)]

    def estimate_values(self, positions: Array, results: Array) -> Array:
        """Return each position's expected result: an additive model of its facts, plus its own shrunken residual."""
        size = self.ready.shape[1]
        count, total = np.bincount(positions, minlength=size), np.bincount(positions, results, size)
        value = np.full(size, total.sum() / max(count.sum(), 1))
        groupings = [each.astype(np.intp, copy=False) for each in self.groupings]
        for _ in range(2):  # backfitting: each fact's effect is fitted to what the others leave unexplained
            for grouping in groupings:
                effect = np.bincount(grouping, total - count * value) / (np.bincount(grouping, count) + SHRINKAGE)
                value += effect[grouping]
        return np.asarray(value + (total - count * value) / (count + SHRINKAGE), np.float32)


def _round_down(values: Array, cuts: Array) -> Array:
    return np.asarray(cuts[np.maximum(np.searchsorted(cuts, values, "right") - 1, 0)])


def _pick_thresholds(name: str, seen: Array, round_numbers: Sequence[int]) -> Array:
    """Return the least value seen, followed by the thresholds that a condition may use."""
    if name == "round":
        return np.union1d(seen[:4], seen[-3:])
    if len(seen) <= MOST_CUTS:
        return seen
    if round_numbers:
        return np.union1d(seen[[0, -1]], [each for each in round_numbers if seen[0] < each < seen[-1]])
    return np.asarray(seen[np.linspace(0, len(seen) - 1, MOST_CUTS).astype(int)])


class Experience:
    """The decisions of all rollouts so far. They are kept across iterations, and evaluated anew for each policy."""

    def __init__(self, names: Sequence[str], conditions: Mapping[str, Condition]) -> None:
        """`names` are those that conditions may use."""
        self._round_numbers = {
            name: each.round_numbers
            for name, each in conditions.items()
            if isinstance(each, CountCondition) and each.round_numbers
        }
        self.names = [name for name in names if name != "rounds_left"]  # which says no more than `round`
        self.rounds: list[_RoundSamples] = []
        self.cuts: dict[str, Array] = {}

    def add(self, blocks: Iterable[list[Decisions]], candidates: Sequence[int]) -> None:
        for each in self.rounds:
            each.latest_start = len(each.option)
        for block in blocks:
            self.rounds += [_RoundSamples() for _ in block[len(self.rounds) :]]
            ahead = [*(len(each.option) for each in self.rounds[1:]), 0]
            for each, decisions, entries in zip(self.rounds, block, ahead, strict=False):
                each.add(decisions, entries)
        if not self.rounds:
            return
        if not self.cuts:
            for name in self.names:
                if len(seen := np.unique(self._gather_fact(name))) > 1:
                    self.cuts[name] = _pick_thresholds(name, seen, self._round_numbers.get(name, ()))
        coarse_cuts = {name: cuts for name, cuts in self.cuts.items() if name in self._round_numbers}
        for each in self.rounds:
            each.merge_positions(candidates, coarse_cuts)
        self.candidates, ready = list(candidates), np.hstack([each.ready for each in self.rounds])
        facts = {name: _round_down(self._gather_fact(name), cuts) for name, cuts in self.cuts.items()}
        example, situation = _group_equal(
            _hash_columns([*facts.items(), *_pack_flags(ready[self.candidates])], ready.shape[1])
        )
        self._facts, self._ready = {name: values[example] for name, values in facts.items()}, ready[:, example]
        ends = np.cumsum([each.ready.shape[1] for each in self.rounds])
        parts = zip(self.rounds, np.split(situation, ends[:-1]), strict=True)
        self._situations = [situations[each.position] for each, situations in parts]  # of each choice

    def _gather_fact(self, name: str) -> Array:
        return np.concatenate([each.facts[name] for each in self.rounds])

    def estimate_advantages(self, policy: Policy, trials: int, off_policy_weight: float) -> Advantages:
        """Work back from the last round, comparing each decision's lambda-return with its position's value.

        A situation is weighted by how often it came up in the latest `trials`. A visit that followed a departure from
        the policy counts as `off_policy_weight`.
        """
        options, size = self._ready.shape
        planned = choose_options(policy, self._facts, self._ready)
        count, total = np.zeros((2, options * size))
        squares, weight = np.zeros((2, size))
        ahead = np.zeros(1, np.float32)  # what each choice of the next round leads to, and last a 0 for the end
        for each, situation in zip(reversed(self.rounds), reversed(self._situations), strict=True):
            result = each.gain + ahead.take(each.next_entry)
            followed = each.option == planned.take(situation)
            expected = each.estimate_values(each.position[followed], result[followed]).take(each.position)
            residual = result - expected
            ahead = np.append(expected + np.float32(LAMBDA) * followed * residual, np.float32(0))
            cell = each.option.astype(np.intp) * size + situation
            count += np.bincount(cell, minlength=len(count))
            total += np.bincount(cell, residual, len(count))
            squares += np.bincount(situation, residual**2, size)
            weight += np.bincount(
                situation[each.latest_start :],
                np.where(each.off_policy[each.latest_start :], off_policy_weight, 1),
                size,
            )
        count, total = count.reshape(options, size), total.reshape(options, size)
        noise = (squares + squares.sum() / count.sum()) / (count.sum(axis=0) + 1)
        common = np.argsort(-weight, kind="stable")[: min(trials // 20, MOST_SITUATIONS, np.count_nonzero(weight))]
        share = np.where(count > 0, weight / trials / np.maximum(count, 1), 0)[:, common]
        return Advantages(
            {name: values[common] for name, values in self._facts.items()},
            self._ready[:, common],
            (share * total[:, common]).astype(np.float32),
            (share**2 * count[:, common] * noise[common]).astype(np.float32),
        )
