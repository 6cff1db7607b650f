"""Build a character's profile, making the choices that are the same for every kind of source."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from balance.dice.codes import NO_DICE, Code, CodeByRange, DieCode
from balance.errors import InputError, within
from balance.games.savage.dice import Damage, Roll, Trait
from balance.imports.text import quote_text
from balance.imports.weapons.entry import WeaponEntry
from balance.kinds import Whole
from balance.listings.roster import Profile
from balance.listings.weapon import D6, ListedWeapon

UNSKILLED = Roll((4,), -2)
POINTS = Whole(0, 10_000)
MOST_POINTS = 100  # the most that a study accepts


def compute_mean_damage(weapon: ListedWeapon) -> float:
    """Return the weapon's mean damage at short range."""
    if weapon.game == D6:
        code = CodeByRange().read(weapon.damage)[0]
        return float(3.5 * code.dice + code.pips)
    roll = Damage().read(weapon.damage.split("/")[0])
    return sum(sides * (sides + 1) / (2 * sides - 2) for sides in roll.dice) + roll.modifier  # each die aces


@dataclass
class ProfileBuilder:
    """Collects a character's study keys and weapon, with a note to the user for each assumption made."""

    name: str
    game: str
    keys: dict[str, Any] = field(default_factory=dict)
    weapon: ListedWeapon | None = None
    notes: list[str] = field(default_factory=list)

    def build(self) -> Profile:
        """Return the profile, with notes on what is missing from it."""
        if not self.weapon:
            self.notes.append("no gun with figures was found; give a `weapon`, or there is no attack")
        needed = ("skill", "strength") if self.game == D6 else ("spirit", "toughness")
        if missing := [f"`{key}`" for key in needed if key not in self.keys]:
            self.notes.append(f"no {' or '.join(missing)} is given, so the study decides")
        return Profile(self.name, self.game, self.keys, self.weapon, tuple(dict.fromkeys(self.notes)))

    def choose_gun(self, entries: Iterable[WeaponEntry]) -> WeaponEntry | None:
        """Take the usable gun with the highest mean damage, and return its entry, or None if there is none."""
        guns = []
        for entry in entries:
            try:
                if (weapon := entry.read_weapon(self.game)).game != self.game:
                    raise InputError(f"it is a {weapon.game} weapon")
                guns.append((weapon, entry))
            except InputError as error:
                self.notes.append(f"{quote_text(entry.get_text('name'))} is not used: {error}")
        if not guns:
            return None
        weapon, entry = max(guns, key=lambda gun: compute_mean_damage(gun[0]))
        if any(other != weapon for other, _ in guns):
            self.notes.append(f"fires {quote_text(weapon.name)}, the gun with the highest damage")
        self.set_weapon(weapon)
        return entry

    def set_weapon(self, weapon: ListedWeapon) -> None:
        self.weapon = weapon
        assumed = []
        if not weapon.magazine:
            assumed.append("a bottomless magazine")
        if not weapon.bands:
            assumed.append("no range bands")
        if scale := weapon.extra.get("weapon_scale"):
            assumed.append(f"{scale} scale")
        if assumed:
            self.notes.append(f"{quote_text(weapon.name)} is taken to have {' and '.join(assumed)}")

    def set_code(self, key: str, code: DieCode) -> None:
        """Set a D6 code that is rolled. It needs at least one die, though a dodge with none is only noted."""
        if code.dice < 1 and key == "dodge":
            self.notes.append("has no dice to dodge with")
        elif code.dice < 1:
            raise InputError(f"`{key}` comes to less than 1D")
        else:
            with within(key):
                self.keys[key] = str(Code().read(str(code)))

    def set_armour(self, physical: DieCode, energy: DieCode) -> None:
        """Set D6 armour. A study has one value for it, so the one against energy is used."""
        if energy != NO_DICE:
            with within("armour"):
                self.keys["armour"] = str(Code(modifier=True).read(str(energy)))
        if physical.in_pips != energy.in_pips:
            self.notes.append(f"armour is {energy} against energy, which is used, and {physical} against physical harm")

    def set_points(self, key: str, points: object) -> None:
        with within(key):
            if count := POINTS.read(points):
                self.keys[key] = min(count, MOST_POINTS)
            if count > MOST_POINTS:
                self.notes.append(f"`{key}` is {count}, so the most that a study takes is used: {MOST_POINTS}")

    def set_trait(self, key: str, trait: object) -> None:
        with within(key):
            self.keys[key] = str(Trait().read(str(trait)))

    def set_shooting(self, trait: Roll | None, bonus: int = 0) -> None:
        if not trait:
            self.notes.append(f"has no Shooting, so rolls {UNSKILLED}")
        self.set_trait("skill", (trait or UNSKILLED) + bonus)

    def set_toughness(self, toughness: object, armour: object) -> None:
        with within("toughness"):
            self.keys["toughness"] = total = Whole(1, 200).read(toughness)
        with within("armour, which Toughness includes"):
            if worn := Whole(0, min(total, 100)).read(armour):
                self.keys["armour"] = worn

    def set_wild_card(self, marked: bool | None, bennies: object = 0) -> None:
        """Make the character a Wild Card or an Extra. `marked` is None when the source doesn't say."""
        self.keys["wild_card"] = bool(marked)
        if marked:
            self.set_points("bennies", bennies)
        elif marked is None:
            self.notes.append("nothing marks a Wild Card, so this is an Extra, with no Bennies")
