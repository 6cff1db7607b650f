"""A Savage Worlds character and his plan for a round."""

from dataclasses import dataclass, replace
from typing import Self

from balance.engine.character import RoundPlan
from balance.engine.keys import FightSettings
from balance.games.common.guns import GunCharacter
from balance.games.savage.dice import Roll
from balance.games.savage.keys import SavageBody, SavageWeapon


@dataclass(frozen=True)
class SavagePlan(RoundPlan):
    wild_attack: bool = False

    def describe_manner(self, usual: Self) -> str:
        if self.wild_attack == usual.wild_attack or self.rule:
            return ""
        return " with a Wild Attack" if self.wild_attack else " without a Wild Attack"


class SavageCharacter(GunCharacter):
    body: SavageBody
    weapon: SavageWeapon
    weapons: tuple[SavageWeapon, ...]

    def settle(self, settings: FightSettings) -> Self:
        weapons = (
            each.but(added_strength=self.body.strength)
            if isinstance(each.damage, Roll) and each.damage.adds_strength
            else each
            for each in self.weapons
        )
        return replace(self, weapons=tuple(weapons))
