"""What happened in a traced trial, kept as plain facts until it is put into words."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.dice.codes import DieCode


@dataclass(frozen=True)
class Seen:
    """A fighter as he was at the time."""

    name: str
    state: str

    def __str__(self) -> str:
        return self.name


def _plain(fact: Any) -> Any:
    if isinstance(fact, np.ndarray | np.generic):
        return fact.item() if fact.size == 1 else fact.ravel().tolist()
    if isinstance(fact, DieCode):
        dice, pips = (np.ravel(each).tolist() for each in np.broadcast_arrays(fact.dice, fact.pips))
        codes = [DieCode(int(each), int(more)) for each, more in zip(dice, pips, strict=True)]
        return codes if codes[1:] else codes[0]
    if isinstance(fact, list):
        return [_plain(each) for each in fact]
    return _plain(fact.seen()) if hasattr(fact, "seen") else fact


@dataclass(frozen=True)
class Event:
    words: Callable[..., str]
    facts: tuple[Any, ...]

    @classmethod
    def of(cls, words: Callable[..., str], facts: Iterable[Any]) -> "Event":
        return cls(words, tuple(map(_plain, facts)))


def lines_of(story: Iterable[Event]) -> list[str]:
    told = (event.words(*event.facts) for event in story)
    return [line for text in told if text for line in text.split("\n")]
