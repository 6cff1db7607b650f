"""The weapons of a Foundry VTT OpenD6 pack: a JSON item a line, or items exported as one JSON file."""

import json
import re
from collections.abc import Iterator
from typing import Any

from balance.dice.codes import DieCode
from balance.errors import InputError
from balance.study.sheets.cells import STUN
from balance.study.sheets.entry import BANDS, Cell, Entry
from balance.study.sheets.typed import cell_text, plain

_WEAPONS = ("weapon", "vehicle-weapon", "starship-weapon")


def pack_entries(text: str) -> Iterator[Entry]:
    # Foundry saves a change or a deletion by adding a line with the same id.
    latest = {str(_at(item, "_id") or place): (place, item) for place, item in _items(text)}
    if not any(_kind(item) in _WEAPONS for _, item in latest.values()):
        raise InputError('no weapons were found; expected a Foundry VTT OpenD6 pack, with items of type "weapon"')
    for place, item in latest.values():
        if not isinstance(item, dict):
            yield Entry(place, {}, "it is not a whole JSON item")
        elif _kind(item) in _WEAPONS and not item.get("$$deleted"):
            yield _entry(place, item)


def _items(text: str) -> list[tuple[str, Any]]:
    if whole := _parsed(text):
        return [(f"item {n}", item) for n, item in enumerate(whole if isinstance(whole, list) else [whole], 1)]
    return [(f"line {n}", _parsed(line)) for n, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _at(value: Any, path: str) -> Any:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _kind(item: Any) -> str:
    return plain(str(_at(item, "type")))


def _entry(place: str, item: dict[str, Any]) -> Entry:
    stats = item.get("system") or item.get("data")  # "data" in older packs
    paths = {"type": "subtype", "damage": "damage.score", "magazine": "ammo"}
    paths |= {band: f"range.{band}" for band in BANDS} if isinstance(_at(stats, "range"), dict) else {"range": "range"}
    cells = {field: Cell(path, cell_text(_at(stats, path))) for field, path in paths.items()}
    cells["name"] = Cell("name", cell_text(item.get("name")))
    cells["type"] = Cell("subtype", cells["type"].text.removeprefix("OD6S."))
    if (score := cells["damage"].text.strip()).isdecimal() and len(score) < 10:
        cells["damage"] = Cell("damage.score", str(DieCode.of_pips(int(score))))
    return Entry(place, cells, _fault(_kind(item), stats))


def _fault(kind: str, stats: Any) -> str:
    if kind != "weapon":
        return f'"type" is "{kind}": damage at that scale is not modelled'
    if _at(stats, "stun.stun_only") is True:
        return f'"stun.stun_only" is true: {STUN}'
    if _at(stats, "damage.muscle") is True:
        return '"damage.muscle" is true: damage that adds to Strength is not modelled'
    if (score := cell_text(_at(stats, "damage.score"))) in ("0", "1", "2"):
        return f'"damage.score" is {score}: no die code, since three pips make a die'
    return ""
