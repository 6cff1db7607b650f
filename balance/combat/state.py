"""What changes in a fight: whole-number columns, by fighter and trial."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from balance.combat.per_trial import varies
from balance.combat.turn import Block, Turn
from balance.dice.codes import PerTrial
from balance.dice.pools import Array


class Spot:
    """Somebody on a side, in each trial of a turn: the same place in the row, or one for each trial."""

    def __init__(self, state: "State", place: PerTrial, turn: Turn) -> None:
        self.state, self.place, self.turn = state, place, turn
        self._cells: Array | None = None

    def __bool__(self) -> bool:
        return len(self.turn) > 0

    @property
    def cells(self) -> Array:
        if self._cells is None:
            width, trials = self.turn.block.width, self.turn.trials
            self._cells = self.place.astype(np.intp) * width + (np.arange(width) if trials is None else trials)
        return self._cells


class Column:
    """Declared on a game's fighter, and then read and set like any attribute.

    `start` is what it holds as the fight begins, or gives that from a character. One `of_the_side` is the same for
    all its fighters.
    """

    def __init__(self, dtype: type, start: int | Callable[[Any], Any] = 0, *, of_the_side: bool = False) -> None:
        self.dtype, self.start, self.of_the_side = dtype, start, of_the_side

    def __get__(self, spot: Spot | None, owner: type) -> PerTrial:
        return self if spot is None else spot.state.read(self, spot)

    def __set__(self, spot: Spot, value: PerTrial) -> None:
        spot.state.write(self, spot, value)


class State:
    """One side's columns. Most never differ from trial to trial, and until one does it is a number for each fighter."""

    def __init__(self, block: Block, characters: Sequence[Any]) -> None:
        self.block, self.characters = block, characters
        self._even: dict[Column, list[Any]] = {}
        self._arrays: dict[Column, Array] = {}

    def _start(self, column: Column) -> list[Any]:
        start, count = column.start, 1 if column.of_the_side else len(self.characters)
        if callable(start):
            values = [start(each) for each in self.characters[:count]]
        else:
            values = [bool(start) if column.dtype is bool else start] * count
        self._even[column] = values
        return values

    def read(self, column: Column, spot: Spot) -> PerTrial:
        place, trials = 0 if column.of_the_side else spot.place, spot.turn.trials
        array = self._arrays.get(column)
        if array is None:
            even = self._even.get(column) or self._start(column)
            if not varies(place):
                return even[place]
            return even[0] if even.count(even[0]) == len(even) else np.array(even, column.dtype).take(place)
        if varies(place):
            return array.take(spot.cells)
        return array[place].copy() if trials is None else array[place].take(trials)

    def write(self, column: Column, spot: Spot, value: PerTrial) -> None:
        place, trials = 0 if column.of_the_side else spot.place, spot.turn.trials
        if trials is not None and not len(trials):
            return
        if column not in self._arrays and not varies(value):
            even = self._even.get(column) or self._start(column)
            if even.count(value) == len(even) if varies(place) else even[place] == value:
                return
            if trials is None and not varies(place):
                even[place] = value.item() if isinstance(value, np.generic) else value
                return
        array = self.whole(column)
        if varies(place):
            array.reshape(-1)[spot.cells] = value
        else:
            array[place][slice(None) if trials is None else trials] = value

    def whole(self, column: Column) -> Array:
        """The column itself, with a row for each fighter."""
        if column not in self._arrays:
            even = self._even.get(column) or self._start(column)
            self._arrays[column] = np.array(even, column.dtype)[:, None].repeat(self.block.width, axis=1)
        return self._arrays[column]

    def touched(self, column: Column) -> bool:
        """Whether the column differs between trials."""
        return column in self._arrays

    def reset(self, *columns: Column) -> None:
        for column in columns:
            self._even.pop(column, None)
            self._arrays.pop(column, None)

    def move(self, source: Column, target: Column) -> None:
        """Give one column another's values, and reset that one."""
        self.reset(target)
        if source in self._even:
            self._even[target] = self._even[source]
        if source in self._arrays:
            self._arrays[target] = self._arrays[source]
        self.reset(source)

    def keep(self, trials: Array) -> None:
        """Drop every other trial."""
        self._arrays = {column: array.take(trials, axis=1) for column, array in self._arrays.items()}
