"""The weapons of a YAML or JSON list, whose keys are read as a table's headings are."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from balance.errors import InputError
from balance.imports.documents import Document, Record, is_foundry, things
from balance.imports.typed import cell_text
from balance.imports.weapons.entry import Cell, Entry
from balance.imports.weapons.foundry import foundry_entries
from balance.imports.weapons.headings import cells_of, fields, gives_damage, read_header

_NOT_A_WEAPON = re.compile(r"(?i)(?:\w+[ _])?(?:armou?rs?|shields?)|gear|equipment|ammo|ammunition")

_header = lru_cache(maxsize=256)(read_header)
_gives_damage = lru_cache(maxsize=256)(gives_damage)


def document_entries(documents: Iterable[Document]) -> Iterator[Entry]:
    for place, record, fault, keys in things(documents, _is_item):
        if fault:
            yield Entry(place, {}, fault)
        elif is_foundry(record) and not _has_damage(record):
            yield from foundry_entries(place, record)
        elif entry := _entry(place, record, keys):
            yield entry


def _has_damage(record: Record) -> bool:
    return _gives_damage(tuple(record))


def _is_item(record: Record) -> bool:
    return is_foundry(record) or _has_damage(record)


def _flat(record: Record) -> dict[str, str]:
    """Each value as a cell's text, under headings such as "range.short"."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict) and fields([key]) != {"blast"}:
            inner = {f"{key}.{name}": each for name, each in value.items()}
            # A mapping that isn't understood must not pass for an empty cell.
            flat |= inner if fields(list(inner)) else {key: value}
        else:
            flat[key] = (
                f"[{cell_text(value)}]" if isinstance(value, list) and fields([key]) == {"range"} and value else value
            )
    return {key: cell_text(value) for key, value in flat.items()}


def _entry(place: str, record: Record, keys: tuple[str, ...]) -> Entry | None:
    flat = _flat(record)
    by_id = {"name": Cell("id", keys[-1])} if keys and not place.rpartition(", ")[2].startswith("item ") else {}
    sections = keys[: len(keys) - len(by_id)]
    try:
        cells = by_id | cells_of(list(flat.values()), _header(tuple(flat)))
    except InputError as error:
        return Entry(place, by_id | ({"name": Cell("name", flat["name"])} if "name" in flat else {}), str(error))
    kinds = [cell.text for field, cell in cells.items() if field.startswith("type")]
    if any(map(_NOT_A_WEAPON.fullmatch, kinds)) and not re.search(r"\d", cells.get("damage", Cell("", "")).text):
        return None
    if not _gives_damage(tuple(flat)):
        protects = any(re.search(r"(?i)protect|armou?r", word) for word in (*flat, *sections))
        return None if protects else Entry(place, cells, 'it has no "damage"')
    return Entry(place, {**cells, "section": Cell("section", sections[-1] if sections else "")})
