"""Which part of a sweep is shown: its variants, their cells in one situation, and the keys worth an axis."""

import math
from collections.abc import Mapping
from typing import Any

from balance.analysis.comparison import Comparison
from balance.study.cell import Cell
from balance.study.metrics import describe_metric

Where = Mapping[str, Any]  # a situation: values of some swept keys, with the study's focus for the rest
MOST_LINES = 10  # in one chart, each with a colour of its own


def find_cells_at(part: Comparison, where: Where | None = None) -> dict[str, Cell]:
    """Each variant's one cell in a situation. It is looked up where it can be, since a page asks for thousands."""
    wanted, found = {**part.plan.focus, **(where or {})}, {}
    for variant, cells in part.sweep.by_variant.items():
        if not (cell := part.sweep.find_neighbour(cells[0], wanted)):
            return part.plan.find_focused_cells(where)
        found[variant] = cell
    return found


def list_drawn(part: Comparison) -> list[str]:
    """The variants that get a line: all of them, or the baseline and those that lead somewhere or in the focus."""
    if len(part.sweep.variants) <= MOST_LINES:
        return part.sweep.variants
    cells = part.plan.cells if find_ranked_key(part) else find_cells_at(part).values()
    first = [cell.variant for cell in part.rank(cells, part.plan.metric)]
    return list(dict.fromkeys([part.plan.baseline, *first]))[:MOST_LINES]


def list_drawn_cells(part: Comparison, where: Where | None = None) -> list[Cell]:
    cells = find_cells_at(part, where)
    return [cells[variant] for variant in list_drawn(part) if not cells[variant].unavailable]


def is_ranked(part: Comparison, key: str) -> bool:
    """Names in no order, such as weapons, are ranked rather than joined by lines."""
    values = part.sweep.values[key]
    return key.endswith(("weapon", "rule")) or (len(values) > 12 and part.sweep.measure_value(key, values[0]) is None)


def list_axes(part: Comparison) -> list[str]:
    """The swept keys worth an axis, the longest first; of equals, those that all variants have, and with an order."""
    lengths = {name: len(values) for name, values in part.sweep.values.items() if len(values) > 1}
    unordered = {name for name in lengths if part.sweep.measure_value(name, part.sweep.values[name][0]) is None}
    shared, common = part.sweep.shared, part.common
    return sorted(lengths, key=lambda name: (name not in shared, -lengths[name], name not in common, name in unordered))


def find_ranked_key(part: Comparison) -> str | None:
    """The key, such as weapon, that the study ranks. It then leads the answer."""
    return next((key for key in list_axes(part) if is_ranked(part, key) and key in part.sweep.shared), None)


def place_values(part: Comparison, key: str) -> tuple[list[Any], list[float]]:
    """A key's values in order, and their places on an axis."""
    sizes = {value: part.sweep.measure_value(key, value) for value in part.sweep.values[key]}
    known = {value: size for value, size in sizes.items() if size is not None}
    values = sorted(known, key=known.__getitem__) if known else list(sizes)
    to_scale = len(set(known.values())) == len(values) and math.isfinite(sum(known.values()))
    return values, [known[value] for value in values] if to_scale else list(range(len(values)))


def rank_values(part: Comparison, name: str, key: str, where: Where) -> list[Any]:
    """A key's values, by the furthest that any variant takes the metric with each."""
    sign = -1 if describe_metric(name).more_is_better else 1

    def score(value: Any) -> float:
        cells = find_cells_at(part, {**where, key: value}).values()
        figures = (part.estimate(cell, name) for cell in cells if cell.swept.get(key) == value)
        return min((sign * each.value for each in figures if each.known), default=math.inf)

    return sorted(part.sweep.values[key], key=score)
