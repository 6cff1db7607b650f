"""Work out from a row of headings which column holds which field of a weapon."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from balance.errors import InputError, quote_value
from balance.imports.text import NOTE
from balance.imports.weapons.entry import BANDS, SheetCell
from balance.imports.weapons.ranges import UNITS

# Headings without their spaces, the surest first: beside "Magazine", a column "Ammo" is likely the kind of round.
_SYNONYMS = {
    "name": "name weaponname weapon weapons itemname gun firearm item model waffe nom arme nombre arma nome",
    "damage": "damage dmg dam weapondamage damagecode damageroll basedamage diecode schaden dégâts daño danno dano",
    "dice": "damagedice dmgdice damagedie dice",
    "pips": "damagepips damageinpips dmgpips pips pip damagebonus dmgbonus damagemodifier damagemod",
    "range": "range ranges rng rangebands bands rangesml sml rangeshortmediumlong shortmediumlong rangeshortmedlong"
    " shortmedlong weaponrange effectiverange distance reichweite portée alcance gittata",
    "short": "short shortrange rangeshort shortrng rngshort s",
    "medium": "medium mediumrange rangemedium med medrange rangemed medrng rngmed mid midrange m",
    "long": "long longrange rangelong longrng rnglong l",
    "magazine": "magazine magazinesize magazinecapacity magsize magcapacity mag clipsize clip ammocapacity capacity"
    " maxammo ammocount ammo ammunition rounds shots magazin munition chargeur munitions cargador munición",
    "fire": "firemode firemodes firingmode firingmodes modeoffire fire mode modes feuermodus",
    "automatic": "automatic auto fullauto autofire",
    "game": "game gamesystem",
    "scale": "weaponscale scale damagescale",
    "ap": "ap armorpiercing armourpiercing armorpenetration armourpenetration",
    "rof": "maxrof rof rateoffire firerate",
    "min_str": "minstr minstrength minimumstr minimumstrength strmin strengthmin",
    "type": "damagetype weapontype type subtype category skill weaponskill skillused class kind group trait",
    "notes": "notes note special specials properties qualities traits tags remarks comments",
    "description": "description desc",
    "stun_only": "stunonly isstunonly onlystun nonlethal",
    "melee": "melee ismelee damagestrength damagestr strengthdamage strdamage addstrength addsstrength addstr addsstr"
    " usesstrength usestrength strengthbased muscle damagemuscle musclepowered",
    "blast": "blastradius blast burstradius radius blastarea areaofeffect aoe template bursttemplate blasttemplate",
}
# Fields that several columns may share.
_REPEATABLE = ("min_str", "type", "notes", "description", "stun_only", "melee", "blast")
_MEANINGS = {word: (field, rank) for field, words in _SYNONYMS.items() for rank, word in enumerate(words.split())}
# What `balance weapons` prints. Like the key `bands`, these ranges are metres in both games.
OWN_COLUMNS = ("name", "damage", *BANDS, "magazine", "fire", "game", "scale", "ap", "max_rof")
_NOTE_PENALTY = 100  # added to the rank, so that "Damage" outranks "Damage (old)"


class SheetColumn(NamedTuple):
    """A column whose heading was recognised. Of two columns for one field, the one with the lower rank is used."""

    rank: int
    field: str
    unit: str
    heading: str = ""
    position: int = 0  # in the row, from 0


def find_fields(row: Sequence[str]) -> set[str]:
    """Return the fields that these headings name."""
    return {column.field for column in _recognise_columns(row)}


def is_header(row: Sequence[str]) -> bool:
    """Whether the row has headings for both a name and damage."""
    return "name" in find_fields(row) and has_damage_heading(row)


def has_damage_heading(row: Sequence[str]) -> bool:
    return any(
        column.field in ("damage", "dice") or (column.field == "pips" and "pip" in column.heading.lower())
        for column in _recognise_columns(row)
    )


def read_header(row: Sequence[str]) -> dict[str, SheetColumn]:
    """Return the columns by field. Further columns of a repeatable field are keyed "type 4", "type 7" and so on."""
    columns: dict[str, SheetColumn] = {}
    for column in sorted(_recognise_columns(row), key=lambda column: column.rank):
        first = columns.setdefault(column.field, column)
        if first is not column and column.field in _REPEATABLE:
            columns[f"{column.field} {column.position}"] = column
        elif first is not column and first.rank == column.rank:
            raise InputError(
                f"the columns {quote_value(first.heading)} and {quote_value(column.heading)} "
                f"could both be the {column.field};"
                " rename one of them"
            )
    missing = [band for band in BANDS if band not in columns]
    if missing and "range" not in columns:
        if len(missing) < len(BANDS):
            raise InputError(f"there is no column for {missing[0]} range; expected short, medium and long")
        if odd := [heading for heading in row if "range" in split_heading(heading)]:
            raise InputError(f'the column {quote_value(odd[0])} is not understood; expected "range", as in 3-10/30/60')
    own = {heading.strip().lower() for heading in row} >= set(OWN_COLUMNS)
    return {
        field: column._replace(unit="m") if own or column.heading.lower() == "bands" else column
        for field, column in columns.items()
        if not (missing and field in BANDS)
    }


def pick_cells(row: Sequence[str], columns: Mapping[str, SheetColumn]) -> dict[str, SheetCell]:
    """Return a row's cells by field. A row that is too short gets empty ones."""
    return {
        field: SheetCell(column.heading, row[column.position] if column.position < len(row) else "", column.unit)
        for field, column in columns.items()
    }


def _recognise_columns(row: Sequence[str]) -> list[SheetColumn]:
    """Return a column for each heading that is recognised, even where several name the same field."""
    # Beside "Range L", the M of "Range M" is medium and not metres, and "Range S" is not "Ranges".
    initials = any(split_heading(heading) == ("range", "l") for heading in row)
    found = [
        column._replace(heading=" ".join(heading.split()), position=at)
        for at, heading in enumerate(row)
        if (column := _recognise_heading(heading, initials))
    ]
    if found and split_heading(row[0]) == ("type",) and all(column.field != "name" for column in found):
        found[0] = found[0]._replace(field="name")  # as the Savage Worlds books head their tables
    return found


@lru_cache(maxsize=1024)
def split_heading(heading: str) -> tuple[str, ...]:
    """Split a heading into lower-case words, at punctuation and inside camelCase. A very long one has none."""
    spaced = re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])", " ", heading) if len(heading) < 80 else ""
    return tuple(re.findall(r"[^\W_]+", spaced.lower()))


@lru_cache(maxsize=1024)
def _recognise_heading(heading: str, initials: bool) -> SheetColumn | None:
    """Return a heading's field and unit, or None. With `initials`, "Range S", "Range M" and "Range L" are bands."""
    words = split_heading(heading)
    if not words:
        return None
    if initials and words[0] == "range" and words[1:2] in (("s",), ("m",), ("l",)):
        words = words[1:]
    # The last word may be a unit, but not the M of S/M/L.
    unit = words[-1] if len(words) > 1 and words[-1] in UNITS else ""
    noted = [word for note in NOTE.findall(heading) for word in split_heading(note) if word in UNITS and word != "m"]
    whole = "".join(words[:-1] if unit else words).removesuffix("in" if unit else "")
    for extra, spelling in (
        (0, "".join(words)),
        (0, whole),
        (_NOTE_PENALTY, "".join(split_heading(NOTE.sub(" ", heading)))),
    ):
        if spelling in _MEANINGS:
            field, rank = _MEANINGS[spelling]
            if "stun" in words and field != "stun_only":
                return None
            return SheetColumn(rank + extra, field, unit or next((word for word in noted if word != "in"), ""))
    return None
