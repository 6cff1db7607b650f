"""Keys that are taken and yet change nothing, because of what else the study says."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from balance.combat.character import SideKeys
from balance.keys import keys_of
from balance.study.cell import Cell
from balance.study.keypaths import SIDES, fighters_of, is_named, split


def _has_points(his: Any) -> bool:
    return bool(getattr(his, "character_points", 0) or getattr(his, "bennies", 0))


# For each: when it has a say, given the fight's ground and one fighter, and the same in words.
_NEEDS: dict[str, tuple[Callable[[Any, Any], bool], str]] = {
    "body_points": (lambda ground, his: ground.harm == "body-points", 'harm = "body-points"'),
    "damage_chart": (lambda ground, his: ground.harm == "chart", 'harm = "chart"'),
    "stacking": (lambda ground, his: ground.harm != "body-points", "a `harm` other than body-points"),
    "band_number": (lambda ground, his: not ground.dodging.top_numbers, 'defence = "star-wars" or "added"'),
    "spend_on": (lambda ground, his: _has_points(his), "`character_points` or `bennies` to spend"),
    "spend_below": (lambda ground, his: _has_points(his), "`character_points` to spend"),
    "resilient": (lambda ground, his: not his.target_wild_card, "an Extra, and not a Wild Card"),
}


def _overruled(path: str, given: Collection[str], cell: Cell) -> bool:
    """Everybody whom the path is for has the key given more particularly."""
    side, fighter, word = split(path)
    if fighter or not is_named(given):
        return False
    if word in keys_of(SideKeys) and word not in cell.shelf.hidden:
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
    if word not in _NEEDS or word in cells[0].shelf.hidden:
        return ""
    has_a_say, needs = _NEEDS[word]
    for cell in cells:
        bands = cell.encounter.sides
        under = (his for each in ([side] if side in SIDES else SIDES) for his in bands[each].groups)
        if any(has_a_say(band.ground, his) for his in under if fighter in ("", his.name) for band in bands.values()):
            return ""
    return f"{path} changes nothing here: it needs {needs}"


def idle_keys(paths: Collection[str], cells: Sequence[Cell]) -> Iterator[str]:
    for path in paths:
        if taking := [cell for cell in cells if path in cell.given]:
            yield from filter(None, [why_idle(path, taking)])
