"""A Savage Worlds stat block."""

import re

from balance.errors import InputError, within
from balance.games.savage.dice import Roll, Trait
from balance.imports.characters import gear
from balance.imports.characters.blocks import Block
from balance.imports.characters.person import Person
from balance.imports.typed import plain, shown
from balance.listings.weapon import SAVAGE


def read_toughness(text: str) -> tuple[str, str]:
    """Of "8 (2)", the Toughness and how much of it is armour."""
    if not (
        match := re.match(
            r"(\d++)\b(?: ?[(\[] ?(?:armou?r:? )?\+?(\d+)(?: armou?r)? ?[)\]])?(?! ?(?:[(\[/+]|or \d)|[-.]\d)", text
        )
    ):
        raise InputError(f"Toughness {shown(text[:20])} can't be read; expected one such as 7, or 8 (2) with armour")
    return match[1], match[2] or "0"


def _trait(figures: str, name: str) -> Roll | None:
    if not (
        match := re.search(rf"\b(?:{name})\b(?: \([^()]{{0,40}}\))? ?:? ?(1?d ?\d+(?: ?[+-] ?\d+\b)?|[^ ,;]*)", figures)
    ):
        return None
    with within(shown(match[0])):
        return Trait().read(match[1])


def read_savage(block: Block, name: str) -> Person:
    person, figures = Person(name, SAVAGE), plain(block.figures)
    person.set_shooting(_trait(figures, "shooting"))
    for key, word in (("spirit", "spirit"), ("vigor", "vigou?r")):
        if trait := _trait(figures, word):
            person.set_trait(key, trait)
    if toughness := re.search(r"\btoughness\b ?:? ?(.{0,40})", figures):
        person.set_toughness(*read_toughness(toughness[1]))
    elif "spirit" not in person.keys and "vigor" not in person.keys:
        raise InputError("no Attributes or Toughness were found")
    bennies = re.search(r"\bbennies ?:? ?(\d+)", figures)
    person.set_wild_card(block.wild_card, bennies[1] if bennies else 0)
    person.arm(filter(None, (gear.weapon_entry(item, SAVAGE) for item in gear.items(block))))
    return person
