"""Warnings of swept values that give the very same figures."""

import warnings
from collections.abc import Iterable

from balance.analysis.comparison import Comparison
from balance.analysis.sameness import SameResults, find_same_results
from balance.english import join_words
from balance.errors import quote_value
from balance.study.cell import Cell


def _say_same_results(part: Comparison, same: SameResults) -> str:
    if same.changes_nothing:
        text = f"{same.key} changes nothing here: its {len(same.values)} values give the very same figures"
    else:
        text = f"{same.key} = {join_words(map(quote_value, same.values), most=6)} give the very same figures"
    if same.variant is not None:
        text = f"variant {quote_value(same.variant)}: {text}"
    return f"{part.plan.title}: {text}" if part.plan.in_parts else text


def list_same_results(part: Comparison, cells: Iterable[Cell] | None = None) -> list[str]:
    """`cells` are those that were rolled, if not all."""
    return [_say_same_results(part, each) for each in find_same_results(part, cells)]


def warn_of_same_results(part: Comparison, cells: Iterable[Cell] | None = None) -> None:
    for each in list_same_results(part, cells):
        warnings.warn(each, stacklevel=4)
