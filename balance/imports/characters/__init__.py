"""Characters from stat blocks, Foundry VTT actors and tables. One who can't be read is left out, and the rest load."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from balance.errors import InputError, within
from balance.imports.characters.actors import PEOPLE, read_actor
from balance.imports.characters.blocks import Block
from balance.imports.characters.d6_text import read_d6
from balance.imports.characters.pasted import blocks
from balance.imports.characters.person import Person
from balance.imports.characters.savage_text import read_savage
from balance.imports.characters.table import is_header, read_row, table_rows
from balance.imports.documents import is_foundry, text_at, things
from balance.imports.source import MOST_BYTES, Source, read_source, text_source
from balance.imports.typed import label, read_name
from balance.imports.weapons.foundry import kind
from balance.listings.armoury import Armoury
from balance.listings.roster import Cast, Profile

MOST_CHARACTERS = 5_000


class _Found(NamedTuple):
    place: str
    name: Callable[[], str]  # as typed
    read: Callable[[], Person]


def read_characters(path: Path, armoury: Armoury | None = None) -> Cast:
    """The characters of a file or folder. A table's `weapon` column names those of `armoury`."""
    with within(path):
        return _cast(read_source(path, is_header), armoury or Armoury())


def characters_in(text: str, armoury: Armoury | None = None) -> Cast:
    """The characters of a pasted text, of any kind that a file may be."""
    if len(text) > MOST_BYTES:
        raise InputError(f"the text is larger than the limit of {MOST_BYTES / 1e6:g} MB")
    return _cast(text_source(text.lstrip("\ufeff"), is_header), armoury or Armoury())


def _read_block(block: Block) -> Person:
    block.check()
    return (read_savage if block.is_savage else read_d6)(block, read_name(block.name, "character"))


def _refuse(fault: str) -> Person:
    raise InputError(fault)


def _found(source: Source, armoury: Armoury) -> Iterator[_Found]:
    for worksheet, rows in source.tables.items():
        for row in table_rows(rows, worksheet):
            yield _Found(row.place, partial(row.text, "name"), partial(read_row, row, armoury))
    for place, record, fault, _ in things(source.documents, is_foundry):
        if fault:
            yield _Found(place, str, partial(_refuse, fault))
        elif kind(record) in PEOPLE:
            yield _Found(place, partial(text_at, record, "name"), partial(read_actor, record))
    for block in blocks(source.text):
        yield _Found(f"line {block.line}", partial(getattr, block, "name"), partial(_read_block, block))


def _cast(source: Source, armoury: Armoury) -> Cast:
    found = list(islice(_found(source, armoury), MOST_CHARACTERS + 1))
    if len(found) > MOST_CHARACTERS:
        raise InputError(f"there are more than the limit of {MOST_CHARACTERS:,} characters; split the file")
    characters: dict[str, tuple[Profile, str]] = {}
    left_out = []
    for place, name, read in found:
        try:
            profile = read().profile()
            first, first_place = characters.setdefault(profile.name.casefold(), (profile, place))
            if first != profile:
                raise InputError(f"{first_place} has the same name; rename one of them")
        except InputError as error:
            placed = str(error).startswith((f"{place},", f"{place}:"))
            left_out.append((label(name(), place), str(error) if placed else f"{place}: {error}"))
    cast = Cast(tuple(profile for profile, _ in characters.values()), tuple(left_out))
    if not characters:
        expected = (
            "expected stat blocks with a blank line between them, Foundry VTT od6s or swade actors,"
            ' or a table with headings such as "name", "skill" and "strength"'
        )
        raise InputError("no characters were found; " + ("\n".join(cast.warnings[:10]) or expected))
    return cast
