"""What changes in a fight: whole-number columns, by fighter and trial."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.engine.per_trial import varies
from balance.engine.turn import Block, Turn

_PLAIN = frozenset({bool, int, float})


class FighterRef:
    """Somebody on a side, in each trial of a turn: the same place in the row, or one for each trial."""

    def __init__(self, state: "State", place: PerTrial, turn: Turn) -> None:
        self.state, self.place, self.turn = state, place, turn
        self._cells: Array | None = None

    def __bool__(self) -> bool:
        return self.turn.size > 0

    @property
    def cells(self) -> Array:
        if self._cells is None:
            width, trials = self.turn.block.width, self.turn.trials
            self._cells = self.place.astype(np.intp) * width + (np.arange(width) if trials is None else trials)
        return self._cells


class Column:
    """Declared on a game's fighter, and then read and set like any attribute.

    `start` is what it holds as the fight begins, or gives that from a character. One `of_the_side` is the same for
    all its fighters. One that is `kept_as` a narrower type takes less of the cache, which large sides are short of.
    """

    def __init__(
        self, dtype: type, start: int | Callable[[Any], Any] = 0, *, of_the_side: bool = False, kept_as: Any = None
    ) -> None:
        self.dtype, self.start, self.of_the_side, self.kept_as = dtype, start, of_the_side, kept_as or dtype

    def __get__(self, spot: FighterRef | None, owner: type) -> PerTrial:
        if spot is None:
            return self
        held = spot.state[self]
        return held if type(held) in _PLAIN else self._pick(held, spot)

    def _pick(self, held: Any, spot: FighterRef) -> PerTrial:
        place, trials = 0 if self.of_the_side else spot.place, spot.turn.trials
        if type(held) is list:
            return np.array(held, self.dtype).take(place) if varies(place) else held[place]
        if varies(place):
            return held.take(spot.cells).astype(self.dtype, copy=False)
        return (held[place] if trials is None else held[place].take(trials)).astype(self.dtype, copy=trials is None)

    def __set__(self, spot: FighterRef, value: PerTrial) -> None:
        state, place, trials = spot.state, 0 if self.of_the_side else spot.place, spot.turn.trials
        if not spot.turn.size:
            return
        if not varies(held := state[self]):
            if not varies(value):
                if (held[place] if type(held) is list and not varies(place) else held) == _plain(value):
                    return
                if trials is None and not varies(place):
                    values = list(state.by_fighter(self))
                    values[place] = _plain(value)
                    state[self] = _shortest(values)
                    return
            held = state.whole(self)
        if varies(value):
            value = value.astype(self.kept_as, copy=False)  # far quicker than casting as they are scattered
        if varies(place):
            held.reshape(-1)[spot.cells] = value
        else:
            held[place][spot.turn.picks] = value


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _shortest(values: list[Any]) -> Any:
    return _plain(values[0]) if values.count(values[0]) == len(values) else values


class State(dict[Column, Any]):
    """One side's columns, each held in the first form that fits: one number, a list by fighter, or an array.

    Most never differ from trial to trial, and so cost next to nothing.
    """

    def __init__(self, block: Block, characters: Sequence[Any]) -> None:
        self.block, self.characters = block, characters

    def __missing__(self, column: Column) -> Any:
        if callable(start := column.start):
            self[column] = _shortest([start(each) for each in self.characters[: self._rows(column)]])
        else:
            self[column] = bool(start) if column.dtype is bool else start
        return self[column]

    def _rows(self, column: Column) -> int:
        return 1 if column.of_the_side else len(self.characters)

    def by_fighter(self, column: Column) -> list[Any]:
        """A column that is the same in every trial."""
        held = self[column]
        return held if type(held) is list else [held] * self._rows(column)

    def whole(self, column: Column) -> Array:
        """The column itself, with a row for each fighter."""
        if not self.touched(column):
            self[column] = np.array(self.by_fighter(column), column.kept_as)[:, None].repeat(self.block.width, axis=1)
        array: Array = self[column]
        return array

    def touched(self, column: Column) -> bool:
        """Whether the column differs between trials."""
        return varies(self[column])

    def reset(self, *columns: Column) -> None:
        for column in columns:
            self.pop(column, None)

    def move(self, source: Column, target: Column) -> None:
        """Give one column another's values, and reset that one."""
        self[target] = self[source]
        del self[source]

    def keep(self, trials: Array) -> None:
        """Drop every other trial."""
        self.update({column: held.take(trials, axis=1) for column, held in self.items() if varies(held)})
