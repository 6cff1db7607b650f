"""The weapons among Foundry VTT's od6s and swade items and actors."""

import re
from collections.abc import Iterator
from typing import Any

from balance.imports.documents import Record, at, foundry_fields, records, text_at
from balance.imports.typed import plain
from balance.imports.weapons.entry import BANDS, Cell, Entry
from balance.listings.weapon import D6, SAVAGE

_OD6S = {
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
_SWADE = {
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


def kind(item: Record) -> str:
    return plain(text_at(item, "type"))


def foundry_entries(place: str, document: Record) -> Iterator[Entry]:
    """The item itself if it is a weapon, or else the weapons that it holds."""
    if entry := item_entry(place, document):
        yield entry
    for number, item in enumerate(records(document.get("items")), 1):
        if entry := item_entry(f"{place}, item {number}", item):
            yield entry


def item_entry(place: str, item: Record) -> Entry | None:
    if kind(item) not in ("weapon", "vehicle-weapon", "starship-weapon"):
        return None
    fields, name = foundry_fields(item), {"name": Cell("name", text_at(item, "name"))}
    if isinstance(at(fields, "damage"), dict):
        cells = name | _od6s(fields)
        return Entry(place, cells, _vehicle_fault(kind(item), cells["scale"].text), D6)
    if any(at(fields, field) is not None for field in ("actions", "shots", "minStr", "ap")):
        return Entry(place, name | _swade(fields), "", SAVAGE)
    return Entry(place, name, "it is not a weapon of Foundry's od6s or swade system")


def _cells(fields: Any, paths: dict[str, str]) -> dict[str, Cell]:
    return {field: Cell(path, text_at(fields, path)) for field, path in paths.items()}


def _od6s(fields: Any) -> dict[str, Cell]:
    paths = _OD6S | {"magazine": "ammo.value" if isinstance(at(fields, "ammo"), dict) else "ammo"}
    paths |= {band: f"range.{band}" for band in BANDS} if isinstance(at(fields, "range"), dict) else {"range": "range"}
    if not text_at(fields, "damage.score").strip("0"):
        paths["stun_only damage"] = "stun.score"
    scale = "scale.score" if isinstance(at(fields, "scale"), dict) else "scale"
    return _cells(fields, paths) | {"scale": Cell(scale, text_at(fields, scale), "pips")}


def _vehicle_fault(kind: str, scale: str) -> str:
    if kind == "starship-weapon":
        return f'"type" is "{kind}": its ranges are in space units, which have no length in metres'
    if kind == "vehicle-weapon" and not scale.strip("0"):
        return f'"type" is "{kind}": it has no scale of its own, and its vehicle\'s is not known'
    return ""


def _swade(fields: Any) -> dict[str, Cell]:
    trait = (
        "trait" if at(fields, "actions.trait") or at(fields, "actions.traitMod") else "skill"
    )  # "skill" in older files
    cells = _cells(fields, _SWADE | {"type": f"actions.{trait}", "attack": f"actions.{trait}Mod"})
    if re.fullmatch(r"\+? ?\d*d\d+", cells["bonus"].text.strip()):  # a die, where a number is usual
        die = cells.pop("bonus").text.strip("+ ")
        cells["damage"] = Cell("damage", re.sub(r"d\d+", rf"\g<0>+{die}", cells["damage"].text, count=1))
    return cells
