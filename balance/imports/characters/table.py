"""Read characters from a table that has one on each row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from balance.dice.codes import Code, DieCode
from balance.errors import InputError, quote_value
from balance.games.savage.dice import Trait
from balance.imports.characters.builder import POINTS, ProfileBuilder
from balance.imports.characters.d6_text import Skill, choose_skill
from balance.imports.characters.gear import Armour, read_armour
from balance.imports.characters.savage_text import read_toughness
from balance.imports.text import BLANKS, NOTE, normalise, quote_text, read_yes_or_no
from balance.imports.weapons import cells, headings
from balance.imports.weapons.entry import BANDS, SheetCell, SheetRow, UnmodelledError, WeaponEntry
from balance.imports.weapons.table import find_overflow_fault, read_section_title
from balance.listings.armoury import Armoury
from balance.listings.weapon import D6, SAVAGE, ListedWeapon

_SYNONYMS = {
    "name": "name charactername character npc npcname pc fighter who nom nombre nome",
    "game": "game gamesystem",
    "skill": "skill shooting shootingskill shoot attack attackskill weaponskill marksmanship",
    "blaster": "blaster blasters blasterskill",
    "firearm": "firearms firearmsskill",
    "dexterity": "dexterity dex agility agi",
    "dodge": "dodge dodgeskill",
    "strength": "strength str",
    "armour": "armour armor armourvalue armorvalue av",
    "energy": "energyarmour energyarmor armourenergy armorenergy armourvsenergy armorvsenergy energy",
    "physical": "physicalarmour physicalarmor armourphysical armorphysical armourvsphysical armorvsphysical physical",
    "character_points": "characterpoints characterpoint charpoints charpts cp cps",
    "force_points": "forcepoints forcepoint fatepoints fatepoint forcepts fp fps",
    "size": "scale",
    "spirit": "spirit spi",
    "vigor": "vigor vigour vig",
    "toughness": "toughness tough",
    "wild_card": "wildcard wc iswildcard",
    "bennies": "bennies benny",
    "weapon": "weapon weaponname gun",
}
_MEANINGS = {word: field for field, words in _SYNONYMS.items() for word in words.split()}
_TRAITS = ("skill", "blaster", "firearm", "dexterity", "dodge", "strength", "spirit", "vigor")
_GUN_FIELDS = ("damage", "dice", "pips", "range", *BANDS, "magazine", "fire", "automatic", "ap", "rof")


def _recognise_heading(heading: str) -> str | None:
    """Return the character's field that a heading names, or None."""
    spellings = (heading, NOTE.sub(" ", heading)) if len(heading) < 80 else ()
    return next(filter(None, (_MEANINGS.get("".join(headings.split_heading(each))) for each in spellings)), None)


def is_header(row: Sequence[str]) -> bool:
    """Whether the row has headings for a name and at least one trait."""
    found = set(map(_recognise_heading, row))
    return "name" in found and not found.isdisjoint((*_TRAITS, "toughness"))


def _read_header(row: Sequence[str]) -> dict[str, headings.SheetColumn]:
    """Return the columns by field: the character's own, and those that describe the gun."""
    columns: dict[str, headings.SheetColumn] = {}
    for at, heading in enumerate(row):
        if (field := _recognise_heading(heading)) in columns:
            first = columns[str(field)].heading
            raise InputError(
                f"the columns {quote_value(first)} and {quote_value(heading)} could both be the {field}; rename one"
            )
        if field:
            columns[field] = headings.SheetColumn(0, field, "", heading.strip(), at)
    others = ["" if _recognise_heading(heading) else re.sub(r"(?i)^(?:weapon|gun)[ _]", "", heading) for heading in row]
    return columns | {field: column for field, column in headings.read_header(others).items() if field in _GUN_FIELDS}


def find_character_rows(rows: Sequence[Sequence[str]], worksheet: str) -> Iterator[SheetRow]:
    """Yield each character's row, skipping headings, section titles and empty rows."""
    columns, width = dict[str, headings.SheetColumn](), 0
    for number, row in enumerate(rows, 1):
        if any(row) and is_header(row):
            columns, width = _read_header(row), len(row)
        elif columns and any(row) and not read_section_title(row, columns["name"].position):
            found = headings.pick_cells(row, columns)
            if any(cell.text.strip(" -:") for cell in found.values()):
                yield SheetRow(f"{worksheet}row {number}", found, find_overflow_fault(row, width))


def read_row(row: SheetRow, armoury: Armoury) -> ProfileBuilder:
    if row.fault:
        raise row.make_error(row.fault)
    builder = ProfileBuilder(row.read_name("character"), _detect_game(row))
    _read_weapon(builder, row, armoury)
    (_read_d6_row if builder.game == D6 else _read_savage_row)(builder, row)
    return builder


def _is_given(row: SheetRow, field: str) -> bool:
    return normalise(row.get_text(field)[:100]) not in (*BLANKS, "none")


def _detect_game(row: SheetRow) -> str:
    """Read the row's "game" cell, or else guess the game from how its dice are written."""
    if row.get_text("game"):
        return row.read("game", cells.read_game)
    dice = [normalise(row.get_text(field)[:100]) for field in _TRAITS]
    if any(re.match(r"d\d|1d(?:4|8|10|12)", each) for each in dice):
        mostly_d6 = sum(bool(re.match(r"\d+ ?d(?!\d)", each)) for each in dice) * 2 >= sum(map(bool, dice))
        return D6 if mostly_d6 else SAVAGE
    savage = any(_is_given(row, field) for field in ("spirit", "vigor", "toughness"))
    return SAVAGE if savage and not any(re.match(r"\d+ ?d(?!\d)", each) for each in dice) else D6


def _read_weapon(builder: ProfileBuilder, row: SheetRow, armoury: Armoury) -> None:
    """Give the character the row's weapon: one from the armoury, one from the row's own figures, or a mixture."""
    figures = {field: row.cells[field] for field in _GUN_FIELDS if field in row.cells}
    given = {field for field in figures if _is_given(row, field)}
    if "range" not in given:
        figures.pop("range", None)
    name = row.get_text("weapon") if _is_given(row, "weapon") else ""
    has_damage = not given.isdisjoint(("damage", "dice", "pips"))
    listed = None
    if name and (not has_damage or armoury.has(name)):
        listed = row.read("weapon", lambda _: armoury.find(name, builder.game))
        if "kind" in listed.extra:
            raise row.make_error("only a gun can be read from this table; give him this weapon in the study", "weapon")
        if listed.game != builder.game:
            if not has_damage:
                raise row.make_error(f"it is a {listed.game} weapon, and the dice are {builder.game}", "weapon")
            listed = None
    if not listed and not has_damage:
        return
    if listed and not has_damage:
        figures = {field: cell for field, cell in figures.items() if field not in ("dice", "pips")}
        figures["damage"] = SheetCell("weapon", listed.damage)
    entry = WeaponEntry(row.place, {**figures, "name": SheetCell("weapon", name or "gun")}, "", builder.game)
    try:
        own = entry.read_weapon()
    except UnmodelledError as error:
        builder.notes.append(f"{quote_text(name or 'the weapon')} is not used: {error}")
    else:
        builder.set_weapon(_override_figures(listed, own, given) if listed else own)


def _override_figures(listed: ListedWeapon, own: ListedWeapon, given: set[str]) -> ListedWeapon:
    """Return the armoury's weapon, with the figures that the row gives in place of its own."""
    extra: dict[str, Any] = dict(listed.extra)
    extra |= {
        key: own.extra[key] for field, key in (("ap", "ap"), ("rof", "max_rof")) if field in given and key in own.extra
    }
    extra |= {key: own.extra[key] for key in ("automatic", "weapon_scale") if key in own.extra}
    return replace(
        listed,
        damage=own.damage,
        bands=own.bands or listed.bands,
        magazine=own.magazine if "magazine" in given else listed.magazine,
        fire=listed.fire if given.isdisjoint(("fire", "automatic")) else own.fire,
        extra=extra,
    )


def _read_armour_cell(text: str) -> Armour:
    if armour := read_armour(text):
        return armour
    code = Code(modifier=True).read(text)
    return Armour(code, code)


def _read_d6_row(builder: ProfileBuilder, row: SheetRow) -> None:
    codes: dict[str, DieCode] = {field: row.read(field, Code().read) for field in _TRAITS[:6] if _is_given(row, field)}
    if not codes:
        raise row.make_error("it has no skill, dodge or Strength")
    armour = row.read("armour", _read_armour_cell) if _is_given(row, "armour") else Armour()
    by_kind = {
        kind: row.read(kind, Code(modifier=True).read) for kind in ("energy", "physical") if _is_given(row, kind)
    }
    armour = armour._replace(**by_kind)
    guns = [Skill(name, frozenset(), codes[name]) for name in ("blaster", "firearm") if name in codes]
    gun_skill = choose_skill(builder.weapon.name if builder.weapon else "", guns)
    skill = codes.get("skill") or (gun_skill.code if gun_skill else codes.get("dexterity"))
    if skill and not gun_skill and "skill" not in codes:
        builder.notes.append("has no skill for the gun, so shoots with Dexterity")
    for key, code in (("skill", skill), ("dodge", codes.get("dodge") or codes.get("dexterity"))):
        if code:
            builder.set_code(key, Skill(key, frozenset(), code).apply_penalty(armour.penalty))
    if "strength" in codes:
        builder.set_code("strength", codes["strength"])
    builder.set_armour(armour.physical, armour.energy)
    for key in ("character_points", "force_points"):
        builder.set_points(key, _read_count(row, key))
    if (scale := row.read("size", cells.read_scale)) != "character":
        builder.keys["scale"] = scale
        builder.notes.append(f"is of {scale} scale")


def _read_count(row: SheetRow, field: str) -> int:
    return row.read(field, lambda text: POINTS.read(re.sub(r"[.,]0+$", "", text))) if _is_given(row, field) else 0


def _read_savage_row(builder: ProfileBuilder, row: SheetRow) -> None:
    traits = {
        field: row.read(field, Trait().read)
        for field in ("skill", "firearm", "spirit", "vigor")
        if _is_given(row, field)
    }
    builder.set_shooting(traits.get("skill") or traits.get("firearm"))
    for key in ("spirit", "vigor"):
        if key in traits:
            builder.set_trait(key, traits[key])
    armour = _read_count(row, "armour")
    if _is_given(row, "toughness"):
        toughness, in_brackets = row.read("toughness", _read_toughness_cell)
        if armour and in_brackets not in (0, armour):
            raise row.make_error("they give different armour", "toughness", "armour")
        builder.set_toughness(toughness, in_brackets or armour)
    elif armour:
        raise row.make_error("armour is part of Toughness, which is not given", "armour")
    marked = row.read("wild_card", _read_wild_card_cell) if row.get_text("wild_card") else None
    bennies = _read_count(row, "bennies")
    builder.set_wild_card(marked, bennies)
    if bennies and marked is False:
        builder.notes.append("is an Extra, so has no Bennies")


def _read_toughness_cell(text: str) -> tuple[int, int]:
    text = re.sub(r"[.,]0+$", "", text)
    if not re.fullmatch(r"\d+(?: ?[(\[].*[)\]])?", text):
        raise InputError("expected a Toughness such as 7, or 8 (2) with armour")
    toughness, armour = read_toughness(text)
    return int(toughness), int(armour)


def _read_wild_card_cell(text: str) -> bool:
    return text in ("wc", "wild card", "wildcard") or (text != "extra" and read_yes_or_no(text))
