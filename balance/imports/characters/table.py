"""A table with a row a character."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from balance.dice.codes import Code, DieCode
from balance.errors import InputError, quoted
from balance.games.savage.dice import Trait
from balance.imports.characters.d6_text import Skill, skill_for
from balance.imports.characters.gear import Armour, read_armour
from balance.imports.characters.person import POINTS, Person
from balance.imports.characters.savage_text import read_toughness
from balance.imports.typed import NOTE, NOTHING, plain, read_yes, shown
from balance.imports.weapons import cells, headings
from balance.imports.weapons.entry import BANDS, Cell, Entry, Row
from balance.imports.weapons.table import section_title, spilling
from balance.imports.weapons.unmodelled import Unmodelled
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


def _meaning(heading: str) -> str | None:
    spellings = (heading, NOTE.sub(" ", heading)) if len(heading) < 80 else ()
    return next(filter(None, (_MEANINGS.get("".join(headings.words_of(each))) for each in spellings)), None)


def is_header(row: Sequence[str]) -> bool:
    found = set(map(_meaning, row))
    return "name" in found and not found.isdisjoint((*_TRAITS, "toughness"))


def _columns(row: Sequence[str]) -> dict[str, headings.Column]:
    columns: dict[str, headings.Column] = {}
    for at, heading in enumerate(row):
        if (field := _meaning(heading)) in columns:
            first = columns[str(field)].heading
            raise InputError(f"the columns {quoted(first)} and {quoted(heading)} could both be the {field}; rename one")
        if field:
            columns[field] = headings.Column(0, field, "", heading.strip(), at)
    others = ["" if _meaning(heading) else re.sub(r"(?i)^(?:weapon|gun)[ _]", "", heading) for heading in row]
    return columns | {field: column for field, column in headings.read_header(others).items() if field in _GUN_FIELDS}


def table_rows(rows: Sequence[Sequence[str]], worksheet: str) -> Iterator[Row]:
    columns, width = dict[str, headings.Column](), 0
    for number, row in enumerate(rows, 1):
        if any(row) and is_header(row):
            columns, width = _columns(row), len(row)
        elif columns and any(row) and not section_title(row, columns["name"].at):
            found = headings.cells_of(row, columns)
            if any(cell.text.strip(" -:") for cell in found.values()):
                yield Row(f"{worksheet}row {number}", found, spilling(row, width))


def read_row(row: Row, armoury: Armoury) -> Person:
    if row.fault:
        raise InputError(row.blame(row.fault))
    person = Person(row.name("character"), _game(row))
    _arm(person, row, armoury)
    (_d6 if person.game == D6 else _savage)(person, row)
    return person


def _given(row: Row, field: str) -> bool:
    return plain(row.text(field)[:100]) not in (*NOTHING, "none")


def _game(row: Row) -> str:
    if row.text("game"):
        return row.read("game", cells.read_game)
    dice = [plain(row.text(field)[:100]) for field in _TRAITS]
    if any(re.match(r"d\d|1d(?:4|8|10|12)", each) for each in dice):
        mostly_d6 = sum(bool(re.match(r"\d+ ?d(?!\d)", each)) for each in dice) * 2 >= sum(map(bool, dice))
        return D6 if mostly_d6 else SAVAGE
    savage = any(_given(row, field) for field in ("spirit", "vigor", "toughness"))
    return SAVAGE if savage and not any(re.match(r"\d+ ?d(?!\d)", each) for each in dice) else D6


def _arm(person: Person, row: Row, armoury: Armoury) -> None:
    figures = {field: row.cells[field] for field in _GUN_FIELDS if field in row.cells}
    given = {field for field in figures if _given(row, field)}
    if "range" not in given:
        figures.pop("range", None)
    name = row.text("weapon") if _given(row, "weapon") else ""
    has_damage = not given.isdisjoint(("damage", "dice", "pips"))
    listed = None
    if name and (not has_damage or armoury.has(name)):
        listed = row.read("weapon", lambda _: armoury.find(name))
        if listed.game != person.game:
            if not has_damage:
                raise InputError(row.blame(f"it is a {listed.game} weapon, and the dice are {person.game}", "weapon"))
            listed = None
    if not listed and not has_damage:
        return
    if listed and not has_damage:
        figures = {field: cell for field, cell in figures.items() if field not in ("dice", "pips")}
        figures["damage"] = Cell("weapon", listed.damage)
    entry = Entry(row.place, {**figures, "name": Cell("weapon", name or "gun")}, "", person.game)
    try:
        own = entry.weapon()
    except Unmodelled as error:
        person.notes.append(f"{shown(name or 'the weapon')} is not used: {error}")
    else:
        person.take(_over(listed, own, given) if listed else own)


def _over(listed: ListedWeapon, own: ListedWeapon, given: set[str]) -> ListedWeapon:
    """A weapon from the armoury, where a figure given outright wins."""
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


def _armour(text: str) -> Armour:
    if armour := read_armour(text):
        return armour
    code = Code(modifier=True).read(text)
    return Armour(code, code)


def _d6(person: Person, row: Row) -> None:
    codes: dict[str, DieCode] = {field: row.read(field, Code().read) for field in _TRAITS[:6] if _given(row, field)}
    if not codes:
        raise InputError(row.blame("it has no skill, dodge or Strength"))
    armour = row.read("armour", _armour) if _given(row, "armour") else Armour()
    by_kind = {kind: row.read(kind, Code(modifier=True).read) for kind in ("energy", "physical") if _given(row, kind)}
    armour = armour._replace(**by_kind)
    guns = [Skill(name, frozenset(), codes[name]) for name in ("blaster", "firearm") if name in codes]
    gun_skill = skill_for(person.weapon.name if person.weapon else "", guns)
    skill = codes.get("skill") or (gun_skill.code if gun_skill else codes.get("dexterity"))
    if skill and not gun_skill and "skill" not in codes:
        person.notes.append("has no skill for the gun, so shoots with Dexterity")
    for key, code in (("skill", skill), ("dodge", codes.get("dodge") or codes.get("dexterity"))):
        if code:
            person.set_code(key, Skill(key, frozenset(), code).less(armour.penalty))
    if "strength" in codes:
        person.set_code("strength", codes["strength"])
    person.set_armour(armour.physical, armour.energy)
    for key in ("character_points", "force_points"):
        person.set_points(key, _count(row, key))
    if (scale := row.read("size", cells.read_scale)) != "character":
        person.keys["scale"] = scale
        person.notes.append(f"is of {scale} scale")


def _count(row: Row, field: str) -> int:
    return row.read(field, lambda text: POINTS.read(re.sub(r"[.,]0+$", "", text))) if _given(row, field) else 0


def _savage(person: Person, row: Row) -> None:
    traits = {
        field: row.read(field, Trait().read) for field in ("skill", "firearm", "spirit", "vigor") if _given(row, field)
    }
    person.set_shooting(traits.get("skill") or traits.get("firearm"))
    for key in ("spirit", "vigor"):
        if key in traits:
            person.set_trait(key, traits[key])
    armour = _count(row, "armour")
    if _given(row, "toughness"):
        toughness, in_brackets = row.read("toughness", _toughness)
        if armour and in_brackets not in (0, armour):
            raise InputError(row.blame("they give different armour", "toughness", "armour"))
        person.set_toughness(toughness, in_brackets or armour)
    elif armour:
        raise InputError(row.blame("armour is part of Toughness, which is not given", "armour"))
    marked = row.read("wild_card", _wild_card) if row.text("wild_card") else None
    bennies = _count(row, "bennies")
    person.set_wild_card(marked, bennies)
    if bennies and marked is False:
        person.notes.append("is an Extra, so has no Bennies")


def _toughness(text: str) -> tuple[int, int]:
    text = re.sub(r"[.,]0+$", "", text)
    if not re.fullmatch(r"\d+(?: ?[(\[].*[)\]])?", text):
        raise InputError("expected a Toughness such as 7, or 8 (2) with armour")
    toughness, armour = read_toughness(text)
    return int(toughness), int(armour)


def _wild_card(text: str) -> bool:
    return text in ("wc", "wild card", "wildcard") or (text != "extra" and read_yes(text))
