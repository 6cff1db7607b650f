"""What a study leaves unsaid, where the default may well turn its answer."""

from collections.abc import Iterator, Sequence
from typing import Any

from balance.engine.character import drill_of
from balance.engine.metrics import ENEMY, PARTY, THEIRS
from balance.errors import quoted
from balance.games.savage.pour_it_on import RapidFire
from balance.games.savage.rule import MOST_ROF
from balance.study.cell import Cell
from balance.study.keypaths import split
from balance.study.rulebook import SAVAGE


def list_pitfalls(cells: Sequence[Cell]) -> list[str]:
    found = [*(each for cell in cells for each in _unspent_force_points(cell)), *_armour_alone(cells)]
    return list(dict.fromkeys([*found, *filter(None, [say_who_is_taken_as_mounted(cells)])]))


def _unspent_force_points(cell: Cell) -> Iterator[str]:
    for his in (his for band in cell.encounter.sides.values() for his in band.groups if his.count and his.lines):
        if getattr(his, "force_points", 0) and not his.options and not any(line.force_point for line in his.lines):
            yield (
                f"{his.name} has Force Points, but the tactics {quoted(his.tactics)} never spend one; "
                "add force_point = true to a line"
            )


def _armour_alone(cells: Sequence[Cell]) -> Iterator[str]:
    for cell in (cell for cell in cells if cell.encounter.game == SAVAGE and "armour" not in cell.catalogue.hidden):
        swept = {split(path)[2]: path for path in cell.swept}
        if "armour" in swept and "toughness" not in swept:
            yield (
                f"{swept['armour']} is swept without `toughness`, which includes it, so more armour adds nothing and "
                'only gives AP more to pierce. To add armour, sweep toughness = ["7 (2)", "9 (4)"]'
            )


def _may_recoil(rule: Any) -> bool:
    if isinstance(rule, RapidFire) and rule.name == "rapid-fire":
        may_pour_it_on = rule.restraint and not rule.gunnery
        return (rule.max_rof if may_pour_it_on else rule.rof) > 1
    return bool(drill_of(rule).breadth(MOST_ROF) > 1)


def _taken_as_mounted(cell: Cell) -> Iterator[tuple[str, str]]:
    """Those for whom nobody said whether the gun is mounted, though it matters: whose gun, and the key's path."""
    for side, band in cell.encounter.sides.items() if cell.encounter.game == SAVAGE else ():
        groups: tuple[Any, ...] = band.groups
        for his in groups:
            if his.recoil and any(map(_may_recoil, his.rules)) and "mounted" not in cell.form.stated(side, his.name):
                flat = {PARTY: ("The", ""), ENEMY: ("The enemy's", THEIRS)}[side]
                yield (f"{his.name}'s", "") if cell.encounter.named else flat


def say_who_is_taken_as_mounted(cells: Sequence[Cell]) -> str:
    """A sentence, or nothing."""
    found = dict(each for cell in cells if not cell.unavailable for each in _taken_as_mounted(cell))
    if not found:
        return ""
    whose = next(iter(found)) + " gun is" if len(found) == 1 else "The guns are"
    keys = " and ".join(dict.fromkeys(f"{path}mounted = false" for path in found.values()))
    return f"{whose} taken to be mounted, with no recoil. If hand-held, give {keys}"
