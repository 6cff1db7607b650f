"""Whether a goal is met, and how far a key can rise before it no longer is."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import dropwhile, islice
from typing import Any

from balance.analysis import phrases, words
from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.analysis.gaps import apart, left_out, who
from balance.analysis.tuning import MOST_VALUES
from balance.analysis.verdicts import FAILS, PASSES, SHORT_SEARCH, UNDECIDED, outcome
from balance.engine.metrics import metric
from balance.english import show_value
from balance.errors import InputError, named
from balance.study.cell import Cell
from balance.study.checks import Check

YES, NO, CLOSE, CUT_OFF, UNKNOWN = "yes", "no", "too close to call", "too many unfinished", "no figure"
SHORT = "search too short"
_MISSED = {"at least": "under", "at most": "over"}


@dataclass(frozen=True)
class Limit:
    place: int  # among the key's values; -1 when even the least is too much
    value: Any
    doubt: str  # why the next value may do too
    at_the_end: bool  # the key goes no higher

    def __str__(self) -> str:
        return "none" if self.place < 0 else show_value(self.value) + " or more" * self.at_the_end


def _changed(cell: Cell, key: str, value: Any) -> Cell | None:
    try:
        return cell.changed({key: value})
    except InputError:  # such as a side with nobody on it
        return None


class Goal:
    def __init__(self, part: Comparison, name: str, at_least: Any, at_most: Any) -> None:
        check = Check(at_least=at_least, at_most=at_most)
        self.part, self.name, self.at_least, self.at_most = part, name, check.at_least, check.at_most
        bounds = {"at least": check.at_least, "at most": check.at_most}
        self.bounds = {word: bound for word, bound in bounds.items() if bound is not None}
        for word, bound in self.bounds.items():
            if metric(name).probability and not 0 <= bound <= 1:
                raise InputError(f'{word} {bound:g}: a chance lies between 0 and 1, as in 0.25 or "25%"')

    def _stated(self, met: bool = True) -> str:
        chance = metric(self.name).probability
        limits = (
            f"{word if met else _MISSED[word]} " + (f"{100 * bound:g}%" if chance else f"{bound:g}")
            for word, bound in self.bounds.items()
        )
        return f"{words.noun(self.name)} is {(' and ' if met else ' or ').join(limits)}"

    def figure(self, cell: Cell) -> str:
        """Never rounded on to a bound that it isn't on."""
        bounds = (Estimate(bound, bound, bound) for bound in self.bounds.values())
        return apart(self.name, self.part.estimate(cell, self.name), *bounds)[0]

    def unfinished(self, cell: Cell) -> float:
        """The share of fights that were cut off, in any of which the thing might yet have happened."""
        still_open = cell.encounter.two_sided and metric(self.name).probability and self.name != "p_draw"
        return self.part.estimate(cell, "p_draw").value if still_open else 0

    def standing(self, cell: Cell | None) -> str:
        figure = self.part.estimate(cell, self.name)
        if cell is None or not figure.known:
            return UNKNOWN
        if not self.part.is_reliable(cell):
            return SHORT
        cut_off = self.unfinished(cell)
        at_the_finish = replace(figure, high=min(figure.high + cut_off, 1)) if cut_off else figure
        doubt = CUT_OFF if cut_off > figure.high - figure.low else CLOSE
        return {PASSES: YES, FAILS: NO, UNDECIDED: doubt}[outcome(at_the_finish, self.at_least, self.at_most)]

    def limit(self, cell: Cell, key: str) -> Limit:
        """The greatest value that surely meets the goal, of a key that makes it harder as it rises."""
        declared = cell.keys[named(key, cell.keys, "key")]
        rising = (declared.show(value) for value in islice(declared.kind.ascending(), MOST_VALUES))
        values = list(dropwhile(lambda value: _changed(cell, key, value) is None, rising))
        if not values:
            raise InputError(f"{key} is {declared.accepts}; only a number or a die code can be raised")

        @cache
        def standing(place: int) -> str:
            return self.standing(_changed(cell, key, values[place]))

        # From the cell's own value, so that the limit can't contradict its verdict; then in ever longer strides.
        low, high, stride = 0, values.index(own) if (own := cell.value(key)) in values else 0, 1
        while high < len(values) and standing(high) == YES:
            low, high, stride = high + 1, min(high + stride, len(values)), 2 * stride
        past = bisect_left(range(len(values)), True, low, high, key=lambda place: standing(place) != YES)
        after = standing(past) if past < len(values) else ""
        doubt = f"at {show_value(values[past])}, {after}" if after in (CLOSE, CUT_OFF, SHORT) else ""
        return Limit(past - 1, values[past - 1] if past else None, doubt, not after)

    def sentences(self, cells: list[Cell]) -> Iterator[str]:
        standings = {cell: self.standing(cell) for cell in cells}

        def those(standing: str) -> str:
            return who(cell for cell in cells if standings[cell] == standing)

        if those(YES):
            yield f"Yes: {self._stated()} with {those(YES)}."
        elif those(CUT_OFF) or those(SHORT):
            yield f"It can't be said yet whether {self._stated()}."
        elif those(CLOSE):
            yield f"It is too close to call whether {self._stated()}."
        elif those(NO):
            yield f"No: {self._stated(met=False)} with {those(NO)}."
        else:
            yield f"There is no figure to say whether {self._stated()}."
        if those(CUT_OFF):
            yield f"With {those(CUT_OFF)}, too many fights were cut off unfinished to tell. Allow more rounds."
        if those(CLOSE):
            yield f"With {those(CLOSE)}, the luck of the dice could put it on either side. More trials may settle it."
        if those(SHORT):
            yield SHORT_SEARCH
        yield from left_out(cells)


def farthest(key: str, limits: dict[Cell, Limit]) -> Iterator[str]:
    if not limits:
        return
    most = max(limits.values(), key=lambda limit: limit.place)
    level = {cell: limit for cell, limit in limits.items() if limit.place == most.place}
    doubts = "; ".join(dict.fromkeys(limit.doubt for limit in level.values() if limit.doubt))
    if most.place < 0:
        yield f"The goal is not {'surely ' * bool(doubts)}met even with the lowest {phrases.key_name(key)}."
    else:
        reach = phrases.phrase(key, most.value) + ", the most that was tried" * most.at_the_end
        yield f"With {who(level)}, the goal is met up to {reach}" + (f" ({doubts})." if doubts else ".")
