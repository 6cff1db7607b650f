"""A list of tactics as the search holds it: options by number, each behind a few simple tests."""

from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from balance.dice.pools import Array
from balance.engine.declaration import CONDITION_NAMES
from balance.formula import Formula, Sort

MOST_LINES = 10
OWN_KEYS = 0  # the option that he falls back on
_LEAST = {"round": 1, "rounds_left": 1, "enemies": 1, "allies": 1}

Facts: TypeAlias = Mapping[str, Array]  # by the names that conditions use, a value for each of some moments


class Cut(NamedTuple):
    """`name` is at least `at`, or else is under it."""

    name: str
    at_least: bool
    at: int

    def __call__(self, facts: Facts) -> Array:
        return facts[self.name] >= self.at if self.at_least else facts[self.name] < self.at


class Step(NamedTuple):
    option: int
    tests: tuple[Cut | Formula, ...] = ()  # all must hold

    def condition(self, rounds: int) -> str:
        """As a formula, which is empty when the line is always taken."""
        written = [each.text for each in self.tests if isinstance(each, Formula)]
        cuts = [_from_the_nearer_end(each, rounds) for each in self.tests if isinstance(each, Cut)]
        names = dict.fromkeys(cut.name for cut in cuts)
        return " and ".join([*written, *(_between(name, [cut for cut in cuts if cut.name == name]) for name in names)])


Plan: TypeAlias = tuple[Step, ...]


def _from_the_nearer_end(cut: Cut, rounds: int) -> Cut:
    late = cut.name == "round" and cut.at > max(2, rounds // 2 + 1)
    return Cut("rounds_left", not cut.at_least, rounds - cut.at + 2) if late else cut


def _between(name: str, cuts: list[Cut]) -> str:
    if CONDITION_NAMES[name] is Sort.FLAG:
        return " and ".join(name if cut.at_least else f"not {name}" for cut in cuts)
    least = _LEAST.get(name, 0)
    low = max((cut.at for cut in cuts if cut.at_least), default=least)
    high = min((cut.at - 1 for cut in cuts if not cut.at_least), default=None)
    if high is None:
        return f"{name} >= {low}"
    return f"{name} == {low}" if low == high else f"{name} <= {high}" if low == least else f"{low} <= {name} <= {high}"


def taken(plan: Plan, facts: Facts, ready: Array) -> Array:
    """Which line is taken at each moment; past the last, none is. `ready` has a row for each option."""
    line = np.full(ready.shape[1], len(plan), np.int8)
    for number in reversed(range(len(plan))):
        holds = ready[plan[number].option]
        for test in plan[number].tests:
            holds = holds & test(facts)
        line += (number - line) * holds
    return line


def chosen(plan: Plan, facts: Facts, ready: Array) -> Array:
    """The option that is taken at each moment."""
    return np.array([*(step.option for step in plan), OWN_KEYS], np.int16).take(taken(plan, facts, ready))


def asking_only(plan: Plan, names: Container[str]) -> Plan:
    """The lines that test nothing but thresholds on these."""
    return tuple(step for step in plan if all(isinstance(test, Cut) and test.name in names for test in step.tests))


def length(plan: Plan) -> float:
    """How much there is to remember."""
    return sum(1 + len(step.tests) for step in plan) / 2


def shorter(plan: Plan) -> Iterator[Plan]:
    """With one line less, or one test less."""
    for number, step in enumerate(plan):
        before, after = plan[:number], plan[number + 1 :]
        yield (*before, *after)
        for test in step.tests:
            yield (*before, Step(step.option, tuple(each for each in step.tests if each != test)), *after)


def nudged(plan: Plan, cuts: Mapping[str, Array]) -> Iterator[Plan]:
    """With one threshold moved to the next of `cuts`."""
    for number, step in enumerate(plan):
        for test in (each for each in step.tests if isinstance(each, Cut)):
            places = cuts[test.name].tolist()[1:] if test.name in cuts else []
            for at in [each for each in places if each < test.at][-1:] + [each for each in places if each > test.at][
                :1
            ]:
                tests = tuple(test._replace(at=at) if each == test else each for each in step.tests)
                yield (*plan[:number], Step(step.option, tests), *plan[number + 1 :])
