"""Whole-number arithmetic on a plain int or on an int32 array, with a value for each trial.

Plain ints stay plain, so what is the same in every trial costs next to nothing. No result may pass LARGEST, and twice
that still fits 32 bits, so nothing wraps round unseen.
"""

from functools import reduce

import numpy as np

from balance.dice.codes import DieCode, PerTrial

LARGEST = 10**9


def check_size(value: PerTrial) -> PerTrial:
    if isinstance(value, int):
        if abs(value) > LARGEST:
            raise OverflowError
        return value
    if value.size and (value.max() > LARGEST or value.min() < -LARGEST):
        raise OverflowError
    return value.astype(np.int32, copy=False)


def as_number(value: PerTrial) -> PerTrial:
    """Any whole numbers or flags in the form that the rest expects."""
    if isinstance(value, np.ndarray) and value.ndim:
        return value.astype(np.int32, copy=False)
    return int(value)


def as_flag(value: PerTrial) -> PerTrial:
    if isinstance(value, np.ndarray) and value.ndim:
        return value.astype(bool, copy=False)
    return bool(value)


def as_code(value: DieCode) -> DieCode:
    return DieCode(as_number(value.dice), as_number(value.pips))


def _is(value: PerTrial, plain: int) -> bool:
    return isinstance(value, int) and value == plain


def add(a: PerTrial, b: PerTrial) -> PerTrial:
    return a if _is(b, 0) else b if _is(a, 0) else check_size(a + b)


def subtract(a: PerTrial, b: PerTrial) -> PerTrial:
    return a if _is(b, 0) else check_size(a - b)


def multiply(a: PerTrial, b: PerTrial) -> PerTrial:
    if _is(a, 0) or _is(b, 1):
        return a
    if _is(b, 0) or _is(a, 1):
        return b
    return check_size(a * b if isinstance(a, int) and isinstance(b, int) else np.multiply(a, b, dtype=np.int64))


def divide(a: PerTrial, b: PerTrial) -> PerTrial:
    if isinstance(b, int):
        return a // b if b else 0
    return np.asarray(a // (b + (b == 0)) * (b != 0))


def least(*values: PerTrial) -> PerTrial:
    return min(values) if all(isinstance(each, int) for each in values) else reduce(np.minimum, values)


def greatest(*values: PerTrial) -> PerTrial:
    return max(values) if all(isinstance(each, int) for each in values) else reduce(np.maximum, values)


def choose(chosen: PerTrial, test: PerTrial, other: PerTrial) -> PerTrial:
    if isinstance(test, bool):
        return chosen if test else other
    return other + (chosen - other) * as_number(test)  # several times quicker than np.where on luck


def choose_code(chosen: DieCode, test: PerTrial, other: DieCode) -> DieCode:
    return DieCode(choose(chosen.dice, test, other.dice), choose(chosen.pips, test, other.pips))


def count_pips(code: DieCode) -> PerTrial:
    return add(multiply(code.dice, 3), code.pips)


def least_code(*codes: DieCode) -> DieCode:
    return reduce(lambda a, b: _pick_code(a, b, subtract(count_pips(b), count_pips(a))), codes)


def greatest_code(*codes: DieCode) -> DieCode:
    return reduce(lambda a, b: _pick_code(a, b, subtract(count_pips(a), count_pips(b))), codes)


def _pick_code(a: DieCode, b: DieCode, lead: PerTrial) -> DieCode:
    """`a` where its lead is above 0. A tie goes to the one with more dice, so that their order never matters."""
    return choose_code(a, (lead > 0) | ((lead == 0) & (a.dice >= b.dice)), b)


def total(value: PerTrial, standing: PerTrial) -> PerTrial:
    """`standing` has a row for each engaged target."""
    return check_size(np.asarray(value * as_number(standing)).sum(axis=0, dtype=np.int64))


def highest(value: PerTrial, standing: PerTrial) -> PerTrial:
    # The first row counts even in a trial with nobody left, whose attack is never made.
    rows = np.broadcast_to(as_number(value), np.broadcast_shapes(np.shape(value), np.shape(standing)))
    return as_number(np.max(choose(rows, standing, rows[0]), axis=0))
