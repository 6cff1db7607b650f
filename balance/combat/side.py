"""One side of a fight, over a block of trials: its state, who stands where, and the score."""

from collections.abc import Callable
from typing import Any

import numpy as np

from balance.combat.character import Band, Character
from balance.combat.per_trial import anywhere, both, either, everywhere, smaller, varies
from balance.combat.scenario import Scenario
from balance.combat.state import Column, Spot, State
from balance.combat.turn import Block, Turn
from balance.dice.codes import DieCode, PerTrial
from balance.dice.pools import Array

_BYTE = 128


class _Row(Spot):
    """A whole side."""

    fallen = Column(np.int8, of_the_side=True)


class Score:
    """Totals for each trial of the block as it began, finished ones too."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._totals: dict[Any, PerTrial] = {}
        self._most: dict[Any, int] = {}  # that each total could have come to: bytes are quicker while they hold it

    def __getitem__(self, name: Any) -> PerTrial:
        return self._totals.get(name, 0)

    def add(self, name: Any, turn: Turn, amount: PerTrial) -> None:
        if not turn.size or not (varies(amount) or amount):
            return
        total, numbers = self._totals.get(name, 0), turn.numbers
        flags = varies(amount) and amount.dtype == bool
        most = self._most[name] = self._most.get(name, 0) + (
            1 if flags else _BYTE if varies(amount) else abs(int(amount))
        )
        if isinstance(numbers, slice) and not varies(total) and not (total and varies(amount)):
            # Often the only one, so it stays as narrow as it came.
            self._totals[name] = amount.copy() if varies(amount) else total + int(amount)
            return
        kind = np.int8 if most < _BYTE else np.int32
        if not varies(total) or total.dtype != kind:
            total = self._totals[name] = np.full(self.size, total, kind)
        amount = amount.view(np.int8) if flags else amount
        if isinstance(numbers, slice):
            total += amount
        else:
            np.add.at(total, numbers, amount.astype(kind, copy=False) if varies(amount) else kind(amount))


class Side:
    foes: "Side"

    def __init__(self, label: str, band: Band, block: Block, made_up: type[Scenario], under_fire: bool) -> None:
        self.label, self.band, self.block, self.under_fire = label, band, block, under_fire
        self.count = len(band.members)
        self.characters: tuple[Any, ...] = band.members  # a game knows its own kind of these...
        self.rulings: Any = band.ground  # ...and of these, which hold for this side's fire
        self.state = State(block, band.members)
        self.score = Score(block.luck.size)
        self.fates: Array | None = None  # in a named fight, by place and trial: 1 for the fallen, 2 for the killed
        self._made_up = made_up
        self._scenarios: dict[tuple[int, float | None, int], Any] = {}
        self._remembered: tuple[Any, Any] = (None, None)
        self.alike: dict[str, Any] = {}  # the traits that all share, of those asked for so far
        self._unlike: dict[str, Any] = {}
        # The places of those who stand, in order. It is not needed for as long as they fall from the front.
        self._queue: Array | None = None
        self._falls: list[tuple[Spot, PerTrial, PerTrial]] = []

    def fallen(self, turn: Turn) -> PerTrial:
        return _Row(self.state, 0, turn).fallen

    def standing(self, turn: Turn) -> PerTrial:
        return self.count - self.fallen(turn)

    def scenario(self, shooter: Character, distance: float | None, group: int | None = None) -> Any:
        """What a shooter's rule sees, against one of the enemy's groups or else their first fighter."""
        foes, ground = self.foes.band, self.band.ground
        at = (id(shooter), None if ground.distance is None else distance, foes.group_at[0] if group is None else group)
        if at not in self._scenarios:
            self._scenarios[at] = self._made_up.between(shooter, foes.groups[at[2]], ground, foes.layout, at[1])
        return self._scenarios[at]

    def remember(self, moment: Any, work_out: Callable[["Side"], Any]) -> Any:
        """Something about this side that many fighters ask at one moment."""
        if self._remembered[0] != moment:
            self._remembered = (moment, work_out(self))
        return self._remembered[1]

    def trait(self, name: str, place: PerTrial) -> Any:
        """Something that is fixed about whoever is at a place: a number, a flag or a die code."""
        if name not in self._unlike:
            values = [getattr(each, name) for each in self.band.groups if each.count]
            if values.count(values[0]) == len(values):
                return self.alike.setdefault(name, values[0])
            values = [getattr(each, name) for each in self.band.members]
            self._unlike[name] = values, _by_place(values)
        each_ones, values = self._unlike[name]
        if not varies(place):
            return each_ones[place]
        if isinstance(values, DieCode):
            return DieCode(*(each.take(place) if varies(each) else each for each in (values.dice, values.pips)))
        return values.take(place)

    def lose(self, spot: Spot, fell: PerTrial) -> None:
        row = _Row(self.state, 0, spot.turn)
        before = row.fallen
        row.fallen = before + (fell.view(np.int8) if varies(fell) else int(fell))
        if self.count > 1:
            self._falls.append((spot, fell, before))

    def _close_ranks(self) -> None:
        """Put off until somebody asks, since the last attack of a fight is often its only one."""
        falls, self._falls = self._falls, []
        if self._queue is None:
            if not any(anywhere(both(fell, spot.place != before)) for spot, fell, before in falls):
                return
            in_order = self.state.whole(_Row.fallen)[0] - sum(spot.turn.in_block(fell, 0) for spot, fell, _ in falls)
            places = np.arange(self.count, dtype=np.int16)[:, None] + in_order
            self._queue = np.asarray(smaller(places, self.count - 1), np.int8)
        ahead, behind = self._queue[:-1], self._queue[1:]
        for spot, fell, _ in falls:
            gap = spot.turn.in_block(either(fell, spot.place, self.count), self.count)
            moved = (ahead >= gap).view(np.int8)
            moved *= behind
            np.maximum(ahead, moved, out=ahead)  # places rise along the queue

    def place_of(self, turn: Turn, rank: PerTrial) -> PerTrial:
        """Where the first, second... of those standing is. A rank past the last gives some place that exists."""
        if self.count == 1:
            return 0
        self._close_ranks()
        if self._queue is None:
            fallen = self.fallen(turn)
            if everywhere(fallen == 0):
                return rank
            return smaller((fallen.astype(np.int16) if varies(fallen) else fallen) + rank, self.count - 1)
        if varies(rank):
            return self._queue.take(Spot(self.state, rank, turn).cells)
        return self._queue[rank].copy() if turn.trials is None else self._queue[rank].take(turn.trials)

    def keep(self, trials: Array) -> None:
        self._close_ranks()
        self.state.keep(trials)
        if self._queue is not None:
            self._queue = self._queue.take(trials, axis=1)


def _by_place(values: list[Any]) -> Any:
    if values.count(values[0]) == len(values):
        return values[0]
    if isinstance(values[0], DieCode):
        return DieCode(_by_place([each.dice for each in values]), _by_place([each.pips for each in values]))
    return np.array(values, bool if isinstance(values[0], bool) else np.int16)
