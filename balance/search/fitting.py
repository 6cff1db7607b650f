"""Policy improvement: fit a short decision list to estimated advantages, one edit at a time. No dice are rolled."""

from collections.abc import Iterator, Sequence

import numpy as np

from balance.dice.pools import Array
from balance.search.experience import Advantages
from balance.search.policy import (
    MOST_LINES,
    Policy,
    PolicyLine,
    Threshold,
    choose_options,
    find_lines_taken,
    list_shortenings,
    measure_length,
)

MOST_TESTS, BEAM_WIDTH, MOST_EDITS = 3, 6, 12
CONFIDENCE_Z = 2.0  # standard errors that an edit must gain, unless it shortens the list


class PolicyFitter:
    def __init__(self, advantages: Advantages, candidates: Sequence[int], line_penalty: float) -> None:
        """`line_penalty` is what one more line must gain."""
        self.advantages, self.candidates, self.line_penalty = advantages, np.array(candidates), line_penalty
        self._everywhere = np.arange(size := advantages.ready.shape[1])
        self._gain, self._variance, self._ready = (
            each[candidates] for each in (advantages.gain, advantages.variance, advantages.ready)
        )
        # Situations in the order of each fact in turn, so that one running sum gives the total under every threshold.
        orders, starts, under, cuts = [self._everywhere], [0], [], []
        for name, values in advantages.facts.items():
            order = np.argsort(values, kind="stable")
            levels, firsts = np.unique(values[order], return_index=True)
            under += [(len(starts) - 1, len(starts) + level) for level in range(len(levels) - 1)]
            cuts += [(name, at) for at in levels[1:].tolist()]
            starts += (firsts + size * len(orders)).tolist()
            orders.append(order)
        self._order, self._starts = np.concatenate(orders), np.array(starts)
        self._from, self._to = np.array(under, np.intp).reshape(-1, 2).T
        self._cuts = [Threshold(name, at_least, at) for at_least in (False, True) for name, at in cuts]

    def refit(self, policy: Policy) -> Policy:
        """Hill-climb from the policy and from an empty one, and return the better result."""
        hill_climb, afresh = self.hill_climb(policy), self.hill_climb(())
        return afresh if self._score_edits(hill_climb, [afresh])[0] > 0 else hill_climb

    def bound_gains(self, policy: Policy) -> Array:
        """Return, for each candidate, an optimistic estimate of what a new first line with it could gain."""
        sums = self._sum_by_threshold(self._estimate_switches(self._choose(policy), True))
        return np.asarray((sums[0] + np.sqrt(sums[1])).max(axis=1))

    def propose_first_lines(self, policy: Policy, count: int) -> list[PolicyLine]:
        """Return the first lines of at most one test that have the highest estimated gain, however unsure it is."""
        gain = self._sum_by_threshold(self._estimate_switches(self._choose(policy), True))[0]
        rows, cuts = np.divmod(np.argsort(-gain, axis=None, kind="stable")[:count], gain.shape[1])
        return [
            PolicyLine(int(self.candidates[row]), tuple(self._cuts[cut : cut + 1]))
            for row, cut in zip(rows.tolist(), cuts.tolist(), strict=True)
            if gain[row, cut] > 0
        ]

    def _choose(self, policy: Policy) -> Array:
        return choose_options(policy, self.advantages.facts, self.advantages.ready)

    def hill_climb(self, policy: Policy) -> Policy:
        """Apply the best edit again and again, until none gains or `MOST_EDITS` is reached."""
        seen = {policy}
        for _ in range(MOST_EDITS):
            edits = [
                each
                for each in dict.fromkeys([*list_shortenings(policy), *self._propose_edits(policy)])
                if each not in seen
            ]
            if not edits or max(scores := self._score_edits(policy, edits)) <= 0:
                break
            seen.add(policy := edits[int(np.argmax(scores))])
        return policy

    def _score_edits(self, policy: Policy, edits: Sequence[Policy]) -> list[float]:
        """Return each edit's gain over the policy, less a margin for noise and the penalty on length."""
        before, gain, variance, scores = self._choose(policy), self.advantages.gain, self.advantages.variance, []
        for edit in edits:
            after = self._choose(edit)
            where = np.flatnonzero(after != before)
            new, old, longer = (
                (after[where], where),
                (before[where], where),
                measure_length(edit) - measure_length(policy),
            )
            error = np.sqrt(variance[new].sum() + variance[old].sum()) if longer >= 0 else 0
            scores.append(float(gain[new].sum() - gain[old].sum() - CONFIDENCE_Z * error - self.line_penalty * longer))
        return scores

    def _propose_edits(self, policy: Policy) -> Iterator[Policy]:
        """Yield the policy with a good new line inserted at each place, and with one replacing each line."""
        for place in range(len(policy) + 1):
            for rest in dict.fromkeys((policy, policy[:place] + policy[place + 1 :])):
                if len(rest) < MOST_LINES:
                    reached = find_lines_taken(rest, self.advantages.facts, self.advantages.ready) >= place
                    for step in self._grow_lines(self._estimate_switches(self._choose(rest), reached)):
                        yield (*rest[:place], step, *rest[place:])

    def _estimate_switches(self, choice: Array, reached: Array | bool) -> Array:
        """Return the gain, and its variance, from switching to each candidate in each situation that is `reached`."""
        turns = self._ready & reached & (self.candidates[:, None] != choice)
        gain, variance = (each[choice, self._everywhere] for each in (self.advantages.gain, self.advantages.variance))
        return np.asarray(np.stack([self._gain - gain, self._variance + variance]) * turns)

    def _sum_by_threshold(self, changes: Array) -> Array:
        """Sum the changes over the situations that pass each threshold. The last column sums over all situations."""
        running = np.add.reduceat(changes.take(self._order, axis=2), self._starts, axis=2).cumsum(2, np.float64)
        whole, under = running[:, :, :1], running[:, :, self._to] - running[:, :, self._from]
        sums = np.concatenate([under, whole - under, whole], axis=2)
        sums[1] = np.maximum(sums[1], 0)
        return sums

    def _grow_lines(self, changes: Array) -> Iterator[PolicyLine]:
        """Yield the best line with one test, with two, and so on, by beam search."""
        steps = [PolicyLine(option) for option in self.candidates.tolist()]
        for _ in range(MOST_TESTS):
            gain, variance = self._sum_by_threshold(changes)
            score = gain - CONFIDENCE_Z * np.sqrt(variance)
            score[:, :-1] -= self.line_penalty / 2
            row, cut = divmod(int(score.argmax()), score.shape[1])
            if score[row, cut] > 0:
                yield PolicyLine(steps[row].option, (*steps[row].tests, *self._cuts[cut : cut + 1]))
            if not self._cuts:
                return
            # A line that loses on the whole may still hold a corner that gains, and large regions hold more corners.
            upper_bound = (gain + CONFIDENCE_Z * np.sqrt(variance))[:, :-1]
            best = np.argsort(-upper_bound, axis=1, kind="stable")[:, :2]
            rows, ranks = np.divmod(
                np.argsort(-np.take_along_axis(upper_bound, best, 1), axis=None, kind="stable")[:BEAM_WIDTH],
                best.shape[1],
            )
            cuts = [self._cuts[each] for each in best[rows, ranks].tolist()]
            steps = [
                PolicyLine(steps[row].option, (*steps[row].tests, cut)) for row, cut in zip(rows, cuts, strict=True)
            ]
            changes = changes[:, rows] * np.array([cut(self.advantages.facts) for cut in cuts])
