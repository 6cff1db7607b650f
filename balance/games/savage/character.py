"""A Savage Worlds fighter's own keys."""

from typing import Any, Self

from balance.engine.character import Character
from balance.games.savage.dice import Roll, Trait
from balance.games.savage.scenario import SavageGunner, SavageScenario, SavageTarget
from balance.keys import key
from balance.kinds import Flag, Several, Slashed

WILD_CARDS_WOUNDS = 4


class SavageCharacter(SavageTarget, SavageGunner, Character):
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
    leader: Roll | None = None

    def _settle(self) -> dict[str, Any]:
        return {**super()._settle(), "target_spirit": self.spirit, "target_wild_card": self.wild_card}

    @classmethod
    def of_flat(cls, firing: Any, fired_on: Any) -> list[Self]:
        row = fired_on or SavageScenario()
        gun = {name: getattr(firing, name) for name in row.SHOOTERS_KEYS} if firing else {"fires": False}
        rest = cls.made_of(gun, {name: getattr(row, name) for name in row.TARGETS_KEYS}, {"count": row.targets})
        return [rest.but(count=1, leads=True), rest.but(count=row.targets - 1)] if row.leader else [rest]

    @property
    def nerve(self) -> Roll:
        return self.leader if self.leads and self.leader else self.target_spirit

    @property
    def nerve_sides(self) -> int:
        return self.nerve.dice[0]

    @property
    def nerve_modifier(self) -> int:
        return self.nerve.modifier

    @property
    def vigor_sides(self) -> int:
        return self.vigor.dice[0]

    @property
    def vigor_modifier(self) -> int:
        return self.vigor.modifier

    @property
    def down_at(self) -> int:
        return WILD_CARDS_WOUNDS if self.target_wild_card else self.resilient + 1

    @property
    def soaks(self) -> bool:
        return "soak" in self.spend_on
