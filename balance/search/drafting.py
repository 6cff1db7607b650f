"""From the worth of each option in each situation to a few lines, one edit at a time. No dice are rolled here."""

from collections.abc import Iterator, Sequence

import numpy as np

from balance.dice.pools import Array
from balance.search.experience import Worths
from balance.search.plan import MOST_LINES, Cut, Plan, Step, chosen, length, shorter, taken

MOST_TESTS, BEAM, MOST_EDITS = 3, 6, 12
SURE = 2.0  # standard errors that an edit must gain, unless it shortens the list


class Drafter:
    def __init__(self, worths: Worths, menu: Sequence[int], price: float) -> None:
        """`price` is what one more line must gain."""
        self.worths, self.menu, self.price = worths, np.array(menu), price
        self._everywhere = np.arange(size := worths.ready.shape[1])
        self._gain, self._variance, self._ready = (each[menu] for each in (worths.gain, worths.variance, worths.ready))
        # Situations in the order of each fact in turn, so that one running sum gives the total under every threshold.
        orders, starts, under, cuts = [self._everywhere], [0], [], []
        for name, values in worths.facts.items():
            order = np.argsort(values, kind="stable")
            levels, firsts = np.unique(values[order], return_index=True)
            under += [(len(starts) - 1, len(starts) + level) for level in range(len(levels) - 1)]
            cuts += [(name, at) for at in levels[1:].tolist()]
            starts += (firsts + size * len(orders)).tolist()
            orders.append(order)
        self._order, self._starts = np.concatenate(orders), np.array(starts)
        self._from, self._to = np.array(under, np.intp).reshape(-1, 2).T
        self._cuts = [Cut(name, at_least, at) for at_least in (False, True) for name, at in cuts]

    def redrafted(self, plan: Plan) -> Plan:
        """The better of the plan with some edits, and one that is drafted afresh."""
        edited, afresh = self.edited(plan), self.edited(())
        return afresh if self._merits(edited, [afresh])[0] > 0 else edited

    def promise(self, plan: Plan) -> Array:
        """For each option on the menu, the most that a new first line with it might gain."""
        sums = self._under_each_cut(self._changes(self._choice(plan), True))
        return np.asarray((sums[0] + np.sqrt(sums[1])).max(axis=1))

    def propose_first_lines(self, plan: Plan, count: int) -> list[Step]:
        """The new first lines of at most one test that promise most, however unsure their gain."""
        gain = self._under_each_cut(self._changes(self._choice(plan), True))[0]
        rows, cuts = np.divmod(np.argsort(-gain, axis=None, kind="stable")[:count], gain.shape[1])
        return [
            Step(int(self.menu[row]), tuple(self._cuts[cut : cut + 1]))
            for row, cut in zip(rows.tolist(), cuts.tolist(), strict=True)
            if gain[row, cut] > 0
        ]

    def _choice(self, plan: Plan) -> Array:
        return chosen(plan, self.worths.facts, self.worths.ready)

    def edited(self, plan: Plan) -> Plan:
        seen = {plan}
        for _ in range(MOST_EDITS):
            edits = [each for each in dict.fromkeys([*shorter(plan), *self._rewritten(plan)]) if each not in seen]
            if not edits or max(merits := self._merits(plan, edits)) <= 0:
                break
            seen.add(plan := edits[int(np.argmax(merits))])
        return plan

    def _merits(self, plan: Plan, edits: Sequence[Plan]) -> list[float]:
        before, gain, variance, merits = self._choice(plan), self.worths.gain, self.worths.variance, []
        for edit in edits:
            after = self._choice(edit)
            where = np.flatnonzero(after != before)
            new, old, longer = (after[where], where), (before[where], where), length(edit) - length(plan)
            error = np.sqrt(variance[new].sum() + variance[old].sum()) * (longer >= 0)
            merits.append(float(gain[new].sum() - gain[old].sum() - SURE * error - self.price * longer))
        return merits

    def _rewritten(self, plan: Plan) -> Iterator[Plan]:
        """With a good new line at each place, and in place of each line."""
        for place in range(len(plan) + 1):
            for rest in dict.fromkeys((plan, plan[:place] + plan[place + 1 :])):
                if len(rest) < MOST_LINES:
                    reached = taken(rest, self.worths.facts, self.worths.ready) >= place
                    for step in self._good_lines(self._changes(self._choice(rest), reached)):
                        yield (*rest[:place], step, *rest[place:])

    def _changes(self, choice: Array, reached: Array | bool) -> Array:
        """The gain, and its variance, from turning to each option in each situation."""
        turns = self._ready & reached & (self.menu[:, None] != choice)
        gain, variance = (each[choice, self._everywhere] for each in (self.worths.gain, self.worths.variance))
        return np.asarray(np.stack([self._gain - gain, self._variance + variance]) * turns)

    def _under_each_cut(self, changes: Array) -> Array:
        """Summed over the situations that pass each cut, and last over them all."""
        running = np.add.reduceat(changes.take(self._order, axis=2), self._starts, axis=2).cumsum(2, np.float64)
        whole, under = running[:, :, :1], running[:, :, self._to] - running[:, :, self._from]
        sums = np.concatenate([under, whole - under, whole], axis=2)
        sums[1] = np.maximum(sums[1], 0)
        return sums

    def _good_lines(self, changes: Array) -> Iterator[Step]:
        """The best with one test, with two, and so on. Only the most promising are given a further test."""
        steps = [Step(option) for option in self.menu.tolist()]
        for _ in range(MOST_TESTS):
            gain, variance = self._under_each_cut(changes)
            merit = gain - SURE * np.sqrt(variance)
            merit[:, :-1] -= self.price / 2
            row, cut = divmod(int(merit.argmax()), merit.shape[1])
            if merit[row, cut] > 0:
                yield Step(steps[row].option, (*steps[row].tests, *self._cuts[cut : cut + 1]))
            if not self._cuts:
                return
            # A line that loses on the whole may still hold a corner that gains, and large regions hold more corners.
            hope = (gain + SURE * np.sqrt(variance))[:, :-1]
            best = np.argsort(-hope, axis=1, kind="stable")[:, :2]
            rows, ranks = np.divmod(
                np.argsort(-np.take_along_axis(hope, best, 1), axis=None, kind="stable")[:BEAM], best.shape[1]
            )
            cuts = [self._cuts[each] for each in best[rows, ranks].tolist()]
            steps = [Step(steps[row].option, (*steps[row].tests, cut)) for row, cut in zip(rows, cuts, strict=True)]
            changes = changes[:, rows] * np.array([cut(self.worths.facts) for cut in cuts])
