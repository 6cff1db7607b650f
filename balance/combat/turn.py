"""One fighter's action, in those trials where it happens."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from balance.dice.codes import PerTrial, is_zero
from balance.dice.luck import Luck, Purpose, Trials
from balance.dice.pools import Array
from balance.dice.sampler import Table

# An index into a side's arrays, which hold the trials of the first fighter, then those of the second...
Spot: TypeAlias = slice | Array


def trials_where(mask: Array) -> Trials:
    return slice(0, len(mask)) if mask.all() else mask.nonzero()[0]


def one(value: PerTrial) -> int:
    """The value in a traced trial, which is the only one being fought."""
    return int(np.asarray(value).item())


def either(mask: Array, chosen: PerTrial, otherwise: PerTrial) -> Array:
    """`np.where` for whole numbers, without its branches: several times faster on random masks."""
    picked: Array = otherwise + (chosen - otherwise) * mask.astype(np.int32)
    return picked


@dataclass(frozen=True)
class Turn:
    luck: Luck
    trials: Trials
    fighter: int
    action: int
    purpose: Purpose  # the side and the round
    story: list[str] | None  # the lines so far, when one trial is being traced

    def __len__(self) -> int:
        return self.luck.size if isinstance(self.trials, slice) else len(self.trials)

    @cached_property
    def numbers(self) -> Array:
        return np.arange(self.luck.size) if isinstance(self.trials, slice) else self.trials

    @cached_property
    def me(self) -> Spot:
        return self.spot(self.fighter)

    def spot(self, fighter: PerTrial) -> Spot:
        start = fighter * self.luck.size
        if isinstance(self.trials, slice) and isinstance(fighter, int):
            return slice(start, start + self.luck.size)
        spot: Array = self.numbers if is_zero(start) else self.numbers + start
        return spot

    def only(self, mask: Array) -> "Turn":
        places = mask.nonzero()[0]
        trials = places if isinstance(self.trials, slice) else self.trials.take(places)
        return Turn(self.luck, trials, self.fighter, self.action, self.purpose, self.story)

    def without(self, mask: Array) -> "Turn":
        return self.only(~mask) if mask.any() else self

    def roll(self, what: Purpose, table: Table, row: PerTrial = 0) -> Array:
        return self.luck.roll((*self.purpose, self.fighter, self.action, *what), self.trials, table, row)

    def tell(self, line: str) -> None:
        if self.story is not None and len(self):
            self.story.append(line)
