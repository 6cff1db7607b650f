"""One side of a fight, over a block of trials: its state, who stands where, and the score."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from balance.dice.codes import DieCode, PerTrial
from balance.dice.pools import Array
from balance.engine.character import Character, SideSpec
from balance.engine.per_trial import anywhere, both, everywhere, no, one_of, smaller, varies
from balance.engine.ranks import Ranks, ranks_of, size_of
from balance.engine.scenario import Scenario
from balance.engine.score import Score
from balance.engine.state import Column, FighterRef, State
from balance.engine.turn import Block, Turn


class InTheRow(FighterRef):
    down = Column(bool)
    fallen = Column(np.int8, of_the_side=True)


class Side:
    foes: "Side"

    def __init__(
        self, label: str, band: SideSpec, block: Block, made_up: type[Scenario], *, under_fire: bool, named: bool
    ):
        self.label, self.spec, self.block, self.under_fire = label, band, block, under_fire
        self.named = named  # each fighter has metrics of his own
        self.count = len(band.members)
        self.characters: tuple[Any, ...] = band.members  # a game knows its own kind of these...
        self.rulings: Any = band.settings  # ...and of these, which hold for this side's fire
        self.state = State(block, band.members)
        self.score = Score(block.luck.size, self.count)
        self._made_up = made_up
        self._scenarios: dict[tuple[int, float | None, int], Any] = {}
        self._remembered: tuple[Any, Any] = (None, None)
        self.alike: dict[str, Any] = {}  # the traits that all share, of those asked for so far
        self._unlike: dict[str, Any] = {}
        self._in_order = True  # they have all fallen from the front, so a count says who stands
        # Sets of places, made when first asked for and then kept up: those who stand, and each bit of their hurt.
        self._standing: Array | None = None
        self.hurt: list[Array] | None = None

    @property
    def ranks(self) -> Ranks:
        return ranks_of(self.count)

    def fallen(self, turn: Turn) -> PerTrial:
        return InTheRow(self.state, 0, turn).fallen

    def standing(self, turn: Turn) -> PerTrial:
        return self.count - self.fallen(turn)

    def scenario(self, shooter: Character, distance: float | None, group: int | None = None) -> Any:
        """What a shooter's rule sees, against one of the enemy's groups or else their first fighter."""
        foes, settings = self.foes.spec, self.spec.settings
        at = (
            id(shooter),
            None if settings.distance is None else distance,
            foes.group_at[0] if group is None else group,
        )
        if at not in self._scenarios:
            self._scenarios[at] = self._made_up.between(shooter, foes.groups[at[2]], settings, foes.layout, at[1])
        return self._scenarios[at]

    @cached_property
    def looks_like(self) -> list[int]:
        """For each place, the first group that a rule could not tell from whoever stands there."""
        first: dict[tuple[Any, ...], int] = {}
        seen = (tuple(map(vars(each).get, self._made_up.TARGETS_KEYS)) for each in self.characters)
        return [first.setdefault(keys, group) for keys, group in zip(seen, self.spec.group_at, strict=True)]

    def remember(self, moment: Any, work_out: Callable[["Side"], Any]) -> Any:
        """Something about this side that many fighters ask at one moment."""
        if self._remembered[0] != moment:
            self._remembered = (moment, work_out(self))
        return self._remembered[1]

    def trait(self, name: str, place: PerTrial) -> Any:
        """Something that is fixed about whoever is at a place: a number, a flag or a die code."""
        if name not in self._unlike:
            values = [getattr(each, name) for each in self.spec.groups if each.count]
            if values.count(values[0]) == len(values):
                return self.alike.setdefault(name, values[0])
            values = [getattr(each, name) for each in self.spec.members]
            self._unlike[name] = values, _by_place(values)
        each_ones, values = self._unlike[name]
        if not varies(place):
            return each_ones[place]
        if isinstance(values, DieCode):
            return DieCode(*(each.take(place) if varies(each) else each for each in (values.dice, values.pips)))
        return values.take(place)

    def lose(self, spot: InTheRow, fell: PerTrial) -> None:
        spot.down = down = fell is True or one_of(spot.down, fell)  # where all fell, there is no need to look
        before = spot.fallen
        spot.fallen = before + (fell.view(np.int8) if varies(fell) else int(fell))
        if self._in_order and self.count > 1:
            self._in_order = not anywhere(both(fell, spot.place != before))
        if self._standing is not None:
            self.ranks.put(self._standing, spot.turn, spot.place, no(down))

    def who_stand(self, turn: Turn) -> Array:
        if self._standing is None:
            row = (InTheRow(self.state, place, Turn(self.block, ())) for place in range(self.count))
            self._standing = self.ranks.of((no(each.down) for each in row), self.block.width)
        standing: Array = turn.of_all(self._standing)
        return standing

    def standing_before(self, turn: Turn, place: int, *, who_fire: bool = False) -> PerTrial:
        counted = [each for each in range(place) if not who_fire or self.characters[each].fires]
        if not (counted and anywhere(self.fallen(turn))):
            return len(counted)
        return size_of(self.who_stand(turn) & self.ranks.just(counted))

    def place_of(self, turn: Turn, rank: PerTrial) -> PerTrial:
        """Where the first, second... of those standing is. A rank past the last gives some place that exists."""
        if self.count == 1:
            return 0
        if not self._in_order:
            return self.ranks.nth(self.who_stand(turn), rank)
        fallen = self.fallen(turn)
        if everywhere(fallen == 0):
            return rank
        return smaller((fallen.astype(np.int16) if varies(fallen) else fallen) + rank, self.count - 1)

    def keep(self, trials: Array) -> None:
        self.state.keep(trials)
        if self._standing is not None:
            self._standing = self._standing.take(trials, axis=1)


def _by_place(values: list[Any]) -> Any:
    if values.count(values[0]) == len(values):
        return values[0]
    if isinstance(values[0], DieCode):
        return DieCode(_by_place([each.dice for each in values]), _by_place([each.pips for each in values]))
    return np.array(values, bool if isinstance(values[0], bool) else np.int16)
