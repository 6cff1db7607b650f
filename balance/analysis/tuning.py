"""The smallest value of a key that meets a goal. Every value is tried in order, so results need not be monotonic."""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from balance.analysis.comparison import Comparison
from balance.analysis.estimate import UNKNOWN, Estimate
from balance.analysis.tables import Row
from balance.analysis.verdicts import FAILS, PASSES, outcome
from balance.english import join_words
from balance.errors import InputError, quoted
from balance.keys import unknown_key
from balance.study.cell import Cell
from balance.study.checks import Check
from balance.study.idle import why_idle
from balance.study.keypaths import overridden

MOST_VALUES = 301
MOST_AT_BEST_PLAY = 61  # since each value is searched afresh
GLANCE = 8192  # trials that are enough to pass over a hopeless value
HOPELESS = 3  # times the half-width: about six standard errors


def tuned(part: Comparison, variant: str, key: str, metric: str, at_least: Any, at_most: Any) -> Iterator[Row]:
    goal = {"name": "goal", "variant": variant, "metric": metric, "at_least": at_least, "at_most": at_most}
    check = Check(**goal)
    cells, key = part.sweep.by_variant[part.sweep.variant(variant)], part.sweep.path(key)
    metric = check.metric_in(cells)
    if key not in (keys := cells[0].keys):
        raise InputError(f"variant {quoted(cells[0].variant)}: {unknown_key(key, keys)}")
    most = MOST_AT_BEST_PLAY if any(cell.encounter.searchers for cell in cells) else MOST_VALUES
    values = [keys[key].show(value) for value in islice(keys[key].kind.ascending(), most + 1)]
    if not values:
        raise InputError(f"{key} is {keys[key].accepts}; only a number or a die code can be tuned")
    if idle := why_idle(key, cells):
        warnings.warn(idle, stacklevel=1)
    glance = Comparison(
        part.plan, part.simulator, replace(part.effort, trials=min(GLANCE, part.effort.trials), precision=None)
    )
    # A swept key that the tuned one replaces, as distance does range, makes no situations.
    situations = {
        tuple(item for item in overridden(cell.swept, {key: True}).items() if item[0] != key): cell for cell in cells
    }
    searches = {
        situation: _search(part, glance, cell, key, values[:most], metric, check)
        for situation, cell in situations.items()
    }
    if not any(search.judged for search in searches.values()):
        raise InputError(f"no value of {key} could be tried: {next(iter(searches.values())).why}")
    for situation, search in searches.items():
        yield {
            "variant": cells[0].variant,
            **dict(situation),
            key: search.found,
            "metric": metric,
            **search.figure.figures(),
            "note": "; ".join(search.notes(stopped=most * (len(values) > most))),
        }


@dataclass
class _Search:
    found: Any = None
    figure: Estimate = field(default_factory=lambda: UNKNOWN)
    judged: list[Any] = field(default_factory=list)
    close: list[Any] = field(default_factory=list)
    untried: dict[Any, str] = field(default_factory=dict)  # each with the reason
    last: Any = None
    reliable: bool = True

    @property
    def why(self) -> str:
        return next(iter(self.untried.values()))

    def notes(self, stopped: int) -> Iterator[str]:
        if not self.judged:
            yield f"no value could be tried ({self.why})"
            return
        if self.found is None:
            yield f"none from {self.judged[0]} to {self.judged[-1]} {'surely ' * bool(self.close)}meets the goal"
            if stopped:
                yield f"stopped at {self.last}, after {stopped} values, and larger ones were not tried"
        if not self.reliable:
            yield "the search for best play was too short to trust"
        if self.close:
            yield f"too close to call: {join_words(self.close)}"
        if self.untried:
            yield f"could not try {join_words(self.untried, most=4)} ({self.why})"


def _search(
    part: Comparison, glance: Comparison, cell: Cell, key: str, values: list[Any], metric: str, goal: Check
) -> _Search:
    search = _Search()
    for value in values:
        search.last = value
        try:
            tried = cell.changed({key: value})
        except InputError as error:  # such as a magazine smaller than `loaded`
            search.untried[value] = str(error)
            continue
        if tried.unavailable:
            search.untried[value] = f"unavailable: {tried.unavailable}"
            continue
        rough = glance.unbounded(tried, metric)
        figure = rough if _hopeless(rough, goal) else part.unbounded(tried, metric)
        if not figure.known:
            search.untried[value] = f"there is no figure for {metric}"
            continue
        search.judged.append(value)
        search.reliable &= part.is_reliable(tried)
        result = outcome(figure, goal.at_least, goal.at_most)
        if result == PASSES:
            search.found, search.figure = value, figure
            break
        if result != FAILS:
            search.close.append(value)
    return search


def _hopeless(rough: Estimate, goal: Check) -> bool:
    if math.isinf(rough.value):
        low, high = rough.low / HOPELESS, rough.high
    else:
        low, high = (rough.value + HOPELESS * (end - rough.value) for end in (rough.low, rough.high))
    return outcome(replace(rough, low=low, high=high), goal.at_least, goal.at_most) == FAILS
