"""Read a character from a Savage Worlds stat block."""

import re

from balance.errors import InputError, within
from balance.games.savage.dice import Roll, Trait
from balance.imports.characters import gear
from balance.imports.characters.blocks import StatBlock
from balance.imports.characters.builder import ProfileBuilder
from balance.imports.text import normalise, quote_text
from balance.listings.weapon import SAVAGE


def read_toughness(text: str) -> tuple[str, str]:
    """Split a text such as "8 (2)" into the Toughness and how much of it is armour."""
    if not (
        match := re.match(
            r"(\d++)\b(?: ?[(\[] ?(?:armou?r:? )?\+?(\d+)(?: armou?r)? ?[)\]])?(?! ?(?:[(\[/+]|or \d)|[-.]\d)", text
        )
    ):
        raise InputError(
            f"Toughness {quote_text(text[:20])} can't be read; expected one such as 7, or 8 (2) with armour"
        )
    return match[1], match[2] or "0"


def _find_trait(figures: str, name: str) -> Roll | None:
    """Return the die that follows a trait's name, which is a pattern, or None if the trait is not listed."""
    if not (
        match := re.search(rf"\b(?:{name})\b(?: \([^()]{{0,40}}\))? ?:? ?(1?d ?\d+(?: ?[+-] ?\d+\b)?|[^ ,;]*)", figures)
    ):
        return None
    with within(quote_text(match[0])):
        return Trait().read(match[1])


def read_savage(block: StatBlock, name: str) -> ProfileBuilder:
    builder, figures = ProfileBuilder(name, SAVAGE), normalise(block.figures)
    builder.set_shooting(_find_trait(figures, "shooting"))
    for key, word in (("spirit", "spirit"), ("vigor", "vigou?r")):
        if trait := _find_trait(figures, word):
            builder.set_trait(key, trait)
    if toughness := re.search(r"\btoughness\b ?:? ?(.{0,40})", figures):
        builder.set_toughness(*read_toughness(toughness[1]))
    elif "spirit" not in builder.keys and "vigor" not in builder.keys:
        raise InputError("no Attributes or Toughness were found")
    bennies = re.search(r"\bbennies ?:? ?(\d+)", figures)
    builder.set_wild_card(block.wild_card, bennies[1] if bennies else 0)
    builder.choose_gun(filter(None, (gear.make_weapon_entry(item, SAVAGE) for item in gear.find_items(block))))
    return builder
