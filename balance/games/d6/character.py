"""A D6 fighter's own keys."""

from dataclasses import replace
from typing import Any, Self

from balance.dice.codes import NO_DICE, DieCode, PlainNumber
from balance.engine.character import Character
from balance.errors import InputError
from balance.games.d6.scenario import ROLLED, SCALES, D6Gunner, D6Scenario, D6Settings, D6Target
from balance.keys import key, keys_of
from balance.kinds import Choice, Several, Slashed

WITH_NO_DODGE = DieCode(2)  # in an edition where everybody dodges


class D6Character(D6Target, D6Gunner, Character):
    scale: str = key("character", "Above character scale, the fighter is a vehicle.", choices=tuple(SCALES))
    weapon_scale: str = key(None, "The weapon's scale.", kind=Choice(tuple(SCALES)), unset="as scale")
    dodge_mode: str = replace(keys_of(D6Target)["dodge_mode"], default="when-it-pays")  # type: ignore[assignment]
    willpower: DieCode | None = key(None, "His roll against covering fire.", kind=ROLLED, unset="2D by default")
    character_points: int = key(0, "Each adds a die to a roll that has fallen just short.", high=100)
    spend_on: Slashed = key(
        "resistance", "The rolls that he spends them on.", kind=Several(("attack", "dodge", "resistance"))
    )
    spend_below: int = key(4, "He spends to bring damage less resistance under this.", low=-100, high=100)
    force_points: int = key(0, "Each doubles his skill, dodge and Strength for a round.", high=100)

    target_scale: str
    shooter_strength: DieCode

    def _settle(self) -> dict[str, Any]:
        scales = {"target_scale": self.scale, "weapon_scale": self.weapon_scale or self.scale}
        return {**super()._settle(), **scales, "shooter_strength": self.strength}

    @classmethod
    def of_flat(cls, firing: Any, fired_on: Any) -> list[Self]:
        gun = {name: getattr(firing, name) for name in D6Scenario.SHOOTERS_KEYS} if firing else {"fires": False}
        body = {name: getattr(fired_on, name) for name in D6Scenario.TARGETS_KEYS} if fired_on else {}
        character = cls.made_of({"target_scale": "character", "weapon_scale": "character"}, gun, body)
        return [
            character.but(
                count=fired_on.targets if fired_on else 1,
                scale=character.target_scale,
                shooter_strength=gun.get("shooter_strength") or character.strength,
            )
        ]

    def under(self, settings: D6Settings) -> Self:
        static, fixed = settings.dodging.static, settings.resistance == "fixed"
        for word in ("dodge", "cover") if not static else ():
            _refuse_a_fixed_figure(word, getattr(self, word), 'defence = "static"')
        for word in ("strength", "armour", "shooter_strength") if not fixed else ():
            if isinstance(code := getattr(self, word), PlainNumber):
                _refuse_a_fixed_figure(word, code, 'resistance = "fixed"')
        resistance = self.strength + self.armour
        if resistance.pips and not resistance.dice and not fixed and (self.vehicle or settings.harm != "body-points"):
            raise _no_dice(f'strength and armour come to "0D{resistance}"', 'resistance = "fixed"')
        # A fixed 9 is what 3D comes to, so it has three dice wherever dice are counted, as against stuns.
        counted = ("strength", "shooter_strength") if fixed else ()
        return self.but(**{word: code.carried() for word in counted if not (code := getattr(self, word)).dice})

    @property
    def vehicle(self) -> bool:
        return self.scale != "character"

    @property
    def scale_dice(self) -> int:
        return SCALES[self.scale]

    @property
    def dodge_code(self) -> DieCode:
        return self.dodge or WITH_NO_DODGE

    @property
    def cover_code(self) -> DieCode:
        return self.cover if self.cover and self.cover.dice else NO_DICE

    @property
    def fixed_cover(self) -> int:
        return self.cover.pips if self.cover and not self.cover.dice else 0

    @property
    def has_willpower(self) -> bool:
        return self.willpower is not None

    @property
    def willpower_code(self) -> DieCode:
        return self.willpower or NO_DICE

    @property
    def most_body_points(self) -> int:
        return self.body_points or max(1, 20 + 4 * self.strength.dice + self.strength.pips)

    @property
    def spends_on_attack(self) -> bool:
        return "attack" in self.spend_on

    @property
    def spends_on_dodge(self) -> bool:
        return "dodge" in self.spend_on

    @property
    def spends_on_resistance(self) -> bool:
        return "resistance" in self.spend_on and not self.vehicle


def _refuse_a_fixed_figure(word: str, code: DieCode | None, ruling: str) -> None:
    """For an edition that rolls it."""
    if isinstance(code, PlainNumber):
        raise InputError(
            f"{word} = {code}: a bare {code} could be dice or pips; expected a die code such as 4D or 4D+2. "
            f'For a fixed figure, give edition = "mini-six" or {ruling}'
        )
    if code and code.pips and not code.dice:
        advice = f"difficulty = {max(code.pips, 1)}, or {ruling}" if word == "dodge" else ruling
        raise _no_dice(f'{word} = "0D{code}"', advice)


def _no_dice(what: str, advice: str) -> InputError:
    return InputError(f"{what}: a code with no dice rolls 0, whatever its pips. For a fixed value, give {advice}")
