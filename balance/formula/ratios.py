"""Exact fractions, for the working inside INT, ROUNDDOWN and ROUNDUP. They are made of whole numbers throughout."""

from functools import reduce
from typing import NamedTuple

from balance.dice.codes import PerTrial
from balance.formula import arithmetic


class Ratio(NamedTuple):
    top: PerTrial
    bottom: PerTrial = 1  # always above 0, so that the top has the sign


def _find_sign(value: PerTrial) -> PerTrial:
    return arithmetic.as_number(value > 0) - arithmetic.as_number(value < 0)


def _cross(a: Ratio, b: Ratio) -> tuple[PerTrial, PerTrial]:
    """The two tops, once both have the same bottom."""
    return arithmetic.multiply(a.top, b.bottom), arithmetic.multiply(b.top, a.bottom)


def add(a: Ratio, b: Ratio) -> Ratio:
    return Ratio(arithmetic.add(*_cross(a, b)), arithmetic.multiply(a.bottom, b.bottom))


def negate(a: Ratio) -> Ratio:
    return Ratio(-a.top, a.bottom)


def subtract(a: Ratio, b: Ratio) -> Ratio:
    return add(a, negate(b))


def multiply(a: Ratio, b: Ratio) -> Ratio:
    return Ratio(arithmetic.multiply(a.top, b.top), arithmetic.multiply(a.bottom, b.bottom))


def divide(a: Ratio, b: Ratio) -> Ratio:
    """Dividing by 0 gives 0, as it does with //."""
    top, bottom = _cross(a, b)
    sign = _find_sign(bottom)
    return Ratio(arithmetic.multiply(top, sign), arithmetic.greatest(bottom * sign, 1))


def divide_down(a: Ratio, b: Ratio) -> Ratio:
    return Ratio(floor(divide(a, b)))


def drop_sign(a: Ratio) -> Ratio:
    return Ratio(a.top * _find_sign(a.top), a.bottom)


def choose(chosen: Ratio, test: PerTrial, other: Ratio) -> Ratio:
    return Ratio(arithmetic.choose(chosen.top, test, other.top), arithmetic.choose(chosen.bottom, test, other.bottom))


def _is_less(a: Ratio, b: Ratio) -> PerTrial:
    left, right = _cross(a, b)
    return left < right


def least(*values: Ratio) -> Ratio:
    return reduce(lambda a, b: choose(a, _is_less(a, b), b), values)


def greatest(*values: Ratio) -> Ratio:
    return reduce(lambda a, b: choose(b, _is_less(a, b), a), values)


def floor(a: Ratio) -> PerTrial:
    return a.top // a.bottom


def round_toward_zero(a: Ratio) -> PerTrial:
    return arithmetic.multiply(floor(drop_sign(a)), _find_sign(a.top))


def round_away_from_zero(a: Ratio) -> PerTrial:
    return arithmetic.multiply(-floor(negate(drop_sign(a))), _find_sign(a.top))
