"""Who has each trait, whether it ever changed anything, and what it makes of some sample values."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from balance.analysis.comparison import Comparison
from balance.engine.traits import USUAL, Step, Trait, Value
from balance.errors import InputError
from balance.study.cell import Cell


class Holder(NamedTuple):
    cell: Cell
    side: str
    fighter: str
    trait: Trait


def list_holders(cells: Iterable[Cell]) -> dict[str, list[Holder]]:
    """By the trait's name."""
    found: dict[str, list[Holder]] = {}
    for cell in (each for each in cells if not each.unavailable):
        for side, spec in cell.encounter.sides.items():
            for his in (each for each in spec.groups if each.count):
                for trait in his.traits:
                    found.setdefault(trait.name, []).append(Holder(cell, side, his.name, trait))
    return found


def find_idle_traits(part: Comparison, cells: Iterable[Cell] | None = None) -> Iterator[Trait]:
    """Those that changed no step in any trial. `cells` are those that were rolled, if not all."""
    for name, holders in list_holders(part.plan.cells if cells is None else cells).items():
        if not any(name in part.get_tally(each.cell).working_traits for each in holders):
            yield holders[0].trait


def work_samples(trait: Trait, name: str, step: Step) -> list[tuple[Mapping[str, Value], Value]]:
    """What one of its steps makes of each sample. There are none if it needs to know more, or changes none of them."""
    formulas = [*trait.steps[name].lets, (name, trait.steps[name].formula)]
    worked: list[tuple[Mapping[str, Value], Value]] = []
    for sample in step.samples:
        values: dict[str, Value] = {**sample, **dict(trait.keys)}
        for label, formula in formulas:
            if "rolled" in formula.calls or not set(formula.names) <= values.keys():
                return []
            try:
                values[label] = formula(values)
            except InputError:  # past a limit, at a value that the study's own fights may never reach
                return []
        worked.append((sample, values[name]))
    return worked if any(sample[USUAL] != value for sample, value in worked) else []
