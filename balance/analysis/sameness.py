"""Swept values whose cells come out the very same, which shows that the key has no say between them."""

import warnings
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from balance.analysis.comparison import Comparison
from balance.english import join_words
from balance.errors import quoted
from balance.study.cell import Cell
from balance.study.idle import why_idle
from balance.study.keypaths import split


def list_same_results(part: Comparison, cells: Iterable[Cell] | None = None) -> list[str]:
    """`cells` are those that were rolled, if not all. A key that the study's own warnings cover is left to them."""
    rolled = [cell for cell in (part.plan.cells if cells is None else cells) if not cell.unavailable]
    found = [each for key in part.sweep.shared for each in _describe(part, key, rolled)]
    for variant in part.sweep.variants:
        own = [cell for cell in rolled if cell.variant == variant]
        keys = (key for key in (own[0].swept if own else ()) if key not in part.sweep.shared)
        found += [f"variant {quoted(variant)}: {each}" for key in keys for each in _describe(part, key, own)]
    return [f"{part.plan.title}: {each}" if part.plan.in_parts else each for each in found]


def warn_of_same_results(part: Comparison, cells: Iterable[Cell] | None = None) -> None:
    for each in list_same_results(part, cells):
        warnings.warn(each, stacklevel=4)


def _describe(part: Comparison, key: str, cells: Sequence[Cell]) -> Iterator[str]:
    cells = [cell for cell in cells if key in cell.swept]
    groups = _group_alike_values(part, key, cells)
    if all(len(values) == 1 for values in groups) or why_idle(key, cells):
        return
    if len(groups) == 1:
        yield f"{key} changes nothing here: its {len(groups[0])} values give the very same figures"
    elif split(key)[2] not in ("weapon", "like"):  # a list of weapons often has two that fire alike
        for values in (each for each in groups if len(each) > 1):
            yield f"{key} = {join_words(map(quoted, values), most=6)} give the very same figures"


def _group_alike_values(part: Comparison, key: str, cells: Sequence[Cell]) -> list[list[Any]]:
    """The key's values, grouped where they give the same figures in every variant and every other combination."""
    results: dict[Any, list[Hashable]] = {}
    for cell in cells:
        rest = tuple(value for name, value in cell.swept.items() if name != key)
        results.setdefault(cell.swept[key], []).append((cell.variant, rest, part.tally(cell).fingerprint))
    groups: dict[Hashable, list[Any]] = {}
    for value, own in results.items():
        groups.setdefault(frozenset(own), []).append(value)
    return list(groups.values())
