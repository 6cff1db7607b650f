"""The smallest value of a key that meets a goal. Every value is tried in order, so results need not be monotonic."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from balance.analysis import words
from balance.analysis.comparison import Comparison
from balance.analysis.estimate import UNKNOWN, Estimate
from balance.analysis.tables import Row
from balance.analysis.verdicts import FAILS, PASSES, outcome
from balance.errors import InputError, quoted
from balance.keys import unknown_key
from balance.kinds import slug
from balance.study.cell import Cell
from balance.study.checks import Check

MOST_VALUES = 301
GLANCE = 8192  # trials that are enough to pass over a hopeless value
HOPELESS = 3  # times the half-width: about six standard errors


def tuned(part: Comparison, variant: str, key: str, metric: str, at_least: Any, at_most: Any) -> Iterator[Row]:
    goal = {"name": "goal", "variant": variant, "metric": metric, "at_least": at_least, "at_most": at_most}
    check = Check(**goal)
    cells, key = part.sweep.by_variant[part.sweep.variant(variant)], slug(key, "_")
    metric = check.metric_in(cells)
    if key not in (keys := cells[0].keys):
        raise InputError(f"variant {quoted(cells[0].variant)}: {unknown_key(key, keys)}")
    values = [keys[key].show(value) for value in islice(keys[key].kind.ascending(), MOST_VALUES)]
    if not values:
        raise InputError(f"{key} is {keys[key].accepts}; only a number or a die code can be tuned")
    glance = Comparison(
        part.plan, part.simulator, replace(part.effort, trials=min(GLANCE, part.effort.trials), precision=None)
    )
    situations = {tuple(item for item in cell.swept.items() if item[0] != key): cell for cell in cells}
    for situation, cell in situations.items():
        found, figure, close = _search(part, glance, cell, key, values, metric, check)
        notes = (
            []
            if found is not None
            else [f"none from {values[0]} to {values[-1]} {'surely ' * bool(close)}meets the goal"]
        )
        notes += [f"too close to call: {words.joined(close)}"] if close else []
        yield {
            "variant": cell.variant,
            **dict(situation),
            key: found,
            "metric": metric,
            **figure.figures(),
            "note": "; ".join(notes),
        }


def _search(
    part: Comparison, glance: Comparison, cell: Cell, key: str, values: list[Any], metric: str, goal: Check
) -> tuple[Any, Estimate, list[Any]]:
    close: list[Any] = []
    for value in values:
        try:
            tried = cell.changed({key: value})
        except InputError:  # such as a magazine smaller than `loaded`
            continue
        rough = glance.estimate(tried, metric)
        low, high = (rough.value + HOPELESS * (end - rough.value) for end in (rough.low, rough.high))
        if tried.unavailable or outcome(replace(rough, low=low, high=high), goal.at_least, goal.at_most) == FAILS:
            continue
        figure = part.estimate(tried, metric)
        result = outcome(figure, goal.at_least, goal.at_most)
        if result == PASSES:
            return value, figure, close
        if result != FAILS and figure.known:
            close.append(value)
    return None, UNKNOWN, close
