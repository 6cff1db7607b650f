"""Find the weapons among the items and actors of Foundry VTT's od6s and swade systems."""

import re
from collections.abc import Iterator
from typing import Any

from balance.imports.documents import Record, get_foundry_fields, get_path, get_text_at, list_records
from balance.imports.text import normalise
from balance.imports.weapons.entry import BANDS, SheetCell, WeaponEntry
from balance.listings.weapon import D6, SAVAGE

# For each field of a weapon, its dotted path in the game system's data.
_OD6S_PATHS = {
    "type": "subtype",
    "type skill": "stats.skill",
    "specialisation": "stats.specialization",
    "pips": "damage.score",
    "bonus": "mods.damage",
    "attack": "mods.attack",
    "difficulty": "mods.difficulty",
    "melee": "damage.muscle",
    "stun_only": "stun.stun_only",
    "description": "description",
    **{f"blast {zone}": f"blast_radius.{zone}.range" for zone in "1234"},
}
_SWADE_PATHS = {
    "damage": "damage",
    "bonus": "actions.dmgMod",
    "range": "range",
    "magazine": "shots",
    "ap": "ap",
    "rof": "rof",
    "notes": "notes",
    "type category": "category",
    **{f"blast {shape}": f"templates.{shape}" for shape in ("cone", "stream", "small", "medium", "large")},
}


def get_item_type(item: Record) -> str:
    """Return Foundry's type for an item or actor, such as "weapon" or "npc"."""
    return normalise(get_text_at(item, "type"))


def find_foundry_entries(place: str, document: Record) -> Iterator[WeaponEntry]:
    """Yield the document itself if it is a weapon, and any weapons among its items."""
    if entry := make_item_entry(place, document):
        yield entry
    for number, item in enumerate(list_records(document.get("items")), 1):
        if entry := make_item_entry(f"{place}, item {number}", item):
            yield entry


def make_item_entry(place: str, item: Record) -> WeaponEntry | None:
    """Return the entry for a Foundry item, or None if it is not a weapon."""
    if get_item_type(item) not in ("weapon", "vehicle-weapon", "starship-weapon"):
        return None
    fields, name = get_foundry_fields(item), {"name": SheetCell("name", get_text_at(item, "name"))}
    if isinstance(get_path(fields, "damage"), dict):
        cells = name | _make_od6s_cells(fields)
        return WeaponEntry(place, cells, _find_vehicle_fault(get_item_type(item), cells["scale"].text), D6)
    if any(get_path(fields, field) is not None for field in ("actions", "shots", "minStr", "ap")):
        return WeaponEntry(place, name | _make_swade_cells(fields), "", SAVAGE)
    return WeaponEntry(place, name, "it is not a weapon of Foundry's od6s or swade system")


def _make_cells(fields: Any, paths: dict[str, str]) -> dict[str, SheetCell]:
    """Make a cell for each field, with its dotted path as the heading that messages quote."""
    return {field: SheetCell(path, get_text_at(fields, path)) for field, path in paths.items()}


def _make_od6s_cells(fields: Any) -> dict[str, SheetCell]:
    paths = _OD6S_PATHS | {"magazine": "ammo.value" if isinstance(get_path(fields, "ammo"), dict) else "ammo"}
    paths |= (
        {band: f"range.{band}" for band in BANDS} if isinstance(get_path(fields, "range"), dict) else {"range": "range"}
    )
    if not get_text_at(fields, "damage.score").strip("0"):
        paths["stun_only damage"] = "stun.score"
    scale = "scale.score" if isinstance(get_path(fields, "scale"), dict) else "scale"
    return _make_cells(fields, paths) | {"scale": SheetCell(scale, get_text_at(fields, scale), "pips")}


def _find_vehicle_fault(kind: str, scale: str) -> str:
    """Return why a vehicle's or starship's weapon can't be used, or "" if nothing prevents it."""
    if kind == "starship-weapon":
        return f'"type" is "{kind}": its ranges are in space units, which have no length in metres'
    if kind == "vehicle-weapon" and not scale.strip("0"):
        return f'"type" is "{kind}": it has no scale of its own, and its vehicle\'s is not known'
    return ""


def _make_swade_cells(fields: Any) -> dict[str, SheetCell]:
    # Older files say "skill" where newer ones say "trait".
    trait = "trait" if get_path(fields, "actions.trait") or get_path(fields, "actions.traitMod") else "skill"
    cells = _make_cells(fields, _SWADE_PATHS | {"type": f"actions.{trait}", "attack": f"actions.{trait}Mod"})
    if re.fullmatch(r"\+? ?\d*d\d+", cells["bonus"].text.strip()):  # a die, where a number is usual
        die = cells.pop("bonus").text.strip("+ ")
        cells["damage"] = SheetCell("damage", re.sub(r"d\d+", rf"\g<0>+{die}", cells["damage"].text, count=1))
    return cells
