"""Each variant's figures as a line for a chart or a table, with the look that it keeps throughout."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.analysis.situations import Where, find_cells_at, list_drawn
from balance.report.looks import COLOURS, MARKERS, Look
from balance.study.cell import Cell

_LOOKS: WeakKeyDictionary[Comparison, dict[str, Look]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Series:
    name: str
    look: Look
    figures: Sequence[Estimate]


def pick_look(part: Comparison, variant: str) -> Look:
    """A variant keeps its look from part to part, unless another line in the same chart has that colour or marker."""
    if part not in _LOOKS:
        looks = {each: Look.of(part.plan.places[each]) for each in part.sweep.variants}
        lines = list_drawn(part)
        for trait, choices in (("colour", COLOURS), ("marker", MARKERS)):
            taken = [getattr(looks[each], trait) for each in lines]
            spare = (choice for choice in choices if choice not in taken)
            for place, each in enumerate(lines):
                if taken[place] in taken[:place]:
                    looks[each] = replace(looks[each], **{trait: next(spare)})
        _LOOKS[part] = looks
    return _LOOKS[part][variant]


def make_series_along(part: Comparison, name: str, key: str, values: Sequence[Any], where: Where) -> list[Series]:
    def estimate_at(cell: Cell, value: Any) -> Estimate:
        if key in cell.swept:
            return part.estimate(part.sweep.find_neighbour(cell, {key: value}), name)
        return part.estimate(cell, name)  # a variant that doesn't sweep the key is a level line

    cells = find_cells_at(part, where)
    found = [
        Series(each, pick_look(part, each), [estimate_at(cells[each], value) for value in values])
        for each in list_drawn(part)
    ]
    return [series for series in found if any(each.known for each in series.figures)]
