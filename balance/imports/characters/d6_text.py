"""Read a character from a D6 stat block."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from balance.dice.codes import NO_DICE, Code, DieCode
from balance.errors import InputError, within
from balance.imports.characters import gear
from balance.imports.characters.blocks import ALL_STATS, StatBlock
from balance.imports.characters.builder import ProfileBuilder
from balance.imports.text import normalise, quote_text
from balance.listings.weapon import D6

_CODE = r"\d++d\d*+(?: ?\+ ?\d++(?!d)|-\d++(?!d))?(?![a-z])"
_SKILL = re.compile(rf"([^,;.]{{0,120}}?)(?<![\w+-])({_CODE})(?: ?[(\[] ?({_CODE})(?: (?:in|with) armou?r)? ?[)\]])?")
_MALFORMED_SKILL = re.compile(
    rf"(?:^|[,;:] |\dd |\+\d )((?:blaster|firearms|dodge|dexterity|strength):? (?!{_CODE})(?:\+?\d|\w?d\d|\w?d\b)\S*)"
)
# What stands before a skill's name: another figure, a label, or a bullet that turned into junk.
_BEFORE_SKILL_NAME = re.compile(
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
    """A skill, a specialisation or an attribute, with its die code."""

    name: str  # in the singular
    specialisation: frozenset[str]
    code: DieCode
    in_armour: DieCode | None = None  # printed in brackets, with the penalty already off

    def apply_penalty(self, penalty: DieCode) -> DieCode:
        """Return the code after the armour's penalty. A code that the block prints for use in armour comes first."""
        if self.in_armour and self.in_armour.in_pips <= self.code.in_pips:
            return self.in_armour
        return (self.code - penalty).carry_pips() if penalty.pips else self.code - penalty


def _split_singular_words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"[^\W_]+", normalise(text))]


def choose_skill(weapon: str, skills: Sequence[Skill]) -> Skill | None:
    """Choose the skill that fires a weapon, or None if there is none.

    A matching specialisation comes first, then the skill that the weapon's name mentions. If it mentions none, the
    better of blaster and firearms is used.
    """
    words = set(_split_singular_words(weapon))
    mentioned = next((name for name in _RANGED if words.issuperset(name.split())), None)
    usable = {mentioned} if mentioned else set(_GUNS)
    special = [
        each
        for each in skills
        if each.specialisation
        and each.specialisation <= words
        and each.name in ({"", mentioned} if mentioned else {"", *_RANGED})
    ]
    general = [each for each in skills if not each.specialisation and each.name in usable]
    return max(special or general, key=lambda each: (len(each.specialisation), each.code.in_pips), default=None)


def _parse_skills(figures: str) -> Iterator[Skill]:
    """Yield the ranged skills, dodge, Dexterity and Strength, with their specialisations."""
    last = ""
    for match in _SKILL.finditer(figures):
        title = _BEFORE_SKILL_NAME.sub("", match[1])
        marked = re.search(r"\(s\)", title)
        title = re.sub(r"\([sa]\)|^.*\)(?= \w)", "", title).strip(" :")
        if title.count("(") > title.count(")") and _split_singular_words(title.rpartition("(")[0]):
            continue  # an item's figures, as in "blaster (4D)"
        if title.startswith("("):  # as in "blaster 4D (rifle 5D)"
            title = f"{last}: {title[1:]}"
        name, specialisation = ([*re.split(r"[:(]| - ", title, maxsplit=1), ""])[:2]
        words, special = _split_singular_words(name), _split_singular_words(specialisation)
        name = _ALIASES.get(" ".join(words), " ".join(words))
        if not special and name not in _RANGED and words and "repair" not in words:
            if words[0] in _GUNS:  # "blaster rifle 5D"
                name, special = words[0], words[1:]
            elif (marked and last in _RANGED) or words[-1] in _KINDS_OF_GUN:
                name, special = last if marked and last in _RANGED else "", words
        if name in (*_RANGED, "", "dodge", "dexterity", "strength") and words:
            with within(quote_text(match[0].strip())):
                yield Skill(
                    name, frozenset(special), Code().read(match[2]), Code().read(match[3]) if match[3] else None
                )
        last = name or last


def read_d6(block: StatBlock, name: str) -> ProfileBuilder:
    builder, figures = ProfileBuilder(name, D6), normalise(block.figures)
    skills = list(_parse_skills(figures))
    all_stats = re.search(rf"{ALL_STATS}({_CODE})", figures)
    dexterity, strength = (
        _find_skill(skills, name) or (Skill(name, frozenset(), Code().read(all_stats[1])) if all_stats else None)
        for name in ("dexterity", "strength")
    )
    if not dexterity or not strength:
        raise InputError(
            f"no {'Strength' if dexterity else 'Dexterity'} was found; expected a die code such as 3D after it"
        )
    # A skill's code in brackets is a mistake. But in a block with no list of gear, "blaster (4D)" is the gun itself.
    bracketed = "blaster|firearms|dodge" if block.list_sections("gear") else "dodge"
    if malformed := _MALFORMED_SKILL.search(figures) or re.search(rf"\b((?:{bracketed}):? \({_CODE}\))", figures):
        raise InputError(
            f'{quote_text(malformed[1].strip(",;"))} can\'t be read; expected a skill such as "dodge 4D+1"'
        )
    items = gear.find_items(block)
    builder.choose_gun(filter(None, (gear.make_weapon_entry(item, D6) for item in items)))
    penalty = _wear_best_armour(builder, items)
    if not (skill := choose_skill(builder.weapon.name if builder.weapon else "", skills)):
        builder.notes.append("has no skill for the gun, so shoots with Dexterity")
    builder.set_code("skill", (skill or dexterity).apply_penalty(penalty))
    builder.set_code("dodge", (_find_skill(skills, "dodge") or dexterity).apply_penalty(penalty))
    builder.set_code("strength", strength.code)
    for key, label in (("character_points", "character points?|cps?"), ("force_points", "(?:force|fate) points?|fps?")):
        if points := re.search(
            rf"\b(?:{label})\b ?:? ?(?:(?:varies|typically|usually)\W*)*(\d+)?( ?(?:-|to) ?\d+)?", figures
        ):
            builder.set_points(key, points[1] or 0)
            if points[2] or not points[1]:
                builder.notes.append(f"`{key}` is not one number, so {points[1] or 0} is taken")
    return builder


def _find_skill(skills: Sequence[Skill], name: str) -> Skill | None:
    """Return the first skill of this name that is not a specialisation."""
    return next((each for each in skills if each.name == name and not each.specialisation), None)


def _wear_best_armour(builder: ProfileBuilder, items: Sequence[gear.GearItem]) -> DieCode:
    """Give the character the best piece of armour, and return its penalty to Dexterity."""
    pieces = []
    for item in items:
        if gear.is_armour(item) and (armour := gear.read_armour(item.figures)):
            pieces.append((armour, item.name))
        elif (gear.is_armour(item) or re.fullmatch(r"\+[\dd+ ]+", item.figures)) and not gear.make_weapon_entry(
            item, D6
        ):
            builder.notes.append(f"{quote_text(item.name)} is not used: it is not clear that its bonus is armour")
    if not pieces:
        return NO_DICE
    best, name = max(pieces, key=lambda piece: (piece[0].energy.in_pips, piece[0].physical.in_pips))
    if len(pieces) > 1:
        builder.notes.append(f"wears {quote_text(name)}, the best piece of armour")
    builder.set_armour(best.physical, best.energy)
    if best.penalty != NO_DICE:
        builder.notes.append(f"`skill` and `dodge` are after the armour's penalty of -{str(best.penalty).lstrip('+')}")
    return best.penalty
