"""The keys of the D6 base rules, and the die codes that follow from them."""

from typing import Any

from balance.combat.scenario import MOST_TARGETS, Scenario
from balance.d6.ladder import Ladder
from balance.dice.codes import NO_DICE, Code, CodeByRange, DieCode
from balance.keys import key
from balance.kinds import Rising, Slashed, Whole

RANGES = ("point-blank", "short", "medium", "long")
SCALES = {"character": 0, "speeder": 2, "walker": 4, "starfighter": 6, "capital": 12}
# Each grade of work adds a pip of damage or accuracy (three pips are a die), or 5% of range.
MODS = ("none", "easy", "moderate", "difficult", "very-difficult", "heroic")
ROLLED, ADDED = Code(), Code(modifier=True)


class D6Scenario(Scenario):
    skill: DieCode = key("4D", "The shooter's attack roll.", kind=ROLLED)
    range: str = key("medium", "Sets the number to hit.", choices=RANGES)
    range_step: int = key(0, "Levels harder (or, below 0, easier) at every range.", low=-10, high=10)
    difficulty: int | None = key(None, "The number to hit, given outright.", kind=Whole(1, 1000))
    ladder: Slashed = key(
        "5/10/15/20/30/35",
        "The top total of each level from Very Easy up; further levels are as wide as the last.",
        kind=Rising(Whole(1, 1000), 2, 20),
    )
    actions: int = key(1, "Actions a round; each past the first takes 1D off skill.", low=1, high=10)
    reach: int | None = key(None, "Engage only the first so many standing.", kind=Whole(1, MOST_TARGETS), unset="all")
    damage: Slashed = key("5D", "The weapon's damage.", kind=CodeByRange())
    automatic: bool = key(True, "The weapon can fire on full auto.")
    firearm: bool = key(False, "The weapon fires bullets.")
    single_action: bool = key(False, "The weapon takes an action to cock before each attack.")
    drawn: bool = key(True, "When false, the first action draws the weapon.")
    damage_mod: str = key("none", "Work on the weapon's damage: +1, +2, 1D, 1D+1 or 1D+2.", choices=MODS)
    accuracy_mod: str = key("none", "The same bonuses, on the attack roll.", choices=MODS)
    range_mod: str = key("none", "Work on the weapon's range: 5% to 25% farther.", choices=MODS)
    weapon_scale: str = key("character", "The weapon's scale.", choices=tuple(SCALES))
    separate_gunner: bool = key(False, "Somebody else drives, so firing costs the vehicle's dodge nothing.")
    dodge: DieCode | None = key(None, "Each target's dodge.", kind=ROLLED)
    dodge_mode: str = key(
        "reaction", "A reaction replaces the number to hit; a full dodge adds to it.", choices=("reaction", "full")
    )
    cover: DieCode | None = key(None, "Plain dice added to each target's number at each attack.", kind=ROLLED)
    strength: DieCode = key("2D", "Each target's Strength, or a vehicle's hull.", kind=ROLLED)
    armour: DieCode = key("0D", "Added to strength to resist damage.", kind=ADDED)
    hightech_armour: bool = key(False, "The targets wear Star Wars armour.")
    target_scale: str = key("character", "Above character scale, a target is a vehicle.", choices=tuple(SCALES))

    wild_die: str = key(
        "add",
        "A first 1 on the Wild Die counts as 1 (add) or removes itself and the highest die (drop); off has none.",
        choices=("add", "drop", "off"),
        ruling=True,
    )
    pips_carry: bool = key(False, "After all modifiers, every 3 pips become 1D.", ruling=True)
    band_number: str = key(
        "top",
        "Which total of the range's level is the number to hit.",
        choices=("top", "middle", "bottom"),
        ruling=True,
    )
    tie_stuns: bool = key(True, "Damage equal to resistance stuns.", ruling=True)
    firearm_penalty: str = key(
        "armour",
        "When a firearm loses 1D of damage: against high-tech armour, always or never.",
        choices=("armour", "always", "never"),
        ruling=True,
    )
    dodge_costs_action: bool = key(True, "In a two-sided fight, dodging and firing takes 1D off both.", ruling=True)
    penalty_lasts: str = key(
        "round",
        "The defence penalty ends with the round, or lasts until the shooter's next turn.",
        choices=("round", "next-turn"),
        ruling=True,
    )

    def _settle(self) -> dict[str, Any]:
        return {**super()._settle(), "levels": Ladder(tuple(self.ladder))}

    levels: Ladder

    @property
    def ends_of_bands(self) -> tuple[float, ...]:
        return tuple(end * (100 + 5 * MODS.index(self.range_mod)) / 100 for end in super().ends_of_bands)

    @property
    def range_level(self) -> int:
        if self.difficulty:
            return self.levels.level(self.difficulty)
        return max(0, RANGES.index(self.range) + self.range_step)

    @property
    def number(self) -> int:
        """The number to hit a target that neither dodges nor has cover."""
        return self.difficulty or self.levels.number(self.range_level, self.band_number)

    @property
    def vehicle(self) -> bool:
        return self.target_scale != "character"

    @property
    def larger_weapon(self) -> DieCode:
        """Added to damage and to the target's dodge."""
        return DieCode(max(0, SCALES[self.weapon_scale] - SCALES[self.target_scale]))

    @property
    def smaller_weapon(self) -> DieCode:
        """Added to the attack roll and to resistance."""
        return DieCode(max(0, SCALES[self.target_scale] - SCALES[self.weapon_scale]))

    @property
    def attack_code(self) -> DieCode:
        return self.skill + self.smaller_weapon + DieCode.of_pips(MODS.index(self.accuracy_mod))

    @property
    def damage_code(self) -> DieCode:
        listed: DieCode = self.damage[max(0, RANGES.index(self.range) - 1) % len(self.damage)]
        blunted = self.firearm and {"armour": self.hightech_armour, "always": True}.get(self.firearm_penalty)
        mod = DieCode.of_pips(MODS.index(self.damage_mod))
        return listed + self.larger_weapon + mod - (DieCode(1) if blunted else NO_DICE)

    @property
    def resistance_code(self) -> DieCode:
        return self.strength + self.armour + self.smaller_weapon

    def settled(self, code: DieCode) -> DieCode:
        """A code as it is rolled, once all its modifiers are in."""
        return code.carried() if self.pips_carry else code

    def with_damage_bonus(self, pips: int) -> tuple[str, str]:
        bonus = DieCode.of_pips(pips)
        return str(Slashed(code + bonus for code in self.damage)), f"+{str(bonus).lstrip('+')}"
