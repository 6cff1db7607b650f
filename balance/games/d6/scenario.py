"""The keys of the D6 base rules, and the die codes that follow from them."""

from functools import cached_property
from typing import Any

from balance.dice.codes import NO_DICE, Code, CodeByRange, DieCode, PerTrial, is_zero
from balance.engine.per_trial import larger, ones
from balance.engine.scenario import FightSettings, Gunner, Scenario
from balance.games.d6.editions import DEFENCES, EDITIONS, Defence
from balance.games.d6.ladder import Ladder
from balance.games.d6.track import BOOKS_CHART
from balance.keys import Keys, key, keys_of
from balance.kinds import Choice, Rising, Slashed, Whole

RANGES = ("point-blank", "short", "medium", "long")
SCALES = {"character": 0, "speeder": 2, "walker": 4, "starfighter": 6, "capital": 12, "death-star": 24}
# Each grade of work adds a pip of damage or accuracy (three pips are a die), or 5% of range.
MODS = ("none", "easy", "moderate", "difficult", "very-difficult", "heroic")
WILD_DICE = ("add", "drop", "off")
ROLLED, ADDED, ROLLED_OR_FIXED = Code(), Code(modifier=True), Code(maybe_fixed=True)
ADDED_OR_FIXED = Code(modifier=True, maybe_fixed=True)


def _dice(difference: PerTrial) -> DieCode:
    return NO_DICE if is_zero(difference) else DieCode(larger(difference, 0))


class D6Settings(FightSettings):
    range: str = key("medium", "Sets the number to hit.", choices=RANGES)
    edition: str = key(
        "star-wars-2e",
        "Sets `harm`, `stacking`, `resistance`, `defence`, `wild_die`, `tie_stuns` and `wound_costs_attacks`; "
        "a key given outright wins.",
        choices=tuple(EDITIONS),
        ruling=True,
    )
    harm: str = key(
        "chart",
        "A hit's result is read from `damage_chart`, from multiples of the resistance, or from Body Points.",
        choices=("chart", "multiples", "body-points"),
        ruling=True,
    )
    damage_chart: Slashed = key(
        Slashed(BOOKS_CHART),
        "Where stunned, wounded, incapacitated, mortally wounded and killed begin.",
        kind=Rising(Whole(0, 1000), 5, 5),
        ruling=True,
    )
    stacking: str = key(
        "star-wars", "How harm builds up.", choices=("star-wars", "first-edition", "next-level"), ruling=True
    )
    resistance: str = key(
        "rolled", "Resistance is rolled, or fixed at 3 a die plus the pips.", choices=("rolled", "fixed"), ruling=True
    )
    defence: str = key("star-wars", "What a dodge does to the number to hit.", choices=tuple(DEFENCES), ruling=True)
    wild_die: str = key(
        "add",
        "A first 1 on the Wild Die counts as 1 (add) or removes itself and the highest die (drop); off has none.",
        choices=WILD_DICE,
        ruling=True,
    )
    damage_wild_die: str = key(
        None, "The Wild Die of damage and resistance.", kind=Choice(WILD_DICE), unset="as wild_die", ruling=True
    )
    pips_carry: bool = key(False, "After all modifiers, every 3 pips become 1D.", ruling=True)
    band_number: str = key(
        "top",
        "Which total of the range's level is the number to hit.",
        choices=("top", "middle", "bottom"),
        ruling=True,
    )
    tie_stuns: bool = key(True, "Damage equal to resistance stuns.", ruling=True)
    wound_costs_attacks: bool = key(True, "A fresh wound also costs the rest of that round's attacks.", ruling=True)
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

    def __init__(self, /, **given: Any) -> None:
        edition = keys_of(D6Settings)["edition"]
        super().__init__(**EDITIONS[edition.read("edition", given.get("edition", edition.default))] | given)

    def _settle(self) -> dict[str, Any]:
        return {**super()._settle(), "damage_wild_die": self.damage_wild_die or self.wild_die}

    @property
    def dodging(self) -> Defence:
        return DEFENCES[self.defence]

    def settled(self, code: DieCode) -> DieCode:
        """A code as it is rolled, once all its modifiers are in."""
        return code.carried() if self.pips_carry else code


class D6Gunner(Gunner):
    skill: DieCode = key("4D", "The attack roll of whoever fires.", kind=ROLLED)
    range_step: int = key(0, "Levels harder (or, below 0, easier) at every range.", low=-10, high=10)
    difficulty: int | None = key(None, "The number to hit, given outright.", kind=Whole(1, 1000))
    ladder: Slashed = key(
        "5/10/15/20/30/35",
        "The top total of each level from Very Easy up; further levels are as wide as the last.",
        kind=Rising(Whole(1, 1000), 2, 20),
    )
    actions: int = key(1, "Actions a round; each past the first takes 1D off skill.", low=1, high=10)
    damage: Slashed = key("5D", "The weapon's damage.", kind=CodeByRange())
    automatic: bool = key(True, "The weapon can fire on full auto.")
    bursts: bool = key(True, "The weapon can fire a burst, even if it is not automatic.")
    firearm: bool = key(False, "The weapon fires bullets.")
    single_action: bool = key(False, "The weapon takes an action to cock before each attack.")
    drawn: bool = key(True, "When false, the first action draws the weapon.")
    damage_mod: str = key("none", "Work on the weapon's damage: +1, +2, 1D, 1D+1 or 1D+2.", choices=MODS)
    accuracy_mod: str = key("none", "The same bonuses, on the attack roll.", choices=MODS)
    range_mod: str = key("none", "Work on the weapon's range: 5% to 25% farther.", choices=MODS)
    weapon_scale: str = key("character", "The weapon's scale.", choices=tuple(SCALES))
    separate_gunner: bool = key(False, "Somebody else drives, so firing costs the vehicle's dodge nothing.")

    @property
    def ends_of_bands(self) -> tuple[float, ...]:
        return tuple(end * (100 + 5 * MODS.index(self.range_mod)) / 100 for end in super().ends_of_bands)


class D6Target(Keys):
    dodge: DieCode | None = key(None, "The dodge of whoever is fired on.", kind=ROLLED_OR_FIXED)
    dodge_mode: str = key(
        "reaction",
        "A reaction replaces the number to hit, and a full dodge adds to it. `higher` keeps the greater of the two. "
        "`when-it-helps` dodges if an average roll would raise the number, and `when-it-pays` only if that is also "
        "worth the die that it takes off his own attack.",
        choices=("reaction", "full", "never", "higher", "when-it-helps", "when-it-pays"),
    )
    cover: DieCode | None = key(
        None, "Plain dice that whoever is fired on adds to the number, at each attack.", kind=ROLLED_OR_FIXED
    )
    strength: DieCode = key("2D", "The Strength of whoever is fired on, or a vehicle's hull.", kind=ROLLED_OR_FIXED)
    armour: DieCode = key("0D", "Added to strength to resist damage.", kind=ADDED_OR_FIXED)
    hightech_armour: bool = key(False, "Whoever is fired on wears Star Wars armour.")
    body_points: int | None = key(
        None,
        'With `harm = "body-points"`: by default 20, plus 4 for each Strength die, plus its pips.',
        kind=Whole(1, 1000),
        unset="by strength",
    )


class D6Scenario(D6Target, D6Gunner, D6Settings, Scenario):
    target_scale: str = key("character", "Above character scale, a target is a vehicle.", choices=tuple(SCALES))
    shooter_strength: DieCode = key(
        None,
        "The shooter's Strength, for a rule's formulas: by default what return fire is aimed at, or else 2D.",
        kind=ROLLED_OR_FIXED,
        unset="his strength",
    )

    SHOOTERS_KEYS = (*keys_of(D6Gunner), "shooter_strength")
    TARGETS_KEYS = (*keys_of(D6Target), "target_scale")

    @cached_property
    def levels(self) -> Ladder:
        return Ladder(tuple(self.ladder))

    @cached_property
    def range_level(self) -> int:
        if self.difficulty:
            return self.levels.level(self.difficulty)
        return max(0, RANGES.index(self.range) + self.range_step)

    @cached_property
    def number(self) -> int:
        """The number to hit a target that neither dodges nor has cover."""
        band_number = "top" if self.dodging.top_numbers else self.band_number
        return self.difficulty or self.levels.number(self.range_level, band_number)

    @property
    def listed_damage(self) -> DieCode:
        listed: DieCode = self.damage[max(0, RANGES.index(self.range) - 1) % len(self.damage)]
        return listed

    def larger_than(self, scale: PerTrial) -> DieCode:
        """Added to damage and to the dodge of a target of this scale, in dice."""
        return _dice(SCALES[self.weapon_scale] - scale)

    def smaller_than(self, scale: PerTrial) -> DieCode:
        """Added to the attack roll and to resistance."""
        return _dice(scale - SCALES[self.weapon_scale])

    @property
    def accuracy(self) -> DieCode:
        return DieCode.of_pips(MODS.index(self.accuracy_mod))

    def damage_against(self, scale: PerTrial, hightech_armour: PerTrial) -> DieCode:
        blunted = self.firearm and {"armour": hightech_armour, "always": True, "never": False}[self.firearm_penalty]
        mod = DieCode.of_pips(MODS.index(self.damage_mod))
        return self.listed_damage + self.larger_than(scale) + mod - DieCode.of_dice(ones(blunted))

    # The same against this scenario's own targets. The engine has no use for them, but a designer's rule may.

    @property
    def vehicle(self) -> bool:
        return self.target_scale != "character"

    @property
    def larger_weapon(self) -> DieCode:
        return self.larger_than(SCALES[self.target_scale])

    @property
    def smaller_weapon(self) -> DieCode:
        return self.smaller_than(SCALES[self.target_scale])

    @property
    def attack_code(self) -> DieCode:
        return self.skill + self.smaller_weapon + self.accuracy

    @property
    def damage_code(self) -> DieCode:
        return self.damage_against(SCALES[self.target_scale], self.hightech_armour)

    @property
    def resistance_code(self) -> DieCode:
        return self.strength + self.armour + self.smaller_weapon

    def with_damage_bonus(self, pips: int) -> tuple[str, str]:
        bonus = DieCode.of_pips(pips)
        return str(Slashed(code + bonus for code in self.damage)), f"+{str(bonus).lstrip('+')}"
