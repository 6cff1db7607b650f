"""Warnings of swept values that give the very same figures, and of traits that changed nothing."""

import warnings
from collections.abc import Iterable

from balance.analysis.comparison import Comparison
from balance.analysis.sameness import SameResults, find_same_results
from balance.analysis.traits import find_idle_traits
from balance.engine.traits import Trait
from balance.english import join_words
from balance.errors import quote_value
from balance.study.cell import Cell


def _say_same_results(same: SameResults) -> str:
    if same.changes_nothing:
        text = f"{same.key} changes nothing here: its {len(same.values)} values give the very same figures"
    else:
        text = f"{same.key} = {join_words(map(quote_value, same.values), most=6)} give the very same figures"
    if same.variant is not None:
        text = f"variant {quote_value(same.variant)}: {text}"
    return text


def _say_idle_trait(trait: Trait) -> str:
    name, steps = quote_value(trait.name), join_words(f"`{each}`" for each in trait.steps)
    return f"the trait {name} changed nothing in any trial: {steps} always came out as usual, or never came up"


def list_same_results(part: Comparison, cells: Iterable[Cell] | None = None) -> list[str]:
    """`cells` are those that were rolled, if not all."""
    rolled = None if cells is None else list(cells)
    found = [
        *map(_say_same_results, find_same_results(part, rolled)),
        *map(_say_idle_trait, find_idle_traits(part, rolled)),
    ]
    return [f"{part.plan.title}: {each}" if part.plan.in_parts else each for each in found]


def warn_of_same_results(part: Comparison, cells: Iterable[Cell] | None = None) -> None:
    for each in list_same_results(part, cells):
        warnings.warn(each, stacklevel=4)
