"""Swept values whose cells come out the very same, which shows that the key has no say between them."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from balance.analysis.comparison import Comparison
from balance.study.cell import Cell
from balance.study.idle import explain_idle_key
from balance.study.keypaths import split_path


class SameResults(NamedTuple):
    variant: str | None  # None, for a key that every variant sweeps
    key: str
    values: list[Any]
    changes_nothing: bool  # these are all of the key's values


def find_same_results(part: Comparison, cells: Iterable[Cell] | None = None) -> Iterator[SameResults]:
    """`cells` are those that were rolled, if not all. A key that the study's own warnings cover is left to them."""
    rolled = [cell for cell in (part.plan.cells if cells is None else cells) if not cell.unavailable]
    for key in part.sweep.shared:
        yield from _find_for_key(part, None, key, rolled)
    for variant in part.sweep.variants:
        own = [cell for cell in rolled if cell.variant == variant]
        for key in own[0].swept if own else ():
            if key not in part.sweep.shared:
                yield from _find_for_key(part, variant, key, own)


def _find_for_key(part: Comparison, variant: str | None, key: str, cells: Sequence[Cell]) -> Iterator[SameResults]:
    cells = [cell for cell in cells if key in cell.swept]
    groups = _group_alike_values(part, key, cells)
    if all(len(values) == 1 for values in groups) or explain_idle_key(key, cells):
        return
    if len(groups) == 1:
        yield SameResults(variant, key, groups[0], changes_nothing=True)
    elif split_path(key)[2] not in ("weapon", "like"):  # a list of weapons often has two that fire alike
        yield from (SameResults(variant, key, values, changes_nothing=False) for values in groups if len(values) > 1)


def _group_alike_values(part: Comparison, key: str, cells: Sequence[Cell]) -> list[list[Any]]:
    """The key's values, grouped where they give the same figures in every variant and every other combination."""
    results: dict[Any, list[Hashable]] = {}
    for cell in cells:
        rest = tuple(value for name, value in cell.swept.items() if name != key)
        results.setdefault(cell.swept[key], []).append((cell.variant, rest, part.get_tally(cell).fingerprint))
    groups: dict[Hashable, list[Any]] = {}
    for value, own in results.items():
        groups.setdefault(frozenset(own), []).append(value)
    return list(groups.values())
