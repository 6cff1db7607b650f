"""One side of a fight, over a block of trials: who stands, what their guns hold, and the score."""

from typing import Any

import numpy as np

from balance.combat.encounter import Orders
from balance.combat.scenario import Scenario
from balance.combat.turn import Spot, Turn, one
from balance.dice.codes import PerTrial, is_zero
from balance.dice.pools import Array

BOTTOMLESS = 10**9
DOWN = 4  # in every game's ladder of harm, the first level that is out of the fight


class Flags:
    """A flag for each fighter in each trial, made when first used: most fights never need most of them."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, side: "Side", owner: type) -> Array:
        flags = vars(side)[self.name] = side.each(bool)
        return flags


class Side:
    """A game fills in `act`, `begin_round` and the names of its levels of harm.

    `orders` is how this side fires, and `exposed` the enemy's scenario, which holds this side's number and defences.
    A fight without return fire leaves one or the other out. After the last fighter stands a ghost who is
    never counted, so that "the third one standing" is a safe place to write to even when two are left.
    """

    levels: tuple[str, ...]
    cowed = Flags()  # pinned or scattered: loses the next attack

    def __init__(self, title: str, orders: Orders | None, exposed: Scenario | None, size: int) -> None:
        self.title, self.size = title, size
        self.orders, self.exposed = orders, exposed
        self.count = exposed.targets if exposed else 1
        self.actions = 1
        self.score: dict[str, Array] = {}
        self.harm = self.each(np.int8)
        self.fallen = np.zeros(size, np.int8)
        self.magazine = orders.scenario.magazine if orders else None
        if orders and self.magazine:
            gun = orders.scenario
            self.dry = self.each(bool)
            self.loaded = self.each(np.int32, self.magazine if gun.loaded is None else gun.loaded)
            self.spares = self.each(np.int32, BOTTOMLESS if gun.spare_magazines is None else gun.spare_magazines)
        self._front = np.zeros(size, np.int8)  # nobody before this fighter stands

    def begin_round(self) -> None:
        """Let the effects that last a round run out."""

    def act(self, turn: Turn, foe: Any) -> None:
        raise NotImplementedError

    def each(self, dtype: type, value: int = 0) -> Array:
        """An array with a value for each fighter in each trial."""
        return np.full((self.count + 1) * self.size, value, dtype)

    def by_fighter(self, array: Array) -> Array:
        return array.reshape(-1, self.size)[: self.count]

    def name(self, fighter: PerTrial) -> str:
        return f"{self.title} {one(fighter) + 1}" if self.count > 1 else self.title

    def standing(self, turn: Turn, most: int) -> list[PerTrial]:
        """The first so many fighters who stand, or the ghost where there are no more."""
        most = min(most, self.count)
        if self.count == 1 or not self.fallen[turn.trials].any():
            return list(range(most))
        line = [self._next_standing(turn, self._front[turn.trials].astype(np.intp))]
        self._front[turn.trials] = line[0]
        while len(line) < most:
            line.append(self._next_standing(turn, np.minimum(line[-1] + 1, self.count)))
        return line

    def _next_standing(self, turn: Turn, fighter: Array) -> Array:
        stuck = (self.harm[turn.spot(fighter)] >= DOWN).nonzero()[0]
        while len(stuck):
            fighter[stuck] += 1
            stuck = stuck[self.harm[fighter[stuck] * self.size + turn.numbers[stuck]] >= DOWN]
        return fighter

    def worsen(self, turn: Turn, spot: Spot, before: Array, after: Array) -> None:
        self.fallen[turn.trials] += ((after >= DOWN) & (before < DOWN)).view(np.int8)
        self.harm[spot] = after

    def add(self, metric: str, turn: Turn, amount: PerTrial) -> None:
        if is_zero(amount) or not len(turn):
            return
        total = self.score.get(metric)
        if total is None and isinstance(turn.trials, slice) and np.shape(amount) == (self.size,):
            self.score[metric] = amount.copy()  # often the only one, so it stays as narrow as it came
            return
        total = np.zeros(self.size, np.int32) if total is None else total.astype(np.int32, copy=False)
        total[turn.trials] += amount
        self.score[metric] = total

    def busy(self, turn: Turn, chore: Array, doing: str) -> Turn:
        """Spend the action on a chore where it is due, and return the rest of the turn."""
        due = chore[turn.me].copy()
        if not due.any():
            return turn
        turn.tell(f"{self.name(turn.fighter)} {doing}.")
        chore[turn.me] = False
        return turn.without(due)

    def denied(self, turn: Turn, foe: "Side", lost: Array, why: str) -> Turn:
        """Lose the attack where `lost`, and return the rest of the turn."""
        if not lost.any():
            return turn
        rest = turn.without(lost)
        foe.add("attacks_denied", turn, lost)
        turn.tell(f"{self.name(turn.fighter)} loses this attack: {why}.")
        self.cowed[turn.me] &= ~lost
        return rest

    def in_gun(self, turn: Turn) -> PerTrial:
        return self.loaded[turn.me] if self.magazine else BOTTOMLESS

    def reload(self, turn: Turn) -> None:
        """Fill the gun or, with no magazine to spare, stop firing for good."""
        self.add("p_empty", turn, 1)
        spare = self.spares[turn.me] > 0
        self._run_dry(turn.without(spare))
        turn = turn.only(spare)
        self.loaded[turn.me] = self.magazine
        self.spares[turn.me] -= 1
        self.add("reloads", turn, 1)
        turn.tell(f"{self.name(turn.fighter)} reloads: {self.magazine} shots in the gun.")

    def spend(self, turn: Turn, shots: PerTrial, least: int) -> None:
        """Fire shots from a gun that is as good as empty once it holds fewer than `least`."""
        self.add("ammo", turn, shots)
        if turn.story is not None:
            left = f"; {one(self.in_gun(turn) - shots)} left in the gun" if self.magazine else ""
            turn.tell(f"  Shots fired: {one(shots)}{left}.")
        if self.magazine:
            self.loaded[turn.me] -= shots
            empty = turn.only(self.loaded[turn.me] < least)
            self.add("p_empty", empty, 1)
            self._run_dry(empty.only(self.spares[empty.me] == 0))

    def _run_dry(self, turn: Turn) -> None:
        self.dry[turn.me] = True
        self.add("p_dry", turn, 1)
        turn.tell(f"  {self.name(turn.fighter)} is out of ammunition for good.")

    def census(self) -> dict[str, int]:
        """How many fighters are in each state, over all trials. Those from the fifth on are down."""
        harm = self.by_fighter(self.harm)
        return {name: int(np.count_nonzero(harm == level)) for level, name in enumerate(self.levels)}

    def result(self, metric: str, foe: Any) -> PerTrial:
        """A metric of this side's fire, for each trial."""
        match metric:
            case "downs":
                return foe.fallen
            case "p_down":
                return foe.fallen > 0
            case "p_wipe":
                return foe.fallen == foe.count
            case "p_hit":
                return self.score.get("hits", 0) > 0
        total = self.score.get(metric, 0)
        return total > 0 if metric.startswith("p_") else total
