"""The smallest value of a key that meets a goal. Every value is tried in order, so results need not be monotonic."""

import math
import warnings
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

from balance.analysis.comparison import Comparison
from balance.analysis.estimate import UNKNOWN, Estimate
from balance.analysis.verdicts import FAILS, PASSES, decide_outcome
from balance.errors import InputError, quote_value
from balance.keys import refuse_unknown_key
from balance.study.cell import Cell
from balance.study.checks import Check
from balance.study.idle import explain_idle_key
from balance.study.keypaths import override

MOST_VALUES = 301
MOST_AT_BEST_PLAY = 61  # since each value is searched afresh
GLANCE = 8192  # trials that are enough to pass over a hopeless value
AT_ONCE = 8  # values that are glanced at in one block
HOPELESS = 3  # times the half-width: about six standard errors


@dataclass
class ValueSearch:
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


class Tuning(NamedTuple):
    variant: str
    key: str
    metric: str
    searches: dict[tuple[tuple[str, Any], ...], ValueSearch]  # by situation
    stopped_after: int  # so many values, if the key has more; or else 0


def tune_key(part: Comparison, variant: str, key: str, metric: str, at_least: Any, at_most: Any) -> Tuning:
    goal = {"name": "goal", "variant": variant, "metric": metric, "at_least": at_least, "at_most": at_most}
    check = Check(**goal)
    cells, key = part.sweep.by_variant[part.sweep.find_variant(variant)], part.sweep.spell_path(key)
    metric = check.find_metric_in(cells)
    if key not in (keys := cells[0].keys):
        raise InputError(f"variant {quote_value(cells[0].variant)}: {refuse_unknown_key(key, keys)}")
    most = MOST_AT_BEST_PLAY if any(cell.encounter.searchers for cell in cells) else MOST_VALUES
    values = [keys[key].show(value) for value in islice(keys[key].kind.list_ascending(), most + 1)]
    if not values:
        raise InputError(f"{key} is {keys[key].accepts}; only a number or a die code can be tuned")
    if idle := explain_idle_key(key, cells):
        warnings.warn(idle, stacklevel=1)
    glance = Comparison(
        part.plan, part.simulator, replace(part.effort, trials=min(GLANCE, part.effort.trials), precision=None)
    )
    # A swept key that the tuned one replaces, as distance does range, makes no situations.
    situations = {
        tuple(item for item in override(cell.swept, {key: True}).items() if item[0] != key): cell for cell in cells
    }
    searches = {situation: ValueSearch() for situation in situations}
    for start in range(0, len(values[:most]), AT_ONCE):
        going = [(searches[place], cell) for place, cell in situations.items() if searches[place].found is None]
        batch = [
            (search, value, _change(cell, key, value))
            for search, cell in going
            for value in values[:most][start : start + AT_ONCE]
        ]
        glance.look_ahead(tried for *_, tried in batch if isinstance(tried, Cell))
        for search, value, tried in batch:
            if search.found is None:
                _judge_value(part, glance, search, value, tried, metric, check)
    if not any(search.judged for search in searches.values()):
        raise InputError(f"no value of {key} could be tried: {next(iter(searches.values())).why}")
    stopped_after = most if len(values) > most else 0
    return Tuning(cells[0].variant, key, metric, searches, stopped_after)


def _change(cell: Cell, key: str, value: Any) -> Cell | str:
    """The cell with this value, or why it can't be tried."""
    try:
        tried = cell.change({key: value})
    except InputError as error:  # such as a magazine smaller than `loaded`
        return str(error)
    return f"unavailable: {tried.unavailable}" if tried.unavailable else tried


def _judge_value(
    part: Comparison, glance: Comparison, search: ValueSearch, value: Any, tried: Cell | str, metric: str, goal: Check
) -> None:
    search.last = value
    if isinstance(tried, str):
        search.untried[value] = tried
        return
    rough = glance.estimate_unbounded(tried, metric)
    figure = rough if _is_hopeless(rough, goal) else part.estimate_unbounded(tried, metric)
    if not figure.known:
        search.untried[value] = f"there is no figure for {metric}"
        return
    search.judged.append(value)
    search.reliable &= part.is_reliable(tried)
    result = decide_outcome(figure, goal.at_least, goal.at_most)
    if result == PASSES:
        search.found, search.figure = value, figure
    elif result != FAILS:
        search.close.append(value)


def _is_hopeless(rough: Estimate, goal: Check) -> bool:
    if math.isinf(rough.value):
        low, high = rough.low / HOPELESS, rough.high
    else:
        low, high = (rough.value + HOPELESS * (end - rough.value) for end in (rough.low, rough.high))
    return decide_outcome(replace(rough, low=low, high=high), goal.at_least, goal.at_most) == FAILS
