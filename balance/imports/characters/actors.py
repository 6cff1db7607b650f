"""Foundry VTT's od6s and swade actors."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from balance.dice.codes import DieCode
from balance.errors import InputError, within
from balance.games.savage.dice import Roll
from balance.imports.characters.person import Person
from balance.imports.documents import Record, at, foundry_fields, records, text_at
from balance.imports.typed import plain, read_name, shown
from balance.imports.weapons.cells import read_bonus, read_scale_in_pips
from balance.imports.weapons.entry import Entry
from balance.imports.weapons.foundry import item_entry, kind
from balance.listings.weapon import D6, SAVAGE

PEOPLE = ("character", "npc", "creature")
_SHOOTING = ("shooting", "disparar", "tir", "schiessen", "sparare", "atirar", "strzelanie", "стрельба")
# What an effect does to a number, by Foundry's code for it or its name.
_MODES: dict[str, Callable[[int, int], int]] = {
    **dict.fromkeys(("1", "multiply"), lambda old, new: old * new),
    **dict.fromkeys(("2", "add"), lambda old, new: old + new),
    **dict.fromkeys(("3", "downgrade"), min),
    **dict.fromkeys(("4", "upgrade"), max),
    **dict.fromkeys(("5", "override"), lambda _, new: new),
}


def _whole(value: Any, path: str) -> int:
    text = text_at(value, path)
    with within(f"{shown(path)} is {shown(text)}"):
        return read_bonus(plain(text))


def _true(value: Any, path: str) -> bool:
    return text_at(value, path).lower() == "true"


def _worn(item: Record) -> bool:
    """True also of what can't be taken off, such as an Edge."""
    fields = foundry_fields(item)
    if status := text_at(fields, "equipStatus"):
        return status == "3" or (kind(item) != "armor" and status in ("2", "4", "5"))  # those are in the hand
    return (
        _true(fields, "equipped")
        or _true(fields, "equipped.value")
        or (at(fields, "equipped") is None and kind(item) != "armor")
    )


class Actor:
    def __init__(self, record: Record) -> None:
        self.record, self.fields, self.items = record, foundry_fields(record), records(record.get("items"))
        self._applied: set[str] = set()

    def owned(self, what: str) -> list[Record]:
        return [item for item in self.items if kind(item) == what]

    def weapons(self) -> Iterator[Entry]:
        return filter(None, (item_entry("", item) for item in self.owned("weapon")))

    def number(self, path: str, stored: int | None = None) -> int:
        """A field, or `stored` in its place, once the effects on it are in."""
        number = _whole(self.fields, path) if stored is None else stored
        self._applied.add(path)
        for change in self._changes.get(path, ()):
            with within(f"an effect on {shown(path)}"):
                if not (apply := _MODES.get(text_at(change, "mode") or text_at(change, "type") or "add")):
                    raise InputError("its mode is not understood")
                number = apply(number, _whole(change, "value"))
        return number

    def unapplied(self, pattern: str) -> list[str]:
        paths = [path for path in self._changes if path not in self._applied and re.search(pattern, path.lower())]
        return [f"an effect on {shown(path)} is not applied" for path in paths]

    @cached_property
    def _changes(self) -> dict[str, list[Record]]:
        changes: dict[str, list[Record]] = {}
        for effect in self._effects():
            if not _true(effect, "disabled"):
                for change in records(effect.get("changes") or at(effect, "system.changes")):
                    changes.setdefault(re.sub(r"\b(?:system|data)\.", "", text_at(change, "key")), []).append(change)
        return changes

    def _effects(self) -> Iterator[Record]:
        """His own, and those of what he wears. An older actor holds a copy of each of these, which counts instead."""
        own = records(self.record.get("effects"))
        by_id = {text_at(item, "_id"): item for item in self.items if item.get("_id")}
        sources = [by_id.get(text_at(effect, "origin").rpartition(".")[2]) for effect in own]
        yield from (effect for effect, item in zip(own, sources, strict=True) if not item or _worn(item))
        for item in filter(_worn, self.items):
            copies = [
                effect
                for effect, source in zip(own, sources, strict=True)
                if source is item or (effect.get("origin") and not source)
            ]
            copied = [_changed_keys(copy) for copy in copies]
            for effect in records(item.get("effects")):
                if text_at(effect, "transfer") != "false" and _changed_keys(effect) not in copied:
                    yield effect


def _changed_keys(effect: Record) -> list[str]:
    changes = records(effect.get("changes") or at(effect, "system.changes"))
    return [text_at(change, "key").partition(".")[2] for change in changes]


def read_actor(record: Record) -> Person:
    actor, name = Actor(record), read_name(text_at(record, "name"), "character")
    if at(actor.fields, "attributes.agi"):
        return _od6s(actor, Person(name, D6))
    if at(actor.fields, "attributes.vigor.die"):
        return _swade(actor, Person(name, SAVAGE))
    raise InputError("this is not an actor of Foundry's od6s or swade system")


def _od6s(actor: Actor, person: Person) -> Person:
    """Everything is in pips."""

    def attribute(name: str) -> int:
        if at(actor.fields, f"attributes.{name}.base") is None:
            raise InputError(f"the attribute {shown(name)} has no `base`")
        return actor.number(f"attributes.{name}.base") + actor.number(f"attributes.{name}.mod", 0)

    def total(what: str, name: str) -> int | None:
        for item in actor.owned(what):
            own, fields = plain(text_at(item, "name")), foundry_fields(item)
            if name and plain(name) in (own, re.split(r"[:(]", own)[-1].strip(" )") if what != "skill" else own):
                governing = (
                    0 if _true(fields, "isAdvancedSkill") else attribute(text_at(fields, "attribute").lower() or "agi")
                )
                return governing + _whole(fields, "base") + _whole(fields, "mod")
        return None

    if gun := person.arm(actor.weapons()):
        general, _, special = gun.text("type skill").partition(":")  # as in "Blaster: rifle"
        skill = total("specialization", gun.text("specialisation") or special) or total("skill", general)
        person.notes += gun.unapplied("difficulty")
    else:
        skill = max(total("skill", "blaster") or 0, total("skill", "firearms") or 0)
    if not skill:
        person.notes.append("has no skill for the gun, so shoots with Dexterity")
    bonus = gun.read("attack", read_bonus) if gun else 0
    person.set_code("skill", DieCode.of_pips((skill or attribute("agi")) + bonus))
    dodge = next(filter(None, (total("skill", name) for name in ("dodge", "esquivar", "esquive", "ausweichen"))), 0)
    person.set_code("dodge", DieCode.of_pips(dodge or attribute("agi")))
    person.set_code("strength", DieCode.of_pips(attribute("str")))
    worn = [foundry_fields(item) for item in actor.owned("armor") if _worn(item)]
    pips = (actor.number(f"{harm}.mod", 0) + sum(_whole(each, harm) for each in worn) for harm in ("pr", "er"))
    person.set_armour(*map(DieCode.of_pips, pips))
    person.set_points("character_points", text_at(actor.fields, "characterpoints.value") or 0)
    person.set_points("force_points", text_at(actor.fields, "fatepoints.value") or 0)
    with within("scale"):
        if (scale := read_scale_in_pips(text_at(actor.fields, "scale.score"))) != "character":
            person.keys["scale"] = scale
            person.notes.append(f"is of {scale} scale")
    person.notes += actor.unapplied(r"\.(?:agi|str)\.|dodge|ranged|blaster|firearms|^[pe]r\.|roll_mod")
    return person


def _die(sides: int, modifier: int) -> Roll:
    return Roll((min(sides, 12),), modifier + max(0, sides - 12) // 2)  # each step past d12 is +1


def _swade(actor: Actor, person: Person) -> Person:
    gun = person.arm(actor.weapons())
    shooting = None
    for item in actor.owned("skill"):
        name, fields = text_at(item, "name"), foundry_fields(item)
        if plain(name) in _SHOOTING or text_at(fields, "swid") == "shooting":
            parts = ("die.sides", "die.modifier")
            shooting = _die(*(actor.number(f"@Skill{{{name}}}[{part}]", _whole(fields, part)) for part in parts))
    person.set_shooting(shooting, gun.read("attack", read_bonus) if gun else 0)
    spirit, vigor = (
        _die(actor.number(f"attributes.{name}.die.sides"), actor.number(f"attributes.{name}.die.modifier"))
        for name in ("spirit", "vigor")
    )
    person.set_trait("spirit", spirit)
    person.set_trait("vigor", vigor)
    person.set_toughness(*_toughness(actor, vigor))
    marked = _true(actor.fields, "wildcard") or kind(actor.record) == "character"
    person.set_wild_card(
        marked or (None if at(actor.fields, "wildcard") is None else False), actor.number("bennies.max")
    )
    person.notes += actor.unapplied(r"shooting|toughness|globalmods\.(?:attack|damage|ap|trait|agility|spirit|vigor)")
    return person


def _toughness(actor: Actor, vigor: Roll) -> tuple[int, int]:
    """Toughness, and how much of it is armour."""
    stored = re.fullmatch(r"(\d{1,4}) ?(?:\((\d{1,4})\))?", text_at(actor.fields, "stats.toughness.value").strip())
    if not _true(actor.fields, "details.autoCalcToughness"):
        if not stored:
            raise InputError('"stats.toughness.value" is not a Toughness such as 7 or 7(2)')
        armour = int(stored[2]) if stored[2] else _whole(actor.fields, "stats.toughness.armor")
        bare = int(stored[1]) - armour
    else:
        worn = [foundry_fields(item) for item in actor.owned("armor") if _worn(item)]
        torso = [each for each in worn if _true(each, "locations.torso")]
        layers = sorted((_whole(each, "armor") for each in torso if not _true(each, "isNaturalArmor")), reverse=True)
        natural = sum(_whole(each, "armor") for each in torso if _true(each, "isNaturalArmor"))
        armour = natural + sum(layers[:1]) + sum(layers[1:2]) // 2
        bare = 2 + vigor.dice[0] // 2 + max(0, vigor.modifier) // 2 + sum(_whole(each, "toughness") for each in torso)
        bare += actor.number("stats.size") + actor.number("stats.toughness.modifier")
    armour = actor.number("stats.toughness.armor", armour)
    return actor.number("stats.toughness.value", bare) + armour, armour
