"""The keys of the Savage Worlds base rules."""

import re
from dataclasses import dataclass
from typing import Any

from balance.engine.scenario import FightSettings, Gunner, Scenario
from balance.errors import InputError
from balance.games.savage.dice import DamageByRange, Roll, Trait
from balance.keys import Keys, key, keys_of
from balance.kinds import Slashed, Whole, compact

# How many times `range_penalty` each range takes off a die.
RANGES = {"short": 0, "medium": 1, "long": 2, "extreme": 4}
EXTREME = 4  # times long range


class Printed(tuple[int, int]):
    """Toughness and the armour in it, as a stat block has them."""

    def __str__(self) -> str:
        return f"{self[0]} ({self[1]})"


def printed(value: Any) -> re.Match[str] | None:
    return re.fullmatch(r"(\d{1,3})\((\d{1,3})\)", compact(value))


@dataclass(frozen=True)
class Toughness(Whole):
    @property
    def accepts(self) -> str:
        return f"{super().accepts}, maybe with its armour, as in 12 (4)"

    def read(self, value: Any) -> Any:
        both = printed(value)
        return Printed((super().read(both[1]), int(both[2]))) if both else super().read(value)

    def size(self, value: Any) -> float | None:
        return super().size(value[0] if isinstance(value, Printed) else value)


class SavageSettings(FightSettings):
    range: str = key(
        "short", "Medium is `range_penalty` harder, long twice that and extreme four times.", choices=tuple(RANGES)
    )
    deal: str = key(
        "best-first",
        "The dice are dealt to targets best first, or are declared before they are rolled, as in the book.",
        choices=("best-first", "declared"),
        ruling=True,
    )


class SavageGunner(Gunner):
    skill: Roll = key("d6", "The Shooting die.", kind=Trait())
    spirit: Roll = key("d6", "The shooter's Spirit, for restraint.", kind=Trait())
    wild_card: bool = key(True, "The shooter also rolls a Wild Die.")
    actions: int = key(1, "Actions a round; each past the first takes 2 off every Shooting die.", low=1, high=3)
    range_penalty: int = key(2, "Off each Shooting die for each band past short.", high=20)
    extreme_range: bool = key(False, "A `distance` of up to four times long range is extreme range.")
    mounted: bool = key(True, "A mounted gun has no recoil.")
    recoil: int = key(2, "Off each Shooting die at ROF 2 or more, unless mounted.", high=20)
    damage: Any = key("2d8", "The gun's damage.", kind=DamageByRange())
    ap: int = key(0, "Armour piercing: cancels armour only.", high=100)

    @property
    def farthest(self) -> float:
        return super().farthest * (EXTREME if self.extreme_range else 1)

    def range_at(self, distance: float) -> str:
        if self.extreme_range and distance > self.ends_of_bands[-1]:
            return "extreme"
        return super().range_at(distance).replace("point-blank", "short")


class SavageTarget(Keys):
    toughness: int = key(5, "The Toughness of whoever is fired on, armour included.", kind=Toughness(1, 200))
    armour: int = key(0, "How much of `toughness` is armour.", high=100)
    cover: int = key(0, "Taken off each die against the target: 2, 4, 6 or 8 in the book.", high=20)
    resilient: int = key(0, "The wounds that an Extra can take and stay up.", high=2)

    def _settle(self) -> dict[str, Any]:
        given: Any = self.toughness
        toughness, armour = given if isinstance(given, Printed) else (given, self.armour)
        if self.armour not in (0, armour):
            raise InputError(f'toughness = "{given}" and armour = {self.armour} disagree; give only one')
        if armour > toughness:
            raise InputError(f"armour = {armour}: above toughness = {toughness}, which includes it; raise `toughness`")
        return {**super()._settle(), "toughness": toughness, "armour": armour}


class SavageScenario(SavageTarget, SavageGunner, SavageSettings, Scenario):
    target_wild_card: bool = key(False, "The targets are Wild Cards, down at four wounds.")
    target_spirit: Roll = key("d6", "The targets' Spirit, against being Shaken and scattering.", kind=Trait())
    leader: Roll | None = key(None, "The Spirit die of the first target, who leads the rest.", kind=Trait())

    SHOOTERS_KEYS = tuple(keys_of(SavageGunner))
    TARGETS_KEYS = (*keys_of(SavageTarget), "target_wild_card", "target_spirit", "leader")

    @property
    def listed_damage(self) -> Roll:
        by_range = self.damage if isinstance(self.damage, Slashed) else (self.damage,) * 3
        listed: Roll = by_range[min(RANGES[self.range], 2)]
        return listed

    @property
    def pierced_toughness(self) -> int:
        """The engine has no use for it, but a designer's rule may."""
        return self.toughness - min(self.ap, self.armour)

    def with_damage_bonus(self, pips: int) -> tuple[str, str]:
        rolls = self.damage if isinstance(self.damage, Slashed) else (self.damage,)
        return str(Slashed(each + pips for each in rolls)), f"+{pips}"
