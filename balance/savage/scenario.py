"""The keys of the Savage Worlds base rules."""

from typing import Any

from balance.combat.scenario import Scenario
from balance.errors import InputError
from balance.keys import key
from balance.savage.dice import Damage, Roll, Trait

RANGES = ("short", "medium", "long")


class SavageScenario(Scenario):
    skill: Roll = key("d6", "The Shooting die.", kind=Trait())
    spirit: Roll = key("d6", "The shooter's Spirit, for restraint.", kind=Trait())
    wild_card: bool = key(True, "The shooter also rolls a Wild Die.")
    range: str = key("short", "Each band past short is `range_penalty` harder.", choices=RANGES)
    range_penalty: int = key(2, "Off each Shooting die for each band past short.", high=20)
    mounted: bool = key(True, "A mounted gun has no recoil.")
    recoil: int = key(2, "Off each Shooting die at ROF 2 or more, unless mounted.", high=20)
    damage: Roll = key("2d8", "The gun's damage.", kind=Damage())
    ap: int = key(0, "Armour piercing: cancels armour only.", high=100)
    toughness: int = key(5, "Each target's Toughness, armour included.", low=1, high=200)
    armour: int = key(0, "How much of `toughness` is armour.", high=100)
    target_wild_card: bool = key(False, "The targets are Wild Cards, down at four wounds.")
    target_spirit: Roll = key("d6", "The targets' Spirit, against being Shaken and scattering.", kind=Trait())
    leader: Roll | None = key(None, "The Spirit die of the first target, who leads the rest.", kind=Trait())

    def _settle(self) -> dict[str, Any]:
        if self.armour > self.toughness:
            raise InputError(
                f"armour = {self.armour}: above toughness = {self.toughness}, which includes it; raise `toughness`"
            )
        settled = super()._settle()
        return {**settled, "range": settled["range"].replace("point-blank", "short")}

    @property
    def pierced_toughness(self) -> int:
        return self.toughness - min(self.ap, self.armour)

    def with_damage_bonus(self, pips: int) -> tuple[str, str]:
        return str(self.damage + pips), f"+{pips}"
