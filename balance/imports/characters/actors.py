"""Read the actors of Foundry VTT's od6s and swade systems."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from balance.dice.codes import DieCode
from balance.errors import InputError, within
from balance.games.savage.dice import Roll
from balance.imports.characters.builder import ProfileBuilder
from balance.imports.documents import Record, get_foundry_fields, get_path, get_text_at, list_records
from balance.imports.text import normalise, quote_text, read_name
from balance.imports.weapons.cells import read_bonus, read_scale_in_pips
from balance.imports.weapons.entry import WeaponEntry
from balance.imports.weapons.foundry import get_item_type, make_item_entry
from balance.listings.weapon import D6, SAVAGE

CHARACTER_TYPES = ("character", "npc", "creature")
# The names of these skills in Foundry's translations.
_DODGE = ("dodge", "esquivar", "esquive", "ausweichen")
_SHOOTING = ("shooting", "disparar", "tir", "schiessen", "sparare", "atirar", "strzelanie", "стрельба")
# What an effect does to a number, by Foundry's code for it or its name.
_MODES: dict[str, Callable[[int, int], int]] = {
    **dict.fromkeys(("1", "multiply"), lambda old, new: old * new),
    **dict.fromkeys(("2", "add"), lambda old, new: old + new),
    **dict.fromkeys(("3", "downgrade"), min),
    **dict.fromkeys(("4", "upgrade"), max),
    **dict.fromkeys(("5", "override"), lambda _, new: new),
}


def _read_integer(value: Any, path: str) -> int:
    """Read the whole number at a dotted path. A missing one is 0."""
    text = get_text_at(value, path)
    with within(f"{quote_text(path)} is {quote_text(text)}"):
        return read_bonus(normalise(text))


def _is_true(value: Any, path: str) -> bool:
    return get_text_at(value, path).lower() == "true"


def _is_equipped(item: Record) -> bool:
    """Whether an item is worn or in the hand. True also of what can't be taken off, such as an Edge."""
    fields = get_foundry_fields(item)
    if status := get_text_at(fields, "equipStatus"):
        is_worn, is_in_hand = status == "3", status in ("2", "4", "5")
        return is_worn or (is_in_hand and get_item_type(item) != "armor")
    return (
        _is_true(fields, "equipped")
        or _is_true(fields, "equipped.value")
        or (get_path(fields, "equipped") is None and get_item_type(item) != "armor")
    )


class Actor:
    """A Foundry actor, with its items and the active effects that change its numbers."""

    def __init__(self, record: Record) -> None:
        self.record, self.fields, self.items = record, get_foundry_fields(record), list_records(record.get("items"))
        self._applied: set[str] = set()

    def list_items(self, item_type: str) -> list[Record]:
        return [item for item in self.items if get_item_type(item) == item_type]

    def find_weapons(self) -> Iterator[WeaponEntry]:
        return filter(None, (make_item_entry("", item) for item in self.list_items("weapon")))

    def read_number(self, path: str, stored: int | None = None) -> int:
        """Return the number at a path with the active effects on it applied. `stored` replaces the saved value."""
        number = _read_integer(self.fields, path) if stored is None else stored
        self._applied.add(path)
        for change in self._changes.get(path, ()):
            with within(f"an effect on {quote_text(path)}"):
                if not (apply := _MODES.get(get_text_at(change, "mode") or get_text_at(change, "type") or "add")):
                    raise InputError("its mode is not understood")
                number = apply(number, _read_integer(change, "value"))
        return number

    def describe_unapplied(self, pattern: str) -> list[str]:
        """Return a note for each effect whose path matches the pattern and was never read by `read_number`."""
        paths = [path for path in self._changes if path not in self._applied and re.search(pattern, path.lower())]
        return [f"an effect on {quote_text(path)} is not applied" for path in paths]

    @cached_property
    def _changes(self) -> dict[str, list[Record]]:
        """The changes that enabled effects make, by the path that they change."""
        changes: dict[str, list[Record]] = {}
        for effect in self._find_effects():
            if not _is_true(effect, "disabled"):
                for change in list_records(effect.get("changes") or get_path(effect, "system.changes")):
                    path = re.sub(r"\b(?:system|data)\.", "", get_text_at(change, "key"))
                    changes.setdefault(path, []).append(change)
        return changes

    def _find_effects(self) -> Iterator[Record]:
        """Yield the actor's own effects, and those of its equipped items.

        An actor from an older Foundry holds a copy of each item's effect. The copy then counts, and the original does
        not.
        """
        own = list_records(self.record.get("effects"))
        by_id = {get_text_at(item, "_id"): item for item in self.items if item.get("_id")}
        sources = [by_id.get(get_text_at(effect, "origin").rpartition(".")[2]) for effect in own]
        yield from (effect for effect, item in zip(own, sources, strict=True) if not item or _is_equipped(item))
        for item in filter(_is_equipped, self.items):
            copies = [
                effect
                for effect, source in zip(own, sources, strict=True)
                if source is item or (effect.get("origin") and not source)
            ]
            copied = [_list_changed_keys(copy) for copy in copies]
            for effect in list_records(item.get("effects")):
                if get_text_at(effect, "transfer") != "false" and _list_changed_keys(effect) not in copied:
                    yield effect


def _list_changed_keys(effect: Record) -> list[str]:
    changes = list_records(effect.get("changes") or get_path(effect, "system.changes"))
    return [get_text_at(change, "key").partition(".")[2] for change in changes]


def read_actor(record: Record) -> ProfileBuilder:
    actor, name = Actor(record), read_name(get_text_at(record, "name"), "character")
    if get_path(actor.fields, "attributes.agi"):
        return _read_od6s(actor, ProfileBuilder(name, D6))
    if get_path(actor.fields, "attributes.vigor.die"):
        return _read_swade(actor, ProfileBuilder(name, SAVAGE))
    raise InputError("this is not an actor of Foundry's od6s or swade system")


def _read_od6s(actor: Actor, builder: ProfileBuilder) -> ProfileBuilder:
    """Read a D6 character. The od6s system stores every die code as a number of pips."""

    def read_attribute(name: str) -> int:
        if get_path(actor.fields, f"attributes.{name}.base") is None:
            raise InputError(f"the attribute {quote_text(name)} has no `base`")
        return actor.read_number(f"attributes.{name}.base") + actor.read_number(f"attributes.{name}.mod", 0)

    def read_skill(item_type: str, name: str) -> int | None:
        """Return a skill or specialisation with its attribute added, or None if the actor lacks it."""
        for item in actor.list_items(item_type):
            own, fields = normalise(get_text_at(item, "name")), get_foundry_fields(item)
            spellings = [own]
            if item_type != "skill":  # the specialisation "Blaster: rifle" also answers to "rifle"
                spellings.append(re.split(r"[:(]", own)[-1].strip(" )"))
            if name and normalise(name) in spellings:
                attribute = 0
                if not _is_true(fields, "isAdvancedSkill"):
                    attribute = read_attribute(get_text_at(fields, "attribute").lower() or "agi")
                return attribute + _read_integer(fields, "base") + _read_integer(fields, "mod")
        return None

    if gun := builder.choose_gun(actor.find_weapons()):
        general, _, special = gun.get_text("type skill").partition(":")  # as in "Blaster: rifle"
        skill = read_skill("specialization", gun.get_text("specialisation") or special) or read_skill("skill", general)
        builder.notes += gun.describe_unapplied("difficulty")
    else:
        skill = max(read_skill("skill", "blaster") or 0, read_skill("skill", "firearms") or 0)
    if not skill:
        builder.notes.append("has no skill for the gun, so shoots with Dexterity")
    bonus = gun.read("attack", read_bonus) if gun else 0
    builder.set_code("skill", DieCode.of_pips((skill or read_attribute("agi")) + bonus))
    dodge = next(filter(None, (read_skill("skill", name) for name in _DODGE)), 0)
    builder.set_code("dodge", DieCode.of_pips(dodge or read_attribute("agi")))
    builder.set_code("strength", DieCode.of_pips(read_attribute("str")))
    worn = [get_foundry_fields(item) for item in actor.list_items("armor") if _is_equipped(item)]
    # od6s calls physical resistance "pr" and energy resistance "er".
    pips = (
        actor.read_number(f"{harm}.mod", 0) + sum(_read_integer(each, harm) for each in worn) for harm in ("pr", "er")
    )
    builder.set_armour(*map(DieCode.of_pips, pips))
    builder.set_points("character_points", get_text_at(actor.fields, "characterpoints.value") or 0)
    builder.set_points("force_points", get_text_at(actor.fields, "fatepoints.value") or 0)
    with within("scale"):
        if (scale := read_scale_in_pips(get_text_at(actor.fields, "scale.score"))) != "character":
            builder.keys["scale"] = scale
            builder.notes.append(f"is of {scale} scale")
    builder.notes += actor.describe_unapplied(r"\.(?:agi|str)\.|dodge|ranged|blaster|firearms|^[pe]r\.|roll_mod")
    return builder


def _make_trait_die(sides: int, modifier: int) -> Roll:
    return Roll((min(sides, 12),), modifier + max(0, sides - 12) // 2)  # each step past d12 is +1


def _read_swade(actor: Actor, builder: ProfileBuilder) -> ProfileBuilder:
    gun = builder.choose_gun(actor.find_weapons())
    shooting = None
    for item in actor.list_items("skill"):
        name, fields = get_text_at(item, "name"), get_foundry_fields(item)
        if normalise(name) in _SHOOTING or get_text_at(fields, "swid") == "shooting":
            parts = ("die.sides", "die.modifier")
            shooting = _make_trait_die(
                *(actor.read_number(f"@Skill{{{name}}}[{part}]", _read_integer(fields, part)) for part in parts)
            )
    builder.set_shooting(shooting, gun.read("attack", read_bonus) if gun else 0)
    spirit, vigor = (
        _make_trait_die(
            actor.read_number(f"attributes.{name}.die.sides"), actor.read_number(f"attributes.{name}.die.modifier")
        )
        for name in ("spirit", "vigor")
    )
    builder.set_trait("spirit", spirit)
    builder.set_trait("vigor", vigor)
    builder.set_toughness(*_read_toughness(actor, vigor))
    marked = _is_true(actor.fields, "wildcard") or get_item_type(actor.record) == "character"
    is_stated = marked or get_path(actor.fields, "wildcard") is not None
    builder.set_wild_card(marked if is_stated else None, actor.read_number("bennies.max"))
    builder.notes += actor.describe_unapplied(
        r"shooting|toughness|globalmods\.(?:attack|damage|ap|trait|agility|spirit|vigor)"
    )
    return builder


def _read_toughness(actor: Actor, vigor: Roll) -> tuple[int, int]:
    """Return Toughness, and how much of it is armour. It is calculated here if Foundry is set to calculate it."""
    stored = re.fullmatch(r"(\d{1,4}) ?(?:\((\d{1,4})\))?", get_text_at(actor.fields, "stats.toughness.value").strip())
    if not _is_true(actor.fields, "details.autoCalcToughness"):
        if not stored:
            raise InputError('"stats.toughness.value" is not a Toughness such as 7 or 7(2)')
        armour = int(stored[2]) if stored[2] else _read_integer(actor.fields, "stats.toughness.armor")
        bare = int(stored[1]) - armour
    else:
        worn = [get_foundry_fields(item) for item in actor.list_items("armor") if _is_equipped(item)]
        torso = [each for each in worn if _is_true(each, "locations.torso")]
        layers = sorted(
            (_read_integer(each, "armor") for each in torso if not _is_true(each, "isNaturalArmor")), reverse=True
        )
        natural = sum(_read_integer(each, "armor") for each in torso if _is_true(each, "isNaturalArmor"))
        armour = natural + sum(layers[:1]) + sum(layers[1:2]) // 2  # a second layer counts half
        bare = 2 + vigor.dice[0] // 2 + max(0, vigor.modifier) // 2
        bare += sum(_read_integer(each, "toughness") for each in torso)
        bare += actor.read_number("stats.size") + actor.read_number("stats.toughness.modifier")
    armour = actor.read_number("stats.toughness.armor", armour)
    return actor.read_number("stats.toughness.value", bare) + armour, armour
