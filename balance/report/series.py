"""What a chart or a table shows of a study: which variants, along which key, and their figures."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.report.looks import COLOURS, MARKERS, Look
from balance.study.cell import Cell
from balance.study.metrics import describe_metric
from balance.wording import words

Where = Mapping[str, Any]  # a situation: values of some swept keys, with the study's focus for the rest
MOST_LINES = len(COLOURS)
_LOOKS: WeakKeyDictionary[Comparison, dict[str, Look]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Series:
    name: str
    look: Look
    figures: Sequence[Estimate]


def find_cells_at(part: Comparison, where: Where | None = None) -> dict[str, Cell]:
    """Each variant's one cell in a situation. It is looked up where it can be, since a page asks for thousands."""
    wanted, found = {**part.plan.focus, **(where or {})}, {}
    for variant, cells in part.sweep.by_variant.items():
        if not (cell := part.sweep.neighbour(cells[0], wanted)):
            return part.plan.focused(where)
        found[variant] = cell
    return found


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


def list_drawn(part: Comparison) -> list[str]:
    """The variants that get a line: all of them, or the baseline and those that lead somewhere or in the focus."""
    if len(part.sweep.variants) <= MOST_LINES:
        return part.sweep.variants
    cells = part.plan.cells if find_ranked_key(part) else find_cells_at(part).values()
    first = [cell.variant for cell in part.ranked(cells, part.plan.metric)]
    return list(dict.fromkeys([part.plan.baseline, *first]))[:MOST_LINES]


def say_undrawn(part: Comparison) -> str:
    """A sentence for a caption, if some variants have no line."""
    shown, count = len(list_drawn(part)), len(part.sweep.variants)
    which = f"the baseline and the {shown - 1} with the {words.name_extreme(part.plan.metric)}"
    return f" Of {count} variants, only {which} are drawn; the CSV has all." if shown < count else ""


def list_drawn_cells(part: Comparison, where: Where | None = None) -> list[Cell]:
    cells = find_cells_at(part, where)
    return [cells[variant] for variant in list_drawn(part) if not cells[variant].unavailable]


def is_ranked(part: Comparison, key: str) -> bool:
    """Names in no order, such as weapons, are ranked rather than joined by lines."""
    values = part.sweep.values[key]
    return key.endswith(("weapon", "rule")) or (len(values) > 12 and part.sweep.size_of(key, values[0]) is None)


def list_axes(part: Comparison) -> list[str]:
    """The swept keys worth an axis, the longest first; of equals, those that all variants have, and with an order."""
    lengths = {name: len(values) for name, values in part.sweep.values.items() if len(values) > 1}
    unordered = {name for name in lengths if part.sweep.size_of(name, part.sweep.values[name][0]) is None}
    shared, common = part.sweep.shared, part.common
    return sorted(lengths, key=lambda name: (name not in shared, -lengths[name], name not in common, name in unordered))


def find_ranked_key(part: Comparison) -> str | None:
    """The key, such as weapon, that the study ranks. It then leads the answer."""
    return next((key for key in list_axes(part) if is_ranked(part, key) and key in part.sweep.shared), None)


def place_values(part: Comparison, key: str) -> tuple[list[Any], list[float]]:
    """A key's values in order, and their places on an axis."""
    sizes = {value: part.sweep.size_of(key, value) for value in part.sweep.values[key]}
    known = {value: size for value, size in sizes.items() if size is not None}
    values = sorted(known, key=known.__getitem__) if known else list(sizes)
    to_scale = len(set(known.values())) == len(values) and math.isfinite(sum(known.values()))
    return values, [known[value] for value in values] if to_scale else list(range(len(values)))


def make_series_along(part: Comparison, name: str, key: str, values: Sequence[Any], where: Where) -> list[Series]:
    def figure(cell: Cell, value: Any) -> Estimate:
        if key in cell.swept:
            return part.estimate(part.sweep.neighbour(cell, {key: value}), name)
        return part.estimate(cell, name)  # a variant that doesn't sweep the key is a level line

    cells = find_cells_at(part, where)
    found = [
        Series(each, pick_look(part, each), [figure(cells[each], value) for value in values])
        for each in list_drawn(part)
    ]
    return [series for series in found if any(each.known for each in series.figures)]


def rank_values(part: Comparison, name: str, key: str, where: Where) -> list[Any]:
    """A key's values, by the furthest that any variant takes the metric with each."""
    sign = -1 if describe_metric(name).more_is_better else 1

    def score(value: Any) -> float:
        cells = find_cells_at(part, {**where, key: value}).values()
        figures = (part.estimate(cell, name) for cell in cells if cell.swept.get(key) == value)
        return min((sign * each.value for each in figures if each.known), default=math.inf)

    return sorted(part.sweep.values[key], key=score)
