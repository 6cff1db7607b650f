"""Arithmetic on values that are one number for every trial, or an array with one for each.

A plain number stays plain, so that what is the same in every trial costs nothing, and arrays stay narrow.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from balance.dice.codes import NO_DICE, DieCode, PerTrial, is_zero
from balance.dice.pools import Array

if TYPE_CHECKING:
    from typing_extensions import TypeIs

    def varies(value: object) -> TypeIs[Array]:
        """Whether a value differs from trial to trial."""

else:  # it is asked so often that it must not be a Python function
    varies = partial(type.__instancecheck__, np.ndarray)

V = TypeVar("V", PerTrial, DieCode)
_LONG, _FEW_VALUES, _MOST_COUNTED = 4096, 16, 32_000


def anywhere(mask: PerTrial) -> bool:
    if mask is False or mask is True:
        return mask
    return bool(np.count_nonzero(mask) if varies(mask) else mask)


def everywhere(mask: PerTrial) -> bool:
    return bool(np.count_nonzero(mask) == mask.size if varies(mask) else mask)


def no(mask: PerTrial) -> PerTrial:
    return ~mask if varies(mask) else not mask


def both(first: PerTrial, second: PerTrial) -> PerTrial:
    if not varies(first):
        return second if first else False
    return first & second if varies(second) else first if second else False


def one_of(first: PerTrial, second: PerTrial) -> PerTrial:
    if not varies(first):
        return True if first else second
    return first | second if varies(second) else True if second else first


def ones(mask: PerTrial) -> PerTrial:
    """True as 1."""
    return mask.astype(np.int16) if varies(mask) else int(mask)


def where(mask: PerTrial, amount: PerTrial) -> PerTrial:
    """The amount where the mask holds, and 0 elsewhere."""
    if not varies(mask):
        return amount if mask else 0
    return amount * mask if varies(amount) else mask.astype(np.int32) * amount if amount else 0


def either(mask: PerTrial, chosen: V, otherwise: V) -> V:
    """`np.where` for whole numbers, without its branches: several times faster on random masks."""
    if not varies(mask):
        return chosen if mask else otherwise
    if isinstance(chosen, DieCode):
        return DieCode(either(mask, chosen.dice, otherwise.dice), either(mask, chosen.pips, otherwise.pips))
    return where(mask, chosen) if is_zero(otherwise) else otherwise + where(mask, chosen - otherwise)


def pick(index: PerTrial, values: Sequence[V]) -> V:
    """One of a few values, by its place among them."""
    if not varies(index):
        return values[index]
    picked = values[0]
    for place, value in enumerate(values[1:], 1):
        if value is not picked:
            picked = either(index == place, value, picked)
    return picked


def _as_arrays(first: PerTrial, second: PerTrial) -> tuple[PerTrial, PerTrial]:
    """numpy finds the larger of two long arrays many times faster than that of an array and a number."""
    if not varies(first):
        first, second = second, first
    if varies(second) or not varies(first):
        return first, second
    return first, first.dtype.type(second) if first.size < _LONG else np.full(first.shape, second, first.dtype)


def larger(first: PerTrial, second: PerTrial) -> PerTrial:
    return np.maximum(*_as_arrays(first, second)) if varies(first) or varies(second) else max(first, second)


def smaller(first: PerTrial, second: PerTrial) -> PerTrial:
    return np.minimum(*_as_arrays(first, second)) if varies(first) or varies(second) else min(first, second)


def wrap_round(rank: PerTrial, count: PerTrial) -> PerTrial:
    """A rank in a row of `count`, going round again past its end. Remainders are slow, and seldom needed."""
    return rank if everywhere(rank < count) else rank % count


def find_bounds(value: PerTrial) -> tuple[int, int]:
    if not varies(value):
        return int(value), int(value)
    return int(value.item(value.argmin())), int(value.item(value.argmax()))  # quicker than min and max


def split_values(value: PerTrial) -> Iterator[tuple[Any, PerTrial]]:
    """Each value that some trial has, and which trials have it."""
    if not varies(value):
        yield value, True
        return
    least, most = value.item(value.argmin()), value.item(value.argmax())
    if least == most:
        yield least, True
        return
    if isinstance(least, int) and most - least > _FEW_VALUES:
        present = np.bincount(value.astype(np.intp) - least).nonzero()[0] + least
        yield from ((each, value == each) for each in present.tolist())
        return
    for each in range(least, most + 1) if isinstance(least, int) else np.unique(value).tolist():
        if np.count_nonzero(mask := value == each):
            yield each, mask


def list_combinations(*values: PerTrial) -> tuple[list[tuple[int, ...]], PerTrial]:
    """The combinations of some whole numbers that occur, and the place of each trial's own in that list."""
    ends = [find_bounds(value) for value in values]
    sizes = [most - least + 1 for least, most in ends]
    if max(sizes) == 1:
        return [tuple(least for least, _ in ends)], 0
    few = math.prod(sizes) <= _MOST_COUNTED
    packed: PerTrial = 0
    for value, (least, _), size in zip(values, ends, sizes, strict=True):
        if size > 1:
            packed = packed * size + np.asarray(value - least, np.int16 if few else np.intp)
    if not few:
        present, which = np.unique(packed, return_inverse=True)
    else:
        occurs = np.bincount(packed := np.asarray(packed, np.intp)) > 0
        present, which = occurs.nonzero()[0], (occurs.cumsum() - 1).take(packed)
    columns = (each + least for each, (least, _) in zip(np.unravel_index(present, sizes), ends, strict=True))
    return list(zip(*(each.tolist() for each in columns), strict=True)), which


def take_row(rows: V, rank: int) -> V:
    """One target's values, from an array with a row for each target or from a value for all of them."""
    if isinstance(rows, DieCode):
        return rows if rows is NO_DICE else DieCode(take_row(rows.dice, rank), take_row(rows.pips, rank))
    if not varies(rows) or rows.ndim < 2:
        return rows
    values = rows[rank if len(rows) > 1 else 0]
    own: PerTrial = values if len(values) > 1 and values.strides[0] else values[0].item()
    return own


def stack_rows(values: list[PerTrial]) -> Array:
    """A row for each target; one column where every trial is the same."""
    if len(values) == 1:
        return np.asarray(values[0], np.int32).reshape(1, -1)
    rows = np.empty((len(values), max(np.size(each) for each in values)), np.int32)
    for place, each in enumerate(values):
        rows[place] = each
    return rows
