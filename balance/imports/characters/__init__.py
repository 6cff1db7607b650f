"""Read characters from stat blocks, Foundry VTT actors and tables.

A character who can't be read is left out with the reason, and the rest still load.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from balance.errors import InputError, within
from balance.imports.characters.actors import CHARACTER_TYPES, read_actor
from balance.imports.characters.blocks import StatBlock
from balance.imports.characters.builder import ProfileBuilder
from balance.imports.characters.d6_text import read_d6
from balance.imports.characters.pasted import split_blocks
from balance.imports.characters.savage_text import read_savage
from balance.imports.characters.table import find_character_rows, is_header, read_row
from balance.imports.documents import find_records, get_text_at, is_foundry
from balance.imports.source import MOST_BYTES, SourceContents, parse_text, read_source
from balance.imports.text import choose_label, read_name
from balance.imports.weapons.entry import RowError
from balance.imports.weapons.foundry import get_item_type
from balance.listings.armoury import Armoury
from balance.listings.roster import Cast, Profile

MOST_CHARACTERS = 5_000


class _Candidate(NamedTuple):
    """A character found in the source but not yet read, so that an error in reading leaves out only this one."""

    place: str
    name: Callable[[], str]  # as typed
    read: Callable[[], ProfileBuilder]


def read_characters(path: Path, armoury: Armoury | None = None) -> Cast:
    """Read the characters of a file or folder. A table's `weapon` column names weapons of `armoury`."""
    with within(path):
        return _build_cast(read_source(path, is_header), armoury or Armoury())


def parse_characters(text: str, armoury: Armoury | None = None) -> Cast:
    """Read the characters of a pasted text, in any text format that a file may have."""
    if len(text) > MOST_BYTES:
        raise InputError(f"the text is larger than the limit of {MOST_BYTES / 1e6:g} MB")
    return _build_cast(parse_text(text.lstrip("\ufeff"), is_header), armoury or Armoury())


def _read_block(block: StatBlock) -> ProfileBuilder:
    block.check()
    return (read_savage if block.is_savage else read_d6)(block, read_name(block.name, "character"))


def _refuse(fault: str) -> ProfileBuilder:
    raise InputError(fault)


def _find_candidates(source: SourceContents, armoury: Armoury) -> Iterator[_Candidate]:
    for worksheet, rows in source.tables.items():
        for row in find_character_rows(rows, worksheet):
            yield _Candidate(row.place, partial(row.get_text, "name"), partial(read_row, row, armoury))
    for place, record, fault, _ in find_records(source.documents, is_foundry):
        if fault:
            yield _Candidate(place, str, partial(_refuse, fault))
        elif get_item_type(record) in CHARACTER_TYPES:
            yield _Candidate(place, partial(get_text_at, record, "name"), partial(read_actor, record))
    for block in split_blocks(source.text):
        yield _Candidate(f"line {block.line}", partial(getattr, block, "name"), partial(_read_block, block))


def _build_cast(source: SourceContents, armoury: Armoury) -> Cast:
    """Read every character in the source, and record why any are left out."""
    found = list(islice(_find_candidates(source, armoury), MOST_CHARACTERS + 1))
    if len(found) > MOST_CHARACTERS:
        raise InputError(f"there are more than the limit of {MOST_CHARACTERS:,} characters; split the file")
    characters: dict[str, tuple[Profile, str]] = {}
    left_out = []
    for place, name, read in found:
        try:
            profile = read().build()
            first, first_place = characters.setdefault(profile.name.casefold(), (profile, place))
            if first != profile:
                raise InputError(f"{first_place} has the same name; rename one of them")
        except InputError as error:
            reason = str(error) if isinstance(error, RowError) else f"{place}: {error}"
            left_out.append((choose_label(name(), place), reason))
    cast = Cast(tuple(profile for profile, _ in characters.values()), tuple(left_out))
    if not characters:
        expected = (
            "expected stat blocks with a blank line between them, Foundry VTT od6s or swade actors,"
            ' or a table with headings such as "name", "skill" and "strength"'
        )
        raise InputError("no characters were found; " + ("\n".join(cast.warnings[:10]) or expected))
    return cast
