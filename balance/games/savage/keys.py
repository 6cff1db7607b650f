"""The keys of Savage Worlds: those of the whole fight, of a weapon and of a body."""

import re
from dataclasses import dataclass
from typing import Any

from balance.engine.keys import Conduct, FightSettings
from balance.errors import InputError
from balance.games.common.flat import FlatNames, list_shooters_keys
from balance.games.common.guns import Gun
from balance.games.savage.dice import DamageByRange, Roll, Trait
from balance.keys import Keys, key, list_keys
from balance.kinds import Flag, Several, Slashed, Whole, squeeze

# How many times `range_penalty` each range takes off a die.
RANGES = {"short": 0, "medium": 1, "long": 2, "extreme": 4}
EXTREME = 4  # times long range
WILD_CARDS_WOUNDS = 4


class Printed(tuple[int, int]):
    """Toughness and the armour in it, as a stat block has them."""

    def __str__(self) -> str:
        return f"{self[0]} ({self[1]})"


def match_printed(value: Any) -> re.Match[str] | None:
    return re.fullmatch(r"(\d{1,3})\((\d{1,3})\)", squeeze(value))


@dataclass(frozen=True)
class Toughness(Whole):
    @property
    def accepts(self) -> str:
        return f"{super().accepts}, maybe with its armour, as in 12 (4)"

    def read(self, value: Any) -> Any:
        both = match_printed(value)
        return Printed((super().read(both[1]), int(both[2]))) if both else super().read(value)

    def measure(self, value: Any) -> float | None:
        return super().measure(value[0] if isinstance(value, Printed) else value)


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


class SavageConduct(Conduct):
    actions: int = key(1, "Actions a round; each past the first takes 2 off every Shooting die.", low=1, high=3)


class SavageWeapon(Gun):
    skill: Roll = key("d6", "The Shooting die.", kind=Trait())
    range_penalty: int = key(2, "Off each Shooting die for each band past short.", high=20)
    extreme_range: bool = key(False, "A `distance` of up to four times long range is extreme range.")
    mounted: bool = key(True, "A mounted gun has no recoil.")
    recoil: int = key(2, "Off each Shooting die at ROF 2 or more, unless mounted.", high=20)
    damage: Any = key("2d8", "The gun's damage.", kind=DamageByRange())
    ap: int = key(0, "Armour piercing: cancels armour only.", high=100)

    @property
    def farthest(self) -> float:
        return super().farthest * (EXTREME if self.extreme_range else 1)

    def name_range(self, distance: float) -> str:
        return "extreme" if self.extreme_range and distance > self.band_ends[-1] else super().name_range(distance)

    @property
    def damages(self) -> tuple[Roll, ...]:
        """At short, medium and long range."""
        return tuple(self.damage) if isinstance(self.damage, Slashed) else (self.damage,) * 3

    def add_damage(self, steps: int) -> tuple[str, str]:
        rolls = self.damage if isinstance(self.damage, Slashed) else (self.damage,)
        return str(Slashed(each + steps for each in rolls)), f"+{steps}"


class SavageBody(Keys):
    toughness: int = key(5, "The Toughness of whoever is fired on, armour included.", kind=Toughness(1, 200))
    armour: int = key(0, "How much of `toughness` is armour.", high=100)
    cover: int = key(0, "Taken off each die against the target: 2, 4, 6 or 8 in the book.", high=20)
    resilient: int = key(0, "The wounds that an Extra can take and stay up.", high=2)
    spirit: Roll = key("d6", "His Spirit: for restraint, and against being Shaken and scattering.", kind=Trait())
    wild_card: bool = key(
        None, "He rolls a Wild Die, and is down at four wounds.", kind=Flag(), unset="only in the party"
    )
    leads: bool = key(False, "While he stands, he rolls for his side against scattering.")
    vigor: Roll = key("d6", "His roll to soak wounds; it does not change `toughness`.", kind=Trait())
    bennies: int = key(0, "Each soaks a hit, or ends being Shaken.", high=100)
    spend_on: Slashed = key("soak", "What he spends them on.", kind=Several(("soak", "shaken")))

    # What he is under fire. Only the flat form can make these differ from what he is when he fires.
    target_spirit: Roll
    target_wild_card: bool
    leader: Roll | None
    _derived = ("target_spirit", "target_wild_card", "leader")

    def _settle(self) -> dict[str, Any]:
        given: Any = self.toughness
        toughness, armour = given if isinstance(given, Printed) else (given, self.armour)
        if self.armour not in (0, armour):
            raise InputError(
                f'toughness = "{given}" and armour = {self.armour} disagree; give only one', key="toughness"
            )
        if armour > toughness:
            raise InputError(
                f"armour = {armour}: above toughness = {toughness}, which includes it; raise `toughness`", key="armour"
            )
        under_fire = {"target_spirit": self.spirit, "target_wild_card": self.wild_card, "leader": None}
        return {"toughness": toughness, "armour": armour, **under_fire}

    @property
    def nerve(self) -> Roll:
        """His Spirit against being Shaken and scattering."""
        return self.leader if self.leads and self.leader else self.target_spirit

    @property
    def down_at(self) -> int:
        return WILD_CARDS_WOUNDS if self.target_wild_card else self.resilient + 1


FLAT_NAMES = FlatNames(
    of_shooter={
        **list_shooters_keys(SavageWeapon, SavageConduct),
        "spirit": key("d6", "The shooter's Spirit, for restraint.", kind=Trait()),
        "wild_card": key(True, "The shooter also rolls a Wild Die."),
    },
    of_targets={
        **{name: list_keys(SavageBody)[name] for name in ("toughness", "armour", "cover", "resilient")},
        "target_wild_card": key(False, "The targets are Wild Cards, down at four wounds."),
        "target_spirit": key("d6", "The targets' Spirit, against being Shaken and scattering.", kind=Trait()),
        "leader": key(None, "The Spirit die of the first target, who leads the rest.", kind=Trait()),
    },
    leader=("leader", "leads"),
    named_spellings={
        "leader": "enemy.NAME.leads = true, with his own spirit",
        "target_spirit": "enemy.NAME.spirit",
        "target_wild_card": "enemy.NAME.wild_card",
    },
)
