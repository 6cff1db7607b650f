"""A D6 stat block."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from balance.dice.codes import NO_DICE, Code, DieCode
from balance.errors import InputError, within
from balance.imports.characters import gear
from balance.imports.characters.blocks import ALL_STATS, Block
from balance.imports.characters.person import Person
from balance.imports.typed import plain, shown
from balance.listings.weapon import D6

_CODE = r"\d++d\d*+(?: ?\+ ?\d++(?!d)|-\d++(?!d))?(?![a-z])"
_SKILL = re.compile(rf"([^,;.]{{0,120}}?)(?<![\w+-])({_CODE})(?: ?[(\[] ?({_CODE})(?: (?:in|with) armou?r)? ?[)\]])?")
_SPOILT = re.compile(
    rf"(?:^|[,;:] |\dd |\+\d )((?:blaster|firearms|dodge|dexterity|strength):? (?!{_CODE})(?:\+?\d|\w?d\d|\w?d\b)\S*)"
)
# What stands before a skill's name: another figure, a label, or a bullet that turned into junk.
_NOT_OF_THE_SKILL = re.compile(
    r"^(?:.*(?:except|skills?:|attributes:|[ :]\d+(?:-\d+)? (?![^(]*\))))?(?:[ :]|and |[a-z] |[^ -~]\S* |[^\w(])*"
)
_GUNS = ("blaster", "firearm")
# Skills that a weapon's name may mention, longest first.
_RANGED = (
    "blaster artillery",
    "vehicle blaster",
    "archaic gun",
    "missile weapon",
    "flamethrower",
    "bowcaster",
    "bow",
    *_GUNS,
)
_KINDS_OF_GUN = {"pistol", "rifle", "carbine", "shotgun", "revolver", "slugthrower", "crossbow", "handgun"}
_ALIASES = {"agility": "dexterity", "dex": "dexterity", "agi": "dexterity", "str": "strength"}


class Skill(NamedTuple):
    name: str  # in the singular
    speciality: frozenset[str]
    code: DieCode
    in_armour: DieCode | None = None  # printed in brackets, with the penalty already off

    def less(self, penalty: DieCode) -> DieCode:
        if self.in_armour and self.in_armour.in_pips <= self.code.in_pips:
            return self.in_armour
        return (self.code - penalty).carried() if penalty.pips else self.code - penalty


def _words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"[^\W_]+", plain(text))]


def skill_for(weapon: str, skills: Sequence[Skill]) -> Skill | None:
    """The weapon's specialisation, else the skill that its name mentions, else the better of blaster and firearms."""
    words = set(_words(weapon))
    mentioned = next((name for name in _RANGED if words.issuperset(name.split())), None)
    usable = {mentioned} if mentioned else set(_GUNS)
    special = [
        each
        for each in skills
        if each.speciality
        and each.speciality <= words
        and each.name in ({"", mentioned} if mentioned else {"", *_RANGED})
    ]
    general = [each for each in skills if not each.speciality and each.name in usable]
    return max(special or general, key=lambda each: (len(each.speciality), each.code.in_pips), default=None)


def _skills(figures: str) -> Iterator[Skill]:
    """Attributes too."""
    last = ""
    for match in _SKILL.finditer(figures):
        title = _NOT_OF_THE_SKILL.sub("", match[1])
        marked = re.search(r"\(s\)", title)
        title = re.sub(r"\([sa]\)|^.*\)(?= \w)", "", title).strip(" :")
        if title.count("(") > title.count(")") and _words(title.rpartition("(")[0]):
            continue  # an item's figures, as in "blaster (4D)"
        if title.startswith("("):  # as in "blaster 4D (rifle 5D)"
            title = f"{last}: {title[1:]}"
        name, speciality = ([*re.split(r"[:(]| - ", title, maxsplit=1), ""])[:2]
        words, special = _words(name), _words(speciality)
        name = _ALIASES.get(" ".join(words), " ".join(words))
        if not special and name not in _RANGED and words and "repair" not in words:
            if words[0] in _GUNS:  # "blaster rifle 5D"
                name, special = words[0], words[1:]
            elif (marked and last in _RANGED) or words[-1] in _KINDS_OF_GUN:
                name, special = last if marked and last in _RANGED else "", words
        if name in (*_RANGED, "", "dodge", "dexterity", "strength") and words:
            with within(shown(match[0].strip())):
                yield Skill(
                    name, frozenset(special), Code().read(match[2]), Code().read(match[3]) if match[3] else None
                )
        last = name or last


def read_d6(block: Block, name: str) -> Person:
    person, figures = Person(name, D6), plain(block.figures)
    skills = list(_skills(figures))
    usual = re.search(rf"{ALL_STATS}({_CODE})", figures)
    dexterity, strength = (
        _first(skills, name) or (Skill(name, frozenset(), Code().read(usual[1])) if usual else None)
        for name in ("dexterity", "strength")
    )
    if not dexterity or not strength:
        raise InputError(
            f"no {'Strength' if dexterity else 'Dexterity'} was found; expected a die code such as 3D after it"
        )
    bracketed = "blaster|firearms|dodge" if block.parts("gear") else "dodge"  # else "blaster (4D)" is his gun
    if spoilt := _SPOILT.search(figures) or re.search(rf"\b((?:{bracketed}):? \({_CODE}\))", figures):
        raise InputError(f'{shown(spoilt[1].strip(",;"))} can\'t be read; expected a skill such as "dodge 4D+1"')
    items = gear.items(block)
    person.arm(filter(None, (gear.weapon_entry(item, D6) for item in items)))
    penalty = _wear(person, items)
    if not (skill := skill_for(person.weapon.name if person.weapon else "", skills)):
        person.notes.append("has no skill for the gun, so shoots with Dexterity")
    person.set_code("skill", (skill or dexterity).less(penalty))
    person.set_code("dodge", (_first(skills, "dodge") or dexterity).less(penalty))
    person.set_code("strength", strength.code)
    for key, label in (("character_points", "character points?|cps?"), ("force_points", "(?:force|fate) points?|fps?")):
        if points := re.search(
            rf"\b(?:{label})\b ?:? ?(?:(?:varies|typically|usually)\W*)*(\d+)?( ?(?:-|to) ?\d+)?", figures
        ):
            person.set_points(key, points[1] or 0)
            if points[2] or not points[1]:
                person.notes.append(f"`{key}` is not one number, so {points[1] or 0} is taken")
    return person


def _first(skills: Sequence[Skill], name: str) -> Skill | None:
    return next((each for each in skills if each.name == name and not each.speciality), None)


def _wear(person: Person, items: Sequence[gear.Item]) -> DieCode:
    """Put on the best piece of armour, and give its penalty to Dexterity."""
    pieces = []
    for item in items:
        if gear.is_armour(item) and (armour := gear.read_armour(item.figures)):
            pieces.append((armour, item.name))
        elif (gear.is_armour(item) or re.fullmatch(r"\+[\dd+ ]+", item.figures)) and not gear.weapon_entry(item, D6):
            person.notes.append(f"{shown(item.name)} is not used: it is not clear that its bonus is armour")
    if not pieces:
        return NO_DICE
    best, name = max(pieces, key=lambda piece: (piece[0].energy.in_pips, piece[0].physical.in_pips))
    if pieces[1:]:
        person.notes.append(f"wears {shown(name)}, the best piece of armour")
    person.set_armour(best.physical, best.energy)
    if best.penalty != NO_DICE:
        person.notes.append(f"`skill` and `dodge` are after the armour's penalty of -{str(best.penalty).lstrip('+')}")
    return best.penalty
