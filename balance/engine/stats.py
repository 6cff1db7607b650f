"""What does not change in a fight: a fighter's own numbers, whoever he is in each trial.

A target may be a different fighter in each trial, and a block may hold several cells of a study. So a game reads every
number through a `Stat`, and never from the character, who only says what kind of fighter he is.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar, overload

import numpy as np

from balance.dice.codes import DieCode, PerTrial
from balance.engine.character import Character, SideSpec
from balance.engine.per_trial import varies

if TYPE_CHECKING:
    from balance.engine.fighter import Fighter

C = TypeVar("C")
S = TypeVar("S")
T = TypeVar("T")


class _Unlike(NamedTuple, Generic[T]):
    """The values of a stat that is not the same for everybody, by cell and then place."""

    listed: list[T]
    arrays: T  # the same, with an array in place of each number that differs


class Stat(Generic[C, T]):
    """Declared on a game's fighter, and then read like any attribute.

    `read` gives it from a character: a number, a flag, a die code, or a tuple of those. The character's `weapon` is
    the one in the fighter's hand.
    """

    def __init__(self, read: Callable[[C], T]) -> None:
        self._read: Callable[..., T] = read

    def _read_from(self, character: Character, spec: SideSpec) -> T:
        return self._read(character)

    def tabulate(self, specs: Sequence[SideSpec]) -> T | _Unlike[T]:
        by_group = [[self._read_from(group, spec) for group in spec.groups] for spec in specs]
        listed = [own[group] for own in by_group for group in specs[0].group_at]
        return listed[0] if listed.count(listed[0]) == len(listed) else _Unlike(listed, make_arrays(listed))

    @overload
    def __get__(self, fighter: None, owner: type) -> Self: ...
    @overload
    def __get__(self, fighter: "Fighter", owner: type) -> T: ...
    def __get__(self, fighter: "Fighter | None", owner: type) -> Any:
        if fighter is None:
            return self
        table = fighter.side.stats[fighter.hand][self]
        if type(table) is not _Unlike:
            return table
        index = fighter.stat_index
        return pick_from_arrays(table.arrays, index) if varies(index) else table.listed[index]


class SettingsStat(Stat[C, T], Generic[C, S, T]):
    """A stat that depends on the settings of his side too, as the number to hit does on the range."""

    def __init__(self, read: Callable[[C, S], T]) -> None:
        self._read = read

    def _read_from(self, character: Character, spec: SideSpec) -> T:
        return self._read(character, spec.settings)


class StatTables(dict[Stat[Any, Any], Any]):
    """One side's stats, each tabulated when it is first read."""

    def __init__(self, specs: Sequence[SideSpec]) -> None:
        self.specs = specs

    def __missing__(self, stat: Stat[Any, Any]) -> Any:
        table = self[stat] = stat.tabulate(self.specs)
        return table


def make_arrays(values: list[Any], narrowest: type = np.int16) -> Any:
    """Like any one of the values, but with an array in place of each number that is not the same in them all."""
    first = values[0]
    if values.count(first) == len(values):
        return first
    if isinstance(first, DieCode):
        return DieCode(
            make_arrays([each.dice for each in values], narrowest),
            make_arrays([each.pips for each in values], narrowest),
        )
    if isinstance(first, tuple):
        return tuple(make_arrays(list(each), narrowest) for each in zip(*values, strict=True))
    array = np.array(values)
    return array.astype(narrowest if abs(array).max() < 4096 else np.int32) if array.dtype.kind == "i" else array


def pick_from_arrays(arrays: Any, index: PerTrial) -> Any:
    if isinstance(arrays, DieCode):
        return DieCode(pick_from_arrays(arrays.dice, index), pick_from_arrays(arrays.pips, index))
    if isinstance(arrays, tuple):
        return tuple(pick_from_arrays(each, index) for each in arrays)
    return arrays.take(index) if varies(arrays) else arrays
