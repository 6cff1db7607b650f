"""A fighter as he enters a fight, and a side of them. All of it is plain, frozen data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, count
from typing import Any, Self

from balance.engine.keys import Conduct, FightSettings, Weapon
from balance.engine.rule import AttackRule
from balance.engine.traits import Trait
from balance.formula import Formula
from balance.keys import Keys

ATTACK = "fire"  # the `do` of the action that a fighter takes unless his tactics say otherwise
MAIN = "main"  # the name of his first weapon
LACKING = -1  # in place of a hand, in a line that names a weapon which he doesn't have


@dataclass(frozen=True)
class RoundPlan:
    """A way to spend a round: a line of tactics with all that it leaves out filled in, or a fighter's usual way.

    A game's subclass has a field for each further key that its lines take.
    """

    rule: AttackRule | None = None
    actions: int = 1
    targeting: str | range = "first"  # a word, or the places of the enemy fighter named
    do: str = ATTACK
    hand: int = 0  # which of his weapons it is for
    fallbacks: tuple[Self, ...] = ()  # where it names no weapon: the same plan with each other that he might take
    condition: Formula | None = None
    written: Mapping[str, Any] = field(default_factory=dict, compare=False)  # its keys, as a study would state them
    words: str = field(default="", compare=False)  # what the line says to do

    @property
    def with_each_weapon(self) -> tuple[Self, ...]:
        return (self, *self.fallbacks)

    def find_for_hand(self, hand: int) -> Self:
        return next((each for each in self.fallbacks if each.hand == hand), self)

    @property
    def spends_a_point(self) -> bool:
        """Whether it can be followed only while he has some kind of point left."""
        return False

    def drop_point(self) -> Self:
        """The same plan, without spending that point."""
        return self

    def drop_declarations(self) -> Self:
        """Without all that is settled as the round starts. Plans that are then equal are carried out alike."""
        return self

    def describe_manner(self, usual: Self) -> str:
        """What the game's own keys add to the words of the action."""
        return ""


@dataclass(frozen=True)
class Character:
    """One fighter or, with a `count`, a group of equals."""

    name: str
    body: Keys
    weapons: tuple[Weapon, ...]
    conduct: Conduct
    traits: tuple[Trait, ...] = field(default=(), kw_only=True)
    weapon_names: tuple[str, ...] = field(default=(MAIN,), kw_only=True)
    first_choice: int | None = field(default=None, kw_only=True)  # the weapon that he takes wherever it can be used
    hand: int = field(default=0, kw_only=True)  # the weapon in question: see `holding`
    usual: RoundPlan = field(default_factory=RoundPlan)  # what his own keys say
    lines: tuple[RoundPlan, ...] = ()  # his tactics
    options: tuple[RoundPlan, ...] = ()  # what best play may choose between

    @property
    def weapon(self) -> Weapon:
        """His main weapon, unless he is `holding` another."""
        return self.weapons[self.hand]

    def holding(self, hand: int) -> Self:
        """Himself with another of his weapons as `weapon`, if he has so many."""
        return self if hand == self.hand or hand >= len(self.weapons) else replace(self, hand=hand)

    def list_hands(self, *kinds: str) -> list[int]:
        """Of his weapons of these kinds."""
        return [hand for hand, weapon in enumerate(self.weapons) if weapon.kind in kinds]

    @property
    def count(self) -> int:
        return self.conduct.count

    @property
    def fires(self) -> bool:
        return self.conduct.fires

    @property
    def plans(self) -> tuple[RoundPlan, ...]:
        """His lines, and last his usual way."""
        return (*self.lines, self.usual)

    @property
    def rules(self) -> list[AttackRule]:
        """Every rule that he may attack by."""
        if not (self.fires and self.count):
            return []
        return [plan.rule for plan in self.every_plan if plan.rule]

    @property
    def every_plan(self) -> list[RoundPlan]:
        """All that he may follow, with any weapon."""
        return [each for plan in (self.usual, *self.lines, *self.options) for each in plan.with_each_weapon]

    @cached_property
    def values(self) -> Mapping[str, Any]:
        """Each of his keys, whichever part of him holds it."""
        return vars(self.conduct) | vars(self.weapon) | vars(self.body)

    def change_conduct(self, **changes: Any) -> Self:
        return replace(self, conduct=self.conduct.but(**changes))

    def settle(self, settings: FightSettings) -> Self:
        """With his keys as the rulings of the enemy's attacks read them. Any that make no sense there are refused."""
        return self


def _list_spaces(layout: str) -> list[int]:
    return [space for space, mark in enumerate(layout) if mark == "X"]


@dataclass(frozen=True)
class Matchup:
    """One character attacking another: all that is known of an attack before any die of the fight is rolled."""

    attacker: Character
    target: Character
    settings: FightSettings
    layout: str  # of the target's side: X is a fighter and a dot an empty space
    distance: float | None

    @cached_property
    def spaces(self) -> list[int]:
        """The space that each of the target's side stands in."""
        return _list_spaces(self.layout)

    @property
    def reach(self) -> int:
        """How many of them he can engage."""
        return min(self.attacker.conduct.reach or len(self.spaces), len(self.spaces))

    @property
    def range(self) -> str:
        weapon = self.attacker.weapon
        return weapon.name_range(self.distance) if self.distance is not None and weapon.bands else self.settings.range


@dataclass(frozen=True)
class SideSpec:
    """One side of an encounter."""

    groups: tuple[Character, ...]
    layout: str
    settings: FightSettings  # as they are for this side's attacks: each side may have its own range and rulings
    advance: float = 0

    @cached_property
    def members(self) -> tuple[Character, ...]:
        """The character at each place in the row."""
        return tuple(group for group in self.groups for _ in range(group.count))

    @cached_property
    def spaces(self) -> list[int]:
        return _list_spaces(self.layout)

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
    def kinds(self) -> set[str]:
        """Of the weapons that they may attack with, fallen or not."""
        return {weapon.kind for his in self.groups if his.fires and his.count for weapon in his.weapons}

    def holding(self, hand: int) -> "SideSpec":
        return replace(self, groups=tuple(each.holding(hand) for each in self.groups)) if hand else self

    @cached_property
    def _places(self) -> dict[str, range]:
        ends = accumulate(group.count for group in self.groups)
        return {group.name: range(end - group.count, end) for group, end in zip(self.groups, ends, strict=True)}

    def find_places(self, name: str) -> range:
        return self._places.get(name) or range(0)

    def match(self, attacker: Character, foes: "SideSpec") -> Matchup:
        """One of this side against the first of the other, as the fight begins."""
        return Matchup(attacker, foes.members[0], self.settings, foes.layout, self.settings.distance)
