"""A trait changes some steps of the fight, for whoever has it. Each game names its own steps."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from balance.dice.codes import DieCode, PerTrial
from balance.formula import Formula, Sort

Value: TypeAlias = PerTrial | DieCode
USUAL = "usual"


class Step(NamedTuple):
    """A value of the fight that a trait may change."""

    sort: Sort
    meaning: str  # what `usual` is
    names: tuple[str, ...]  # what its formulas may use, besides `usual` and the trait's keys
    of_attacker: bool = False  # it is his as he attacks, and not as he is attacked or at any time
    may_roll: bool = False
    samples: tuple[Mapping[str, int | DieCode], ...] = ()  # values of `usual` and other names, for a worked table
    words: Mapping[int, str] = {}  # for values that stand for something
    caption: str = ""  # of that table, where `meaning` won't do


class StepName(NamedTuple):
    """Something that a step's formula may ask. Without `read`, the game gives its value as it takes the step."""

    sort: Sort
    meaning: str
    read: Callable[..., Value] | None = None  # from a fighter of the game
    read_of_attacker: Callable[..., Value] | None = None  # where the flat form lets that differ
    of_foe: bool = False  # it is read from the other one in the attack
    of_attacker: bool = False  # it is read from whichever of the two attacks


class StepFormula(NamedTuple):
    formula: Formula
    lets: tuple[tuple[str, Formula], ...]  # those that it needs, in order


@dataclass(frozen=True)
class Trait:
    """With a value for each of its keys."""

    name: str
    text: str  # its definition, as TOML
    keys: tuple[tuple[str, int | DieCode], ...]
    steps: Mapping[str, StepFormula] = field(compare=False)

    @property
    def shape(self) -> Hashable:
        """The same for traits that differ only in numbers."""
        return self.text, *(value for _, value in self.keys if isinstance(value, bool))
