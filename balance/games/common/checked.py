"""What a rule returns is checked before it is used, so that a mistake names the rule."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from balance.dice.codes import NO_DICE, DieCode, PerTrial
from balance.dice.pools import Array
from balance.engine.per_trial import find_bounds
from balance.errors import InputError

T = TypeVar("T")
MOST_SHOTS = 100_000


class NamingRule:
    """Names a rule in whatever goes wrong inside."""

    def __init__(self, rule: str) -> None:
        self.rule = rule

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, InputError):
            raise InputError(f'rule "{self.rule}": {error}') from None
        if isinstance(error, Exception):
            hint = " A rule sees many trials at once: in place of `if`, multiply by the condition or use numpy.where."
            # numpy has no class of its own for this mistake, which is the commonest in a designer's rule.
            error.add_note(f'This came from rule "{self.rule}".' + (hint if "truth value" in str(error) else ""))
            vars(error)["from_a_rule"] = True


@contextmanager
def tolerate_rule_failures() -> Iterator[None]:
    """For rolls that no run may ever meet, which a designer's rule need not cope with. Our own faults still show."""
    try:
        yield
    except Exception as error:
        if not (isinstance(error, InputError) or hasattr(error, "from_a_rule")):
            raise


def check_type(value: object, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise InputError(f"{what} is {type(value).__name__}; expected balance.{kind.__name__}")
    return value


def _check_shape(value: object, what: str, shape: tuple[int, ...], kinds: str, expected: str) -> Array:
    array = np.asarray(value)
    if array.dtype.kind not in kinds:
        raise InputError(f"`{what}` holds {array.dtype} values; expected {expected}")
    if array.shape == shape:
        return array
    if array.ndim == len(shape) + 1 and len(array) == 1:
        array = array[0]
    if array.ndim > len(shape) or any(
        got not in (1, want) for got, want in zip(array.shape[::-1], shape[::-1], strict=False)
    ):
        layout = "a row for each target and a column" if len(shape) == 2 else "a value"
        raise InputError(
            f"`{what}` has the shape {array.shape}; expected one value, or {shape}: {layout} for each trial"
        )
    return array


def check_flags(value: object, what: str, shape: tuple[int, ...]) -> Array:
    """True or false, in an array of just this shape."""
    if isinstance(value, np.ndarray) and value.shape == shape and value.dtype == bool:
        return value
    return np.full(shape, _check_shape(value, what, shape, "b", "true or false"))


def check_counts(value: object, what: str, shape: tuple[int, ...], low: int = 0, high: int = MOST_SHOTS) -> PerTrial:
    """Whole numbers from `low` to `high`: a plain int, or an array of just this shape."""
    if isinstance(value, int) and low <= value <= high:
        return int(value)
    array = _check_shape(value, what, shape, "biu", "whole numbers")
    if array.ndim == 0 and low <= array <= high:
        return int(array)
    least, most = find_bounds(array)
    if least < low:
        raise InputError(f"`{what}` is {least}; it can't be {f'below {low}' if low else 'negative'}")
    if most > high:
        hint = " (is the gun bottomless? Give `magazine`)" if what in ("shots", "declares") else ""
        raise InputError(f"`{what}` is {most:,}, past the limit of {high:,}{hint}")
    array = array.astype(np.int32, copy=False)
    if array.shape == shape:
        return array
    return array.reshape(shape) if array.size == math.prod(shape) else np.broadcast_to(array, shape)


def check_code(value: object, what: str, shape: tuple[int, ...], low: int = -10_000) -> DieCode:
    if value is NO_DICE:
        return NO_DICE
    given = check_type(value, DieCode, f"`{what}`")
    return DieCode(
        check_counts(given.dice, what, shape, low, 10_000), check_counts(given.pips, what, shape, low, 10_000)
    )
