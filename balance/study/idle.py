"""Keys that are taken and yet change nothing, because of what else the study says."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from balance.engine.character import SideKeys, drill_of
from balance.errors import quoted
from balance.games.d6.firearms import Stepped
from balance.games.d6.rule import Rule
from balance.keys import keys_of
from balance.kinds import slug
from balance.study.catalogue import Catalogue
from balance.study.cell import Cell
from balance.study.keypaths import SIDES, fighters_of, is_named, split
from balance.study.rulebook import words_of
from balance.study.tactics import LINE_KEYS


def _has_points(his: Any) -> bool:
    return bool(getattr(his, "character_points", 0) or getattr(his, "bennies", 0))


def _can_spend(settings: Any, his: Any) -> bool:
    dodge = his.spends_on_dodge and not settings.dodging.static
    resistance = his.spends_on_resistance and settings.resistance == "rolled"
    return bool(not his.character_points or his.spends_on_attack or dodge or resistance)


def _may_tie(settings: Any, his: Any) -> bool:
    return bool(settings.harm == "chart" or his.vehicle)


def _pays_to_dodge(settings: Any, his: Any) -> bool:
    return bool(his.dodge and not settings.dodging.static)


# For each: when it has a say, given the fight's ground and one fighter, and the same in words.
_NEEDS: dict[str, tuple[Callable[[Any, Any], bool], str]] = {
    "body_points": (lambda settings, his: settings.harm == "body-points", 'harm = "body-points"'),
    "damage_chart": (lambda settings, his: settings.harm == "chart", 'harm = "chart"'),
    "tie_stuns": (_may_tie, 'harm = "chart"'),
    "stacking": (lambda settings, his: settings.harm != "body-points", "a `harm` other than body-points"),
    "band_number": (lambda settings, his: not settings.dodging.top_numbers, 'defence = "star-wars" or "added"'),
    "dodge_costs_action": (_pays_to_dodge, "a `dodge` that is rolled, and a static one is free"),
    "dodge_mode": (lambda settings, his: bool(his.dodge or settings.dodging.static), "a `dodge`"),
    "range_mod": (lambda settings, his: settings.distance is not None, "a `distance`"),
    "character_points": (_can_spend, 'a roll that is made, such as spend_on = "attack"'),
    "spend_on": (lambda settings, his: _has_points(his), "`character_points` or `bennies` to spend"),
    "spend_below": (lambda settings, his: _has_points(his), "`character_points` to spend"),
    "resilient": (lambda settings, his: not his.target_wild_card, "an Extra, and not a Wild Card"),
    "vigor": (lambda settings, his: bool(his.bennies and his.soaks), "`bennies` to soak with"),
    "recoil": (lambda settings, his: his.fires and not his.mounted, "mounted = false"),
}
# These have a say only where somebody's steps are put to one of these uses.
_USES = {
    "intimidation": ("suppress",),
    "willpower": ("suppress",),
    "strafe_width": ("strafe",),
    "strafe_damage": ("strafe",),
    "burst_harder": ("strafe", "suppress"),
}


def _everybody(cell: Cell) -> Iterator[Any]:
    return (his for band in cell.encounter.sides.values() for his in band.groups)


def _rules_in(cell: Cell) -> Iterator[Any]:
    return (rule for his in _everybody(cell) for rule in his.rules)


def _need_of_the_fight(word: str, cell: Cell) -> str:
    """What a key lacks that does not depend on the fighter who has it, or nothing."""
    if word in _USES:
        # A rule of the user's may lay covering fire too, or mean anything by the word.
        uses = (rule.use if isinstance(rule, Stepped) else "" for rule in _rules_in(cell))
        theirs = (rule for rule in _rules_in(cell) if not cell.catalogue.rulebook.find(rule.name).built_in)
        if not (any(use in _USES[word] for use in uses) or any(theirs)):
            return " or ".join(f'use = "{use}"' for use in _USES[word])
    if word not in words_of(cell.encounter.game):
        return ""
    if word == "spacing" and not any(
        isinstance(rule, Rule) and drill_of(rule).breadth(2) > 1 for rule in _rules_in(cell)
    ):
        return "an attack that sweeps along the row"
    if word == "ap" and not any(his.armour for his in _everybody(cell)):
        return "a target with `armour`"
    return ""


def _overruled(path: str, given: Collection[str], cell: Cell) -> bool:
    """Everybody whom the path is for has the key given more particularly."""
    side, fighter, word = split(path)
    if fighter or not is_named(given):
        return False
    if word in keys_of(SideKeys) and word not in cell.catalogue.hidden:
        return not side and all(f"{each}.{word}" in given for each in SIDES)
    return all(
        f"{each}.{name}.{word}" in given or (not side and f"{each}.{word}" in given)
        for each in ([side] if side else SIDES)
        for name in fighters_of(each, given)
    )


def why_idle(path: str, cells: Sequence[Cell]) -> str:
    """Why a key would change nothing in any of these cells, or nothing if it may."""
    side, fighter, word = split(path)
    if all(_overruled(path, cell.given, cell) for cell in cells):
        return f"{path} changes nothing, since every fighter{f' in the {side}' * bool(side)} has `{word}` given already"
    if word in cells[0].catalogue.hidden:
        return ""
    if all(_need_of_the_fight(word, cell) for cell in cells):
        return f"{path} changes nothing here: it needs {_need_of_the_fight(word, cells[0])}"
    if word not in _NEEDS or word not in words_of(cells[0].encounter.game):
        return ""
    has_a_say, needs = _NEEDS[word]
    for cell in cells:
        bands = cell.encounter.sides
        under = (his for each in ([side] if side in SIDES else SIDES) for his in bands[each].groups)
        if any(has_a_say(band.settings, his) for his in under if fighter in ("", his.name) for band in bands.values()):
            return ""
    return f"{path} changes nothing here: it needs {needs}"


def idle_keys(paths: Collection[str], cells: Sequence[Cell]) -> Iterator[str]:
    for path in paths:
        if taking := [cell for cell in cells if path in cell.given]:
            yield from filter(None, [why_idle(path, taking)])


def idle_in_tactics(cells: Sequence[Cell]) -> Iterator[str]:
    """A line that names no rule gives its keys to each fighter's own, and it may be that none takes them."""
    taken: dict[tuple[str, str], bool] = {}
    for his in (his for cell in cells for band in cell.encounter.sides.values() for his in band.groups):
        for line in his.lines:
            for word in line.written if line.rule and his.tactics else ():
                place = (str(his.tactics), word)
                taken[place] = taken.get(place, word in LINE_KEYS) or word in keys_of(type(line.rule))
    for name, word in (place for place, is_taken in taken.items() if not is_taken):
        yield f"tactics {quoted(name)}: `{word}` changes nothing, since no rule in use takes it; give the line a `rule`"


def unused(defined: Sequence[tuple[str, Any]], cells: Sequence[Cell], catalogue: Catalogue) -> Iterator[str]:
    """Of the rules and tactics that a study defines itself. An included file may hold more than one study needs."""
    if not defined:
        return
    given = ((split(path)[2], value) for cell in cells for path, value in cell.given.items())
    chosen = {(word, slug(value)) for word, value in given if word in ("rule", "tactics")}
    lines = (line for each in catalogue.tactics.values() for line in each)
    chosen |= {("rule", entry.name) for line in lines for entry in line.rules(catalogue.rulebook)}
    for word, name in defined:
        if (word, slug(name)) not in chosen:
            yield f"nobody uses the {word} {quoted(name)}; to choose it, give {word} = {quoted(name)} in a [[variant]]"
