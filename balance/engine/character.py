"""One fighter as he enters a fight, and a side of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, count
from typing import Any, ClassVar, Self

from balance.engine.scenario import MOST_TARGETS, FightSettings, Gunner, Scenario
from balance.formula import Formula
from balance.keys import Keys, key, keys_of
from balance.kinds import Name, Number

FIRE = "fire"


class BaseRule(Keys):
    """A way to fire, with its own keys."""

    name: ClassVar[str]
    Drill: ClassVar[Any]  # how the fight asks the rule; a capital, so that no key can hide it

    def unavailable(self, scenario: Any) -> str:
        """Why this weapon can't make the attack at all, or nothing."""
        return ""


def drill_of(rule: BaseRule) -> Any:
    if "Drilled" not in vars(rule):
        vars(rule)["Drilled"] = rule.Drill(rule)
    return vars(rule)["Drilled"]


@dataclass(frozen=True)
class RoundPlan:
    """A way to spend a round: a line of tactics with all that it leaves out filled in, or a fighter's usual way."""

    rule: BaseRule | None
    actions: int
    targeting: str | range  # a word, or the places of the enemy fighter named
    dodge_mode: str = "never"
    do: str = FIRE
    force_point: bool = False
    condition: Formula | None = None
    written: Mapping[str, Any] = field(default_factory=dict, compare=False)  # its keys, as a study would state them
    words: str = field(default="", compare=False)  # what the line says to do


class Character(Gunner):
    """One fighter's own skill, gun, defences, points and tactics; with a `count`, those of a group of equals."""

    count: int = key(1, "How many equals there are; 0 leaves them out.", high=MOST_TARGETS)
    like: str | None = key(None, "A character from the roster, whose keys it sets.", kind=Name())
    fires: bool = key(True, "When false, the fighter never attacks.")
    targeting: Any = replace(keys_of(Gunner)["targeting"], default="random")

    name: str = ""
    usual: RoundPlan  # what his own keys say
    lines: tuple[RoundPlan, ...] = ()  # his tactics
    options: tuple[RoundPlan, ...] = ()  # what best play may choose between

    @classmethod
    def of_flat(cls, firing: Scenario | None, fired_on: Scenario | None) -> list[Self]:
        """A side of the flat form, whose guns are in one scenario and whose number and defences are in the other."""
        raise NotImplementedError

    def under(self, settings: Any) -> Self:
        """With his defences as the rulings of the enemy's fire read them. Those that make no sense are refused."""
        return self

    @property
    def rules(self) -> list[BaseRule]:
        """Every rule that he may fire by."""
        return [
            line.rule for line in (self.usual, *self.lines, *self.options) if line.rule and self.fires and self.count
        ]

    def but(self, **changes: Any) -> Self:
        return self.made_of(vars(self), changes)

    def _values(self) -> tuple[Any, ...]:
        return (type(self), *sorted(vars(self).items()))


class SideKeys(Keys):
    spacing: int = key(0, "Empty spaces between neighbours.", high=20)
    advance: float = key(0, "Metres that the side closes each round; needs `distance`.", kind=Number(0, 100_000))


@dataclass(frozen=True)
class SideSpec:
    """One side of an encounter."""

    groups: tuple[Character, ...]
    layout: str
    settings: FightSettings  # as it is for this side's fire: the flat form can give each side its own range and rulings
    advance: float = 0

    @cached_property
    def members(self) -> tuple[Character, ...]:
        """The character at each place in the row."""
        return tuple(group for group in self.groups for _ in range(group.count))

    @cached_property
    def group_at(self) -> tuple[int, ...]:
        return tuple(number for number, group in enumerate(self.groups) for _ in range(group.count))

    @cached_property
    def titles(self) -> tuple[str, ...]:
        """Each one's name, with a number where he shares it. A number is passed over if that is somebody's name."""
        names = [each.name for each in self.members]
        taken, titles = {name.casefold() for name in names}, []
        for name in names:
            numbered = (f"{name} {number}" for number in count(1))
            title = next(each for each in numbered if each.casefold() not in taken) if names.count(name) > 1 else name
            taken.add(title.casefold())
            titles.append(title)
        return tuple(titles)

    @property
    def fires(self) -> bool:
        return any(group.fires and group.count for group in self.groups)

    @cached_property
    def _places(self) -> dict[str, range]:
        ends = accumulate(group.count for group in self.groups)
        return {group.name: range(end - group.count, end) for group, end in zip(self.groups, ends, strict=True)}

    def places(self, name: str) -> range:
        return self._places.get(name) or range(0)
