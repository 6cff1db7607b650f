"""Which game a list of weapons is for, when no column says."""

import re
from collections.abc import Sequence

from balance.imports.typed import plain, without_notes
from balance.imports.weapons.entry import Entry
from balance.listings.weapon import D6, SAVAGE, ListedWeapon


def game_of(entries: Sequence[Entry]) -> tuple[str, bool]:
    """The game, and whether anything in the list tells it."""
    codes = [code for entry in entries if re.search(r"\dd|d\d", code := _damage(entry))]
    if 2 * sum(bool(re.search(r"\dd(?!\d)", code)) for code in codes) > len(codes):
        return D6, True
    if any("ap" in entry.cells or "min_str" in entry.cells for entry in entries):
        return SAVAGE, True
    if 2 * sum(bool(re.search(r"d(?:4|8|10|12)\b", code)) for code in codes) > len(codes):
        return SAVAGE, True
    return D6, False


def doubts(weapons: Sequence[ListedWeapon]) -> list[str]:
    """A warning, if weapons that were taken for D6 have ranges like those of Savage Worlds."""
    bands = [weapon.bands for weapon in weapons if weapon.bands]
    if bands and all(medium == 2 * short and long == 2 * medium for short, medium, long in bands):
        return [
            f'the list is read as {D6}, though every range doubles as in {SAVAGE}; add a "game" column to say which'
        ]
    return []


def _damage(entry: Entry) -> str:
    text = without_notes(plain((entry.text("damage") or entry.text("dice") or entry.text("pips"))[:100]))
    counted = text.isdecimal() and ("dice" in entry.cells or "pips" in entry.cells)
    return "1d" if counted else re.sub(r"(?<=\d) (?=d\b)", "", text)
