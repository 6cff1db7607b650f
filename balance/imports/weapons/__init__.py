"""Designers' weapon lists. A cell is read rightly, or its row is left out with the reason."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from balance.errors import InputError, within
from balance.imports.source import read_source, table_source
from balance.imports.weapons.entry import Entry
from balance.imports.weapons.game import doubts, game_of
from balance.imports.weapons.headings import is_header
from balance.imports.weapons.listed import document_entries
from balance.imports.weapons.table import table_entries
from balance.listings.weapon import ListedWeapon, Sheet

MOST_WEAPONS = 20_000


def read_sheet(path: Path) -> Sheet:
    """The weapons of a CSV, TSV, XLSX, YAML or Foundry VTT file or a folder, and the rows that can't be used."""
    with within(path):
        source = read_source(path, is_header)
        tables = table_source(source.text, is_header).tables if source.text else source.tables
        lists = [table_entries(rows, worksheet) for worksheet, rows in tables.items()]
        return _sheet(_counted([*lists, document_entries(source.documents)]))


def _counted(lists: Iterable[Iterable[Entry]]) -> list[list[Entry]]:
    counted, room = [], MOST_WEAPONS
    for entries in lists:
        counted.append(list(islice(entries, room + 1)))
        if (room := room - len(counted[-1])) < 0:
            raise InputError(f"the sheet is longer than the limit of {MOST_WEAPONS:,} weapons; split it")
    if room == MOST_WEAPONS:
        raise InputError(
            'no weapons were found; expected a row of headings that include "name" and "damage", then a weapon a row;'
            ' or the same as YAML; or Foundry VTT items of type "weapon"'
        )
    return counted


def _sheet(lists: Iterable[Sequence[Entry]]) -> Sheet:
    weapons: dict[str, tuple[ListedWeapon, str]] = {}
    left_out: dict[tuple[str, str], str] = {}  # by name and cause, so that a repeat counts once
    notes: list[str] = []
    for entries in lists:
        untold = [entry for entry in entries if not entry.game and not entry.text("game")]
        game, sure = game_of(untold)
        guessed = []
        for entry in entries:
            try:
                weapon = entry.weapon(game)
                first, place = weapons.setdefault(weapon.name.casefold(), (weapon, entry.place))
                if first != weapon:
                    raise InputError(entry.blame(f"{place} has the same name; rename one of them", "name"))
            except InputError as error:
                left_out.setdefault((entry.label, str(error).removeprefix(entry.place)), str(error))
                continue
            notes += [f"{weapon.name}: {words}" for words in entry.unapplied("attack", "difficulty")]
            if not (sure or entry.game or entry.text("game")):
                guessed.append(weapon)
        notes += doubts(guessed)
    return Sheet(
        tuple(weapon for weapon, _ in weapons.values()),
        tuple((name, reason) for (name, _), reason in left_out.items()),
        tuple(dict.fromkeys(notes)),
    )
