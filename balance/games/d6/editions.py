"""The D6 editions, as the rulings that each one sets, and what a dodge does under each `defence`."""

from dataclasses import dataclass
from typing import Any

from balance.dice.codes import PerTrial

_OPEN = {"stacking": "next-level", "defence": "open-d6", "tie_stuns": False, "wound_costs_attacks": False}
EDITIONS: dict[str, dict[str, Any]] = {
    "star-wars-2e": {},
    "star-wars-1e": {"harm": "multiples", "stacking": "first-edition", "defence": "added", "wild_die": "off"},
    "open-d6": _OPEN,
    "open-d6-body-points": {**_OPEN, "harm": "body-points"},
    "mini-six": {**_OPEN, "resistance": "fixed", "defence": "static"},
}


@dataclass(frozen=True)
class Defence:
    replaces: bool = False  # a reaction dodge stands in place of the range's number
    less: int = 0  # or is added to it, less this much
    least: int = 1  # after every adjustment
    top_numbers: bool = False  # `band_number` has no say
    static: bool = False  # everybody always dodges, at no cost, and nobody rolls

    def under_a_reaction(self, number: PerTrial) -> PerTrial:
        """What a reaction dodge is added to."""
        return 0 if self.replaces else number - self.less


DEFENCES = {
    "star-wars": Defence(replaces=True),
    "added": Defence(),
    "open-d6": Defence(less=10, least=3, top_numbers=True),
    "static": Defence(less=10, top_numbers=True, static=True),
}
