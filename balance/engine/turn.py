"""A block of trials, and a moment of the fight in some of them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from balance.dice.codes import NO_DICE, DieCode, PerTrial
from balance.dice.luck import Luck, Purpose, Trials
from balance.dice.pools import Array
from balance.dice.sampler import Table
from balance.engine.events import Event
from balance.engine.per_trial import varies

_NONE = np.zeros(0, np.intp)
# Picking out trials costs about as much as working through a few more, and more when none is left out yet.
_FEW_OF_ALL, _FEW_OF_SOME = 0.4, 0.8


class Block:
    """The trials still being fought. A block of just one can be told, event by event, into `story`."""

    def __init__(self, luck: Luck, story: list[Event] | None) -> None:
        self.luck, self.story = luck, story
        self.width = luck.size
        self.numbers: Trials = slice(0, luck.size)  # each one's number as the block began, which its luck goes by

    @property
    def counted(self) -> slice:
        """Its trials that are not freaks."""
        freaks = self.luck.freaks
        return slice(freaks if isinstance(self.numbers, slice) else self.numbers.searchsorted(freaks), None)

    def keep(self, trials: Array) -> None:
        self.numbers = trials if isinstance(self.numbers, slice) else self.numbers.take(trials)
        self.width = len(trials)


class Turn:
    """Some of a block's trials, at one moment of the fight."""

    __slots__ = ("_numbers", "_picked", "block", "purpose", "size", "story", "trials")

    def __init__(self, block: Block, purpose: Purpose, trials: Array | None = None, picked: Array | None = None):
        self.block, self.purpose = block, purpose  # the side, the round, the fighter and the action
        self.trials = trials  # None is all of them
        self.size = block.width if trials is None else len(trials)
        self._picked = picked  # their places in the turn that this was narrowed from
        self._numbers: Trials | None = None
        self.story = block.story

    def __len__(self) -> int:
        return self.size

    @property
    def numbers(self) -> Trials:
        if self._numbers is None:
            every = self.block.numbers
            self._numbers = (
                every if self.trials is None else self.trials if isinstance(every, slice) else every.take(self.trials)
            )
        return self._numbers

    @property
    def picks(self) -> Trials:
        """Its trials, as an index into the block."""
        return slice(None) if self.trials is None else self.trials

    def at(self, *purpose: str | int) -> "Turn":
        """The same trials at another moment."""
        return Turn(self.block, purpose, self.trials)

    def quietly(self) -> "Turn":
        """For working out what would happen, which is no part of the story."""
        if self.story is None:
            return self
        quiet = self.at(*self.purpose)
        quiet.story = None
        return quiet

    def only(self, mask: PerTrial) -> "Turn":
        if not varies(mask):
            return self if mask else Turn(self.block, self.purpose, _NONE, _NONE)
        picked = mask.nonzero()[0]
        if len(picked) == len(mask):
            return self
        return Turn(self.block, self.purpose, picked if self.trials is None else self.trials.take(picked), picked)

    def around(self, mask: PerTrial) -> "tuple[Turn, PerTrial]":
        """A turn that takes in every trial of the mask, and the mask within it: all this one, unless they are few."""
        few = _FEW_OF_ALL if self.trials is None else _FEW_OF_SOME
        if varies(mask) and np.count_nonzero(mask) >= few * len(mask):
            return self, mask
        return self.only(mask), True

    def share(self, whole: "Turn", value: PerTrial) -> PerTrial:
        """This turn's share of a value from the turn that it was narrowed from."""
        if self is whole or value is NO_DICE:
            return value
        if isinstance(value, DieCode):
            return DieCode(self.share(whole, value.dice), self.share(whole, value.pips))
        return value.take(self._picked, axis=-1) if varies(value) else value

    def put(self, whole: "Turn", value: PerTrial, elsewhere: PerTrial) -> PerTrial:
        """The reverse of `share`: a value for that whole turn, from one for this part of it and one for the rest."""
        if self is whole:
            return value
        values = np.full(whole.size, elsewhere, np.result_type(value, elsewhere))
        values[self._picked] = value
        return values

    def of_all(self, value: PerTrial) -> PerTrial:
        """This turn's share of a value for the whole block."""
        return value if self.trials is None or not varies(value) else value.take(self.trials, axis=-1)

    def roll(self, what: Purpose, table: Table, row: PerTrial = 0) -> Array:
        return self.block.luck.roll((*self.purpose, *what), self.numbers, table, row)

    def report(self, words: Callable[..., str], *facts: Any) -> None:
        """Record what happened, if this trial is being told."""
        if self.story is not None and len(self):
            self.story.append(Event.of(words, facts))
