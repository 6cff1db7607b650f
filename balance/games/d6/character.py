"""A D6 character and his plan for a round."""

from dataclasses import dataclass, replace
from typing import Self

from balance.dice.codes import DieCode, PlainNumber, StrengthPlus
from balance.engine.character import RoundPlan, SideSpec
from balance.engine.keys import GUN, MELEE, FightSettings
from balance.errors import InputError
from balance.games.common.guns import GunCharacter
from balance.games.d6.keys import D6Body, D6Settings, D6Weapon

_DODGES = {
    "never": "without dodging",
    "reaction": "while dodging",
    "higher": "while dodging, with the range's number as the least",
    "when-it-helps": "dodging if that helps",
    "when-it-pays": "dodging if that pays",
    "full": "with a full dodge",
}


@dataclass(frozen=True)
class D6Plan(RoundPlan):
    dodge_mode: str = "never"
    force_point: bool = False
    stun: bool = False

    @property
    def spends_a_point(self) -> bool:
        return self.force_point

    def drop_point(self) -> Self:
        return replace(self, force_point=False)

    def drop_declarations(self) -> Self:
        return replace(self, dodge_mode="", force_point=False, stun=False)

    def describe_manner(self, usual: Self) -> str:
        words = "" if self.stun == usual.stun else " to stun" if self.stun else " to wound"
        if self.dodge_mode != usual.dodge_mode and "dodge_mode" in self.written:
            words += f" {_DODGES[self.dodge_mode]}"
        return f"{words} on a Force Point" if self.force_point else words


class D6Character(GunCharacter):
    body: D6Body
    weapon: D6Weapon
    weapons: tuple[D6Weapon, ...]
    usual: D6Plan

    def settle(self, settings: FightSettings) -> Self:
        assert isinstance(settings, D6Settings)
        _refuse_fixed_figures(body := self.body, settings)
        if settings.resistance == "fixed":
            # A fixed 9 is what 3D comes to, so it has three dice wherever dice are counted, as against stuns.
            strengths = {word: getattr(body, word) for word in ("strength", "shooter_strength")}
            body = body.but(**{word: code.carry_pips() for word, code in strengths.items() if not code.dice})
        strength = body.strength if settings.strength_damage == "full" else DieCode((body.strength.dice + 1) // 2)
        weapons = tuple(
            each.but(
                weapon_scale=each.weapon_scale or body.scale,
                added_strength=strength if isinstance(each.damage[0], StrengthPlus) else None,
            )
            for each in self.weapons
        )
        return replace(self, body=body, weapons=weapons)

    def can_defend_against(self, foes: SideSpec) -> bool:
        """Whether his dodge or his parry is of any use, and so worth the die that it costs."""
        parried = {MELEE, GUN} if self.body.parries_shots else {MELEE}
        kinds = foes.kinds or {GUN}
        return bool((self.body.dodge and kinds - parried) or (self.body.parry and kinds & parried))


def _refuse_fixed_figures(body: D6Body, settings: D6Settings) -> None:
    """Those that the edition rolls."""
    if not settings.dodging.static:
        for word in ("dodge", "parry", "cover"):
            _refuse_a_fixed_figure(word, getattr(body, word), 'defence = "static"')
    if settings.resistance == "fixed":
        return
    for word in ("strength", "armour", "physical_armour", "shooter_strength"):
        if isinstance(code := getattr(body, word), PlainNumber):
            _refuse_a_fixed_figure(word, code, 'resistance = "fixed"')
    resistance = body.strength + body.armour
    if resistance.pips and not resistance.dice and (body.vehicle or settings.harm != "body-points"):
        raise _refuse_no_dice(f'strength and armour come to "0D{resistance}"', 'resistance = "fixed"')


def _refuse_a_fixed_figure(word: str, code: DieCode | None, ruling: str) -> None:
    if isinstance(code, PlainNumber):
        raise InputError(
            f"{word} = {code}: a bare {code} could be dice or pips; expected a die code such as 4D or 4D+2. "
            f'For a fixed figure, give edition = "mini-six" or {ruling}',
            key=word,
        )
    if code and code.pips and not code.dice:
        advice = f"difficulty = {max(int(code.pips), 1)}, or {ruling}" if word == "dodge" else ruling
        raise _refuse_no_dice(f'{word} = "0D{code}"', advice)


def _refuse_no_dice(what: str, advice: str) -> InputError:
    return InputError(f"{what}: a code with no dice rolls 0, whatever its pips. For a fixed value, give {advice}")
