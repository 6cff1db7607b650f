"""What a chart or a table shows of a study: which variants, along which key, and their figures."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.combat.metrics import metric
from balance.report.looks import COLOURS, Look
from balance.study.cell import Cell

Where = Mapping[str, Any]  # a situation: values of some swept keys, with the study's focus for the rest
MOST_LINES = len(COLOURS)


@dataclass(frozen=True)
class Series:
    name: str
    look: Look
    figures: Sequence[Estimate]

    def columns(self) -> tuple[list[float], ...]:
        """Values, lows and highs. An endless interval is left undrawn."""
        rows = [(each.value, each.low, each.high if math.isfinite(each.high) else each.value) for each in self.figures]
        return tuple([row[place] for row in rows] for place in range(3))


def look(part: Comparison, variant: str) -> Look:
    return Look.of(part.plan.places[variant])


def drawn(part: Comparison) -> list[str]:
    """The variants that get a line: all of them, or the baseline and the best few."""
    if len(part.sweep.variants) <= MOST_LINES:
        return part.sweep.variants
    best = [cell.variant for cell in part.ranked(part.plan.focused().values(), part.plan.metric)]
    return list(dict.fromkeys([part.plan.baseline, *best]))[:MOST_LINES]


def drawn_cells(part: Comparison, where: Where | None = None) -> list[Cell]:
    cells = part.plan.focused(where)
    return [cells[variant] for variant in drawn(part) if not cells[variant].unavailable]


def is_ranked(part: Comparison, key: str) -> bool:
    """Names in no order, such as weapons, are ranked rather than joined by lines."""
    values = part.sweep.values[key]
    return key.endswith(("weapon", "rule")) or (len(values) > 12 and part.sweep.size_of(key, values[0]) is None)


def axes_of(part: Comparison) -> list[str]:
    """The swept keys worth an axis, the longest first."""
    lengths = {name: len(values) for name, values in part.sweep.values.items() if len(values) > 1}
    return sorted(lengths, key=lambda name: (name not in part.sweep.shared, -lengths[name]))


def along(part: Comparison, key: str) -> tuple[list[Any], list[float]]:
    """A key's values in order, and their places on an axis."""
    sizes = {value: part.sweep.size_of(key, value) for value in part.sweep.values[key]}
    known = {value: size for value, size in sizes.items() if size is not None}
    values = sorted(known, key=known.__getitem__) if known else list(sizes)
    to_scale = len(set(known.values())) == len(values) and math.isfinite(sum(known.values()))
    return values, [known[value] for value in values] if to_scale else list(range(len(values)))


def series_along(part: Comparison, name: str, key: str, values: Sequence[Any], where: Where) -> list[Series]:
    def figure(cell: Cell, value: Any) -> Estimate:
        if key in cell.swept:
            return part.estimate(part.sweep.neighbour(cell, {key: value}), name)
        return part.estimate(cell, name)  # a variant that doesn't sweep the key is a level line

    cells = part.plan.focused(where)
    found = [Series(each, look(part, each), [figure(cells[each], value) for value in values]) for each in drawn(part)]
    return [series for series in found if any(each.known for each in series.figures)]


def ranking(part: Comparison, name: str, key: str, where: Where) -> list[Any]:
    """A key's values, by the best figure that any variant gets from each."""
    values, sign = part.sweep.values[key], -1 if metric(name).more_is_better else 1
    series = series_along(part, name, key, values, where)
    scores = {
        value: min((sign * each.figures[place].value for each in series if each.figures[place].known), default=math.inf)
        for place, value in enumerate(values)
    }
    return sorted(values, key=scores.__getitem__)
