"""The rows that `balance weapons` and `balance characters` print, with values written as in a study file."""

from typing import Any

from balance.imports.weapons.cells import NOT_AUTOMATIC
from balance.imports.weapons.headings import OWN_COLUMNS
from balance.listings.armoury import Armoury
from balance.listings.roster import Profile
from balance.listings.weapon import D6, SAVAGE, ListedWeapon

WEAPON_COLUMNS = OWN_COLUMNS
CHARACTER_KEYS = {
    D6: ("skill", "dodge", "strength", "armour", "damage", "magazine", "bands", "character_points", "force_points"),
    SAVAGE: (
        *("skill", "spirit", "vigor", "toughness", "armour", "wild_card"),
        *("damage", "ap", "max_rof", "magazine", "bennies"),
    ),
}


def make_weapon_row(weapon: ListedWeapon) -> dict[str, Any]:
    """Return a value for every column, with None where the column does not apply to this weapon."""
    fire = weapon.fire or (NOT_AUTOMATIC if weapon.extra.get("automatic") is False else weapon.extra.get("kind"))
    scale = weapon.extra.get("weapon_scale", "character") if weapon.game == D6 else None
    figures = (weapon.name, weapon.damage, *(weapon.bands or [None] * 3), weapon.magazine, fire, weapon.game, scale)
    return dict(zip(WEAPON_COLUMNS, (*figures, weapon.extra.get("ap"), weapon.extra.get("max_rof")), strict=True))


def make_character_row(profile: Profile) -> dict[str, Any]:
    """Return the character's name and game, and only those keys that the source gives for him and his gun."""
    weapon = Armoury().find(profile.keys["weapon"], profile.game) if "weapon" in profile.keys else profile.weapon
    keys = {**(weapon.as_keys() if weapon and "kind" not in weapon.extra else {}), **profile.keys}
    given = {key: keys[key] for key in CHARACTER_KEYS[profile.game] if keys.get(key) is not None}
    return {"name": profile.name, "game": profile.game, **given}
