"""Read the guns and armour in a stat block's list of equipment. Figures are never guessed from a name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from balance.dice.codes import NO_DICE, Code, DieCode
from balance.imports.characters.blocks import StatBlock, collapse_spaces, mask_brackets
from balance.imports.text import normalise
from balance.imports.weapons.entry import SheetCell, WeaponEntry

_DICE = r"(?<![\w.-])(?:\d+d\d*|d\d+)\b"
_FIGURE = re.compile(rf"(?i){_DICE}|(?<![\w.])[+-] ?\d|\d/\d+/\d|\bstr\b|\b(?:damage|range|ammo|shots|rof|ap|av):? \d")
_CONTINUATION = re.compile(
    r"(?i)[+-] ?\d|[\d-]+/\d|\d*d\d*\b|\d+ shots|stun\W*(?:only\W*)?$"
    r"|(?:damage|dmg|ranges?|ammo|shots|rof|ap|[sml]bt)\b(?:\W*\d|\W*$)"
)
_FULL_STOP = r"(?:(?<=\w{3})|(?<=[)\d])|(?<=\d[dD]))\.(?=\s|$)"  # not that of "Mk. II"
_SENTENCE = re.compile(r"(?i)\b(?:he|she|they|it|him|is|was|are|were|has|had|can|will|would|when|if|who|once)\b")
_GUN = re.compile(r"gun|pistol|rifle|blaster|carbine|revolver|musket|cannon|bow|caster|launcher|thrower|repeater")
_BLADE = re.compile(
    r"vibro|sword|blade|knife|knives|dagger|sab(?:er|re)|axe\b|hatchet|machete|cutlass|rapier|katana|bayonet|chainsaw"
    r"|\b(?:club|baton|cudgel|mace|hammer|pike|spear|lance|whip|claw|bite|fist|knuckle|stick|prod|cane)s?\b|staff\b"
)
_BOMB = re.compile(r"\b(?:bomb|mine|charge|dynamite|detonite|explosive|molotov)s?\b")
_TOOL = re.compile(
    r"\b(?:med\w*|\w*kits?|tools?|\w*pads?|\w*binoculars|comlink|computer|scanner|sensors?|rope|line|binders|\w*cuffs"
    r"|potion|credits|droid|scope|\w*pack|speeder|bike|torch|cutter)\b"
)
_ARMOUR = re.compile(
    r"armou?r|vest\b|helm|jacket|coat|suit\b|plate|plating|mail\b|frame|shield|hide\b|leather|padd|cuirass|robe|cloak"
    r"|harness|shell|fatigues|uniform|flak|jerkin|duster|carapace|kevlar|weave|tunic|coverall"
)
_VALUE = r"\+? ?\d+d6?(?: ?\+ ?\d(?![\dd]))?|\+ ?\d+"
_PHYSICAL, _ENERGY = r"phys(?:ical)?\b\.?", r"(?:energy|en)\b\.?"
_KIND = rf"(?:(?:{_PHYSICAL}|{_ENERGY})(?: ?(?:and|&|/|or) ?(?:{_PHYSICAL}|{_ENERGY}))?|all\b|both\b)"
_AGAINST = r"(?:(?:to|vs\.?|versus|against|from|for|resist|protection|armou?r|str|strength) )*"
_PROTECTS = re.compile(
    rf"\+ ?[\dd+]+ {_AGAINST}(?:{_PHYSICAL}|{_ENERGY})(?! damage)|(?:{_PHYSICAL}|{_ENERGY}):? \+"
    r"|armou?r(?: value)?:? \+|\bav:? \+?\d"
)
_PLAIN_VALUE = re.compile(
    rf"(?:armou?r(?: value)?:? |av:? )?({_VALUE})(?: ?/ ?({_VALUE}))?(?: pips?)?"
    rf"(?: {_AGAINST}(?:armou?r|protection|damage|str|strength)(?: to resist damage)?)?\.?"
)
_DEXTERITY = r"(?:dex(?:terity)?|agility|agi)\b"
_PENALTY = re.compile(
    rf"- ?(\d+d(?:\+\d)?|\d+) (?:(?:penalty|pips?|to|from|on|off|all) )*{_DEXTERITY}"
    rf"|{_DEXTERITY}[a-z :]*- ?(\d+d(?:\+\d)?|\d+)"
)
_LABELLED = {
    "damage": r"damage|dmg|dam",
    "range": r"ranges?|rng",
    "magazine": r"ammo|ammunition|shots|magazine|clip|capacity",
    "ap": r"ap",
    "rof": r"rof|rate of fire",
    "scale": r"scale",
}
_NEXT_FIGURE = re.compile(
    r"[;,](?!\d{3}\b)(?![^()]*\))| (?=(?:ranges?|ammo|rof|ap|shots):? \d)"
    r"|(?<=\d) (?=damage:? \d*d)|(?<=/\d\d) (?=\d+d\d)"
)


class GearItem(NamedTuple):
    name: str
    figures: str  # normalised text, such as "4d, ammo 100"


class Armour(NamedTuple):
    """The bonus against each kind of damage, and the penalty to Dexterity."""

    energy: DieCode = NO_DICE
    physical: DieCode = NO_DICE
    penalty: DieCode = NO_DICE


def find_items(block: StatBlock) -> list[GearItem]:
    """Return the items that have figures. A short-form D6 block lists them after its skills, with no label."""
    labelled = [item for text in block.list_sections("gear") for item in _parse_items(text, True)]
    if block.is_savage or any(not text.lower().startswith("armo") for text in block.list_sections("gear")):
        return labelled
    return [*(item for text in block.list_sections("figures") for item in _parse_items(text, False)), *labelled]


def _split_list(text: str) -> Iterator[str]:
    """Yield the pieces between commas, bullets and full stops, and stop where prose begins."""
    masked = mask_brackets(text)
    lines = r"\n" if not re.search(r"[,;]", masked) else r"\n(?=[^\w\s(\[+-]|- [^\d])"
    start, new_sentence = 0, False
    for cut in re.finditer(rf"[,;•](?!\d{{3}}\b)|{_FULL_STOP}|(?:{lines})(?!\()|\Z", masked):
        if new_sentence and _SENTENCE.search(masked[start : cut.start()]):
            return
        if piece := collapse_spaces(text[start : cut.start()]):
            yield piece
        start, new_sentence = cut.end(), cut[0] in (".", "\n")


def _parse_items(text: str, labelled: bool) -> list[GearItem]:
    """Parse a list of gear. Unless it is `labelled` as gear, only items with figures in brackets count."""
    found: list[GearItem] = []
    open_ended = False  # the last item's figures are not in brackets, so a comma need not end them
    # Lines may wrap anywhere, unless each holds an item and its figures.
    for piece in _split_list(
        text if _has_one_item_per_line(text) or re.search(r"[,;]", mask_brackets(text)) else collapse_spaces(text)
    ):
        if open_ended and _CONTINUATION.match(piece):
            found[-1] = GearItem(found[-1].name, f"{found[-1].figures}, {normalise(piece)}")
            continue
        start, open_ended = 0, False
        for brackets in re.finditer(r"\(_*\)(?: ?\(_*\))*", mask_brackets(piece)):
            name, inside = piece[start : brackets.start()], piece[brackets.start() + 1 : brackets.end() - 1]
            if _FIGURE.search(inside) and not re.search(rf"(?i){_DICE}(?: ?[+-] ?\d)?(?: \w+)? ?$", name):
                after = re.match(r" ?(?:[\d-]+/\d+/\d+|stun\b[^()]*$)", piece[brackets.end() :])
                figures = re.sub(r"[)\]] ?[(\[]", ", ", inside) + (f", {after[0]}" if after else "")
                found.append(
                    GearItem(
                        _tidy_name(name if labelled else re.split(r"\d[dD](?:\+\d)? |: ?\d+ ", name)[-1]),
                        normalise(figures),
                    )
                )
                start = brackets.end() + (after.end() if after else 0)
        rest = piece[start:]
        if labelled and (figure := _FIGURE.search(mask_brackets(rest))):
            name = re.sub(r"(?i)\b(?:damage|dmg|range)\W*$|[\d-]+$", "", rest[: figure.start()])
            found.append(GearItem(_tidy_name(name), normalise(rest[len(name) :])))
            open_ended = True
    return [item for item in found if item.name]


def _has_one_item_per_line(text: str) -> bool:
    return all(re.match(r"[^a-z(]", line) for line in text.strip().split("\n")) and not re.search(
        r"(?im)\b(?:stun|ion)$", text
    )


def _tidy_name(text: str) -> str:
    return re.sub(r"(?i)^\W*(?:(?:and|or|with|an?) )*|[\s:(\[-]+$", "", text)[-200:]


def is_armour(item: GearItem) -> bool:
    name = normalise(item.name)
    if _ARMOUR.search(name) and not _GUN.search(name):
        return True
    wielded = _GUN.search(name) or _BLADE.search(name)
    return not wielded and bool(_PROTECTS.search(item.figures) or _PENALTY.search(item.figures))


def read_armour(text: str) -> Armour | None:
    """Read figures such as "+2D physical, +1D energy, -1D Dexterity". A lone value serves for both kinds."""
    penalty = _PENALTY.search(text)
    text = _PENALTY.sub(",", text)
    values: dict[str, str] = {}
    after = rf"(?<![\w-])({_VALUE})(?: pips?)? {_AGAINST}({_KIND})"
    before = rf"({_KIND})(?: armou?r)?:? ({_VALUE})"
    value_first, kind_first = re.search(after, text), re.search(before, text)
    if kind_first and (not value_first or kind_first.start() < value_first.start()):
        pairs = [(value, kind) for kind, value in re.findall(before, text)]
    else:
        pairs = re.findall(after, text)
    for value, kind in pairs:
        for name, pattern in (("physical", _PHYSICAL), ("energy", _ENERGY)):
            if re.search(rf"{pattern}|all|both", kind):
                values.setdefault(name, value)
    for part in re.split(r" ?[,;] ?", re.sub(after, "", text) if value_first and not kind_first else text):
        if alone := _PLAIN_VALUE.fullmatch(part.strip()):
            values = {"physical": alone[1], "energy": alone[2] or alone[1]} | values
    if not values:
        return None
    energy, physical = (Code(modifier=True).read(values.get(kind, "0")) for kind in ("energy", "physical"))
    return Armour(energy, physical, Code(modifier=True).read(f"+{penalty[1] or penalty[2]}") if penalty else NO_DICE)


def make_weapon_entry(item: GearItem, game: str) -> WeaponEntry | None:
    """Return the item as a row of a weapon sheet, or None if it is plainly not a weapon."""
    name, texts, notes = normalise(item.name), dict[str, str](), []
    for part in filter(None, map(str.strip, _NEXT_FIGURE.split(item.figures))):
        field, text = _identify_figure(part)
        if field and field not in texts:
            texts[field] = text
        else:
            notes.append(part)
    is_gun = _GUN.search(name) or "range" in texts
    if "damage" not in texts:
        return None
    says_damage = re.search(r"damage|dmg|stun|str\b", item.figures) or re.fullmatch(r"[\dd+/ -]+", texts["damage"])
    if not is_gun and (_TOOL.search(name) or is_armour(item) or not says_damage):
        return None
    # "Stun" or "speeder scale" among the figures describes the damage.
    texts["damage"] += "".join(f" ({note})" for note in notes if not re.search(r"[\d()]", note))
    if _BOMB.search(name) and not _GUN.search(name):
        texts["type"] = "explosive"
    elif _BLADE.search(name) and not is_gun:
        texts["type"] = "melee"
    texts |= {"name": item.name, "notes": ", ".join(notes)}
    return WeaponEntry("", {field: SheetCell(field, text) for field, text in texts.items()}, "", game)


def _identify_figure(part: str) -> tuple[str, str]:
    """Return the field and value of one figure, such as "ammo: 100". The field is "" if it is not recognised."""
    for field, label in _LABELLED.items():
        if match := re.fullmatch(rf"(?:{label})\b ?[:=]? ?(.+)", part):
            return field, match[1]
        if field != "damage" and (match := re.fullmatch(rf"(\d[\d,]*) (?:{label})", part)):
            return field, match[1]
    if re.fullmatch(r"\d+ (?:rounds|charges)", part):
        return "magazine", part
    if re.match(r"[\d.,-]+ ?m? ?/ ?[\d.,-]+ ?m? ?/|cone\b", part):
        return "range", part
    if re.match(r"(?:\d-)?\d*d\d*\b|@?str\b|strength ?\+|stun(?: damage)?:? \d+d", part):
        return "damage", part
    return "", part
