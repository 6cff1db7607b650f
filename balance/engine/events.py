"""What happened in a traced trial, kept as plain facts until it is put into words."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np

from balance.dice.codes import DieCode


@dataclass(frozen=True)
class Snapshot:
    """A fighter as he was at the time."""

    name: str
    state: str

    def __str__(self) -> str:
        return self.name


@runtime_checkable
class Changing(Protocol):
    """Something that goes on changing after an event, so that the event must keep a copy."""

    def take_snapshot(self) -> object: ...


def _make_plain(fact: object) -> Any:
    if isinstance(fact, np.ndarray | np.generic):
        return fact.item() if fact.size == 1 else fact.ravel().tolist()
    if isinstance(fact, DieCode):
        dice, pips = (np.ravel(each).tolist() for each in np.broadcast_arrays(fact.dice, fact.pips))
        codes = [DieCode(int(each), int(more)) for each, more in zip(dice, pips, strict=True)]
        return codes if len(codes) > 1 else codes[0]
    if isinstance(fact, list):
        return [_make_plain(each) for each in fact]
    return _make_plain(fact.take_snapshot()) if isinstance(fact, Changing) else fact


@dataclass(frozen=True)
class Event:
    tell: Callable[..., str]  # puts the facts into words; an event that isn't worth telling gives nothing
    facts: tuple[object, ...]

    @classmethod
    def record(cls, tell: Callable[..., str], facts: Iterable[object]) -> "Event":
        return cls(tell, tuple(map(_make_plain, facts)))


def tell_events(story: Iterable[Event]) -> list[str]:
    texts = (event.tell(*event.facts) for event in story)
    return [line for text in texts if text for line in text.split("\n")]
