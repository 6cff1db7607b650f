"""Designers' weapon sheets. A cell is read rightly, or its row is left out with the reason."""

import re
from collections.abc import Iterable
from pathlib import Path

from balance.errors import InputError, within
from balance.files import as_text, read_bytes, read_rows
from balance.study.sheets.entry import Entry
from balance.study.sheets.foundry import pack_entries
from balance.study.sheets.table import table_entries
from balance.study.sheets.workbook import workbook_entries
from balance.study.weapon import Sheet, Weapon

MOST_BYTES = 10_000_000
MOST_WEAPONS = 20_000


def read_sheet(path: Path) -> Sheet:
    """The weapons of a CSV, TSV or XLSX file or a Foundry VTT pack, and the rows that can't be used."""
    with within(path):
        return _sheet(_entries(read_bytes(path, MOST_BYTES)))


def _entries(data: bytes) -> Iterable[Entry]:
    # Told by content, since exports come with any file name.
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old XLS workbook, or has a password; save it as XLSX or CSV, with no password")
    if data.startswith(b"PK\x03\x04"):
        return workbook_entries(data)
    text = as_text(data)
    if re.match(r'[\s\[]*\{\s*"', text):
        return pack_entries(text)
    return table_entries(read_rows(text.rstrip(",;\t\r\n")))  # Excel can save a million empty rows


def _sheet(entries: Iterable[Entry]) -> Sheet:
    weapons: list[Weapon] = []
    left_out: list[tuple[str, str]] = []
    places: dict[str, str] = {}
    for count, entry in enumerate(entries, 1):
        if count > MOST_WEAPONS:
            raise InputError(f"the sheet is longer than the limit of {MOST_WEAPONS:,} weapons; split it")
        try:
            weapon = entry.weapon()
            if first := places.get(weapon.name.casefold()):
                raise entry.refusal(f"{first} has the same name; rename one of them", "name")
        except InputError as error:
            left_out.append((entry.label, str(error)))
        else:
            weapons.append(weapon)
            places[weapon.name.casefold()] = entry.place
    if not weapons and not left_out:
        raise InputError(
            'no weapons were found; expected a row of headings that include "name" and "damage", then a weapon a row'
        )
    return Sheet(tuple(weapons), tuple(left_out))
