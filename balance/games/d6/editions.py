"""The D6 editions, as the rulings that each one sets, and what a dodge does under each `defence`."""

from dataclasses import dataclass

from balance.dice.codes import PerTrial
from balance.games.common.game import Edition

_OPEN = {"stacking": "next-level", "defence": "open-d6", "tie_stuns": False, "wound_costs_attacks": False}
_HALF = {**_OPEN, "strength_damage": "half"}
_FIRST = {"harm": "multiples", "stacking": "first-edition", "defence": "added", "wild_die": "off"}
EDITIONS = {
    "star-wars-2e": Edition("Star Wars second edition", {}, "Star Wars 2e"),
    "star-wars-1e": Edition("Star Wars first edition", _FIRST, "Star Wars 1e"),
    "open-d6": Edition("OpenD6", _HALF),
    "open-d6-body-points": Edition("OpenD6 with Body Points", {**_HALF, "harm": "body-points"}, "Body Points"),
    "mini-six": Edition("Mini Six", {**_OPEN, "resistance": "fixed", "defence": "static"}),
}


@dataclass(frozen=True)
class DodgeRule:
    replaces: bool = False  # a reaction dodge stands in place of the range's number
    less: int = 0  # or is added to it, less this much
    least: int = 1  # after every adjustment
    top_numbers: bool = False  # `band_number` has no say
    static: bool = False  # everybody always dodges, at no cost, and nobody rolls

    def find_base(self, number: PerTrial) -> PerTrial:
        """What a reaction dodge is added to, given the range's number."""
        return 0 if self.replaces else number - self.less


DODGE_RULES = {
    "star-wars": DodgeRule(replaces=True),
    "added": DodgeRule(),
    "open-d6": DodgeRule(less=10, least=3, top_numbers=True),
    "static": DodgeRule(less=10, top_numbers=True, static=True),
}
