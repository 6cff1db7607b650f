"""Savage Worlds traits and damage. Every die aces: it is rolled again and added on its top face."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache, reduce
from typing import Any

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import exploding
from balance.dice.sampler import Table
from balance.kinds import Kind, Slashed, compact

SIDES = (4, 6, 8, 10, 12)
SUCCESS, RAISE = 4, 8
WILD_DIE = RAISE_DIE = 6
MOST_DICE, MOST_MODIFIER = 20, 50


@dataclass(frozen=True)
class Roll:
    """Acing dice and a modifier: a trait such as d12+1, or damage such as 2d8."""

    dice: tuple[int, ...]
    modifier: int = 0

    def __add__(self, bonus: int) -> "Roll":
        return replace(self, modifier=self.modifier + bonus)

    def __str__(self) -> str:
        kinds = {sides: self.dice.count(sides) for sides in self.dice}
        dice = "+".join(f"{count if count > 1 else ''}d{sides}" for sides, count in kinds.items())
        return dice + (f"{self.modifier:+}" if self.modifier else "")


@cache
def trait_table() -> Table:
    """A row for each of SIDES."""
    return Table([exploding(sides) for sides in SIDES])


def trait_row(sides: PerTrial) -> PerTrial:
    return sides // 2 - 2


@lru_cache(maxsize=64)
def damage_table(dice: tuple[int, ...]) -> Table:
    """Row 0 is a hit, and row 1 a hit with a raise."""
    total = reduce(np.convolve, map(exploding, dice))
    return Table([total, np.convolve(total, exploding(RAISE_DIE))])


_DICE = r"(\d{0,3})d(\d{1,3})"
_ROLL = re.compile(rf"(?P<dice>{_DICE}(?:\+{_DICE}){{0,9}})(?P<modifier>[+-]\d{{1,3}})?")


@dataclass(frozen=True)
class Damage(Kind):
    @property
    def accepts(self) -> str:
        return f"Savage Worlds damage such as 2d8 or 2d6+1, of up to {MOST_DICE} dice from d4 to d12"

    def read(self, value: Any) -> Roll:
        text = compact(value)
        match = _ROLL.fullmatch(text)
        if not match:
            raise self.refusal("that is a D6 die code" if re.fullmatch(r"\d+d([+-]\d+)?", text) else "")
        dice = [int(sides) for count, sides in re.findall(_DICE, match["dice"]) for _ in range(int(count or 1))]
        if strange := set(dice) - set(SIDES):
            raise self.refusal(f"there is no d{min(strange)}")
        roll = Roll(tuple(sorted(dice, reverse=True)), int(match["modifier"] or 0))
        if not 0 < len(dice) <= MOST_DICE or abs(roll.modifier) > MOST_MODIFIER:
            raise self.refusal(f"the limits are {MOST_DICE} dice and a modifier of {MOST_MODIFIER}")
        return roll

    def ascending(self) -> Iterator[Roll]:
        rolls = [Roll((sides,) * count) for count in range(1, 9) for sides in SIDES]
        return iter(sorted(rolls, key=self.size))

    def size(self, value: Roll | None) -> float:
        return sum(sides + 1 for sides in value.dice) / 2 + value.modifier if value else 0


@dataclass(frozen=True)
class DamageByRange(Damage):
    @property
    def accepts(self) -> str:
        return f"{super().accepts}, or one for each range, such as 3d6/2d6/1d6"

    def read(self, value: Any) -> Any:
        rolls = [Damage.read(self, part) for part in str(value).split("/")]
        if len(rolls) not in (1, 3):
            raise self.refusal()
        return Slashed(rolls) if rolls[1:] else rolls[0]

    def size(self, value: Any) -> float:
        return super().size(value[0] if isinstance(value, Slashed) else value)


@dataclass(frozen=True)
class Trait(Damage):
    @property
    def accepts(self) -> str:
        return "one trait die: d4, d6, d8, d10 or d12, maybe with a modifier such as d12+1"

    def read(self, value: Any) -> Roll:
        roll = super().read(value)
        if len(roll.dice) > 1:
            raise self.refusal()
        return roll

    def ascending(self) -> Iterator[Roll]:
        yield from (Roll((sides,)) for sides in SIDES)
        yield from (Roll((12,), bonus) for bonus in range(1, 11))
