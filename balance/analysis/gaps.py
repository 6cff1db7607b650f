"""A designer's questions: where a rule differs most from the baseline, and which rule comes nearest a figure."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from balance.analysis import phrases, words
from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.engine.metrics import metric
from balance.english import join_words
from balance.study.cell import Cell


def apart(name: str, *figures: Estimate) -> list[str]:
    """Figures with as many digits as it takes for unequal ones to look unequal."""
    texts, kind = [words.figure(each, name) for each in figures], "%" if metric(name).probability else "f"
    for digits in range(2, 12):
        if len(set(texts)) >= len({each.value for each in figures}):
            break
        texts = [f"{each.value:,.{digits}{kind}}" for each in figures]
    return texts


def who(cells: Iterable[Cell]) -> str:
    names = dict.fromkeys(phrases.quoted(cell.variant) for cell in cells)
    return join_words(names, most=len(names) + 1)


def shots(part: Comparison, cell: Cell) -> str:
    count = words.figure(part.estimate(cell, "ammo"), "ammo")
    return f"{count} shot{'s' * (count != '1')}"


def left_out(cells: Iterable[Cell]) -> Iterator[str]:
    """The variants that none of these cells can use, by reason."""
    listed = list(cells)
    usable = {cell.variant for cell in listed if not cell.unavailable}
    reasons = {cell.variant: cell.unavailable for cell in reversed(listed) if cell.variant not in usable}
    for reason in dict.fromkeys(reasons.values()):
        yield f"{who(cell for cell in listed if reasons.get(cell.variant) == reason)} can't be used: {reason}."


def remarks(cells: Iterable[Cell], sources: bool = True) -> Iterator[str]:
    """Who fires otherwise than his side's rule says, and what was assumed about him and, if asked, his source."""
    listed, noted = list(cells), dict[str, list[Cell]]()
    for cell in listed:
        for entrant in cell.form.lineup:
            of_his_source = entrant.profile.notes if entrant.profile else ()
            for note in (each for each in entrant.notes if sources or each not in of_his_source):
                told = re.sub(r", since \S+", ", since the rule", note).rstrip(".")  # so that one remark serves for all
                noted.setdefault(f"{entrant.name}{':' * (not told.startswith('fires'))} {told}.", []).append(cell)
    yield from (note if who(where) == who(listed) else f"With {who(where)}, {note}" for note, where in noted.items())


def cells_along(part: Comparison, cell: Cell, key: str) -> dict[Any, Cell]:
    """A variant's cell at each value of a swept key. One that doesn't sweep it has the same cell throughout."""
    found = ((value, part.sweep.neighbour(cell, {key: value})) for value in part.sweep.values[key])
    return {value: each for value, each in found if each}


def _distance(figure: Estimate, target: float) -> tuple[float, float]:
    """The least and the most that a figure may be from a target."""
    return max(figure.low - target, target - figure.high, 0), max(figure.high - target, target - figure.low)


def _may_be_as_wide(gap: Estimate, widest: Estimate) -> bool:
    if gap.sign == widest.sign:
        return not (widest - gap).sign
    return _distance(gap, 0)[1] >= _distance(widest, 0)[0]


class Gap(NamedTuple):
    value: Any  # of the swept key
    cell: Cell
    base: Cell
    size: Estimate


def gaps_along(part: Comparison, name: str, cell: Cell, base: Cell, key: str) -> list[Gap]:
    """A variant against the baseline, wherever both have a figure."""
    own, theirs = (cells_along(part, each, key) for each in (cell, base))
    pairs = ((value, own[value], theirs[value]) for value in own if value in theirs)
    gaps = (Gap(value, a, b, part.estimate(a, name) - part.estimate(b, name)) for value, a, b in pairs)
    return [gap for gap in gaps if gap.size.known]


def widest(gaps: Sequence[Gap]) -> list[Gap]:
    """The widest sure gap, then any that can't be told from it."""
    sure = sorted((gap for gap in gaps if gap.size.sign), key=lambda gap: -abs(gap.size.value))
    return [gap for gap in sure if gap is sure[0] or _may_be_as_wide(gap.size, sure[0].size)]


def nearest(part: Comparison, name: str, cells: Sequence[Cell], target: float, base: Cell | None) -> Iterator[str]:
    """The variant nearest a figure or, with `base`, nearest that multiple of its figure."""
    noun, chance = words.noun(name), metric(name).probability
    figures = {cell: part.estimate(cell, name) for cell in cells if cell is not base}
    wanted = f"You asked for {words.number(target, chance)} as {noun}"
    if base:
        unit = part.estimate(base, name)
        if not unit.value > 0:
            yield f"No rule can be measured against {who([base])}, with which {noun} came to nothing."
            yield from left_out(cells)
            return
        figures = {cell: each / unit for cell, each in figures.items()}
        goal = "over 100%" if chance and target * unit.value > 1 else words.number(target * unit.value, chance)
        wanted = f"With {who([base])}, {noun} is {words.figure(unit, name)}, so you asked for {goal}"
    figures = {cell: each for cell, each in figures.items() if each.known}
    if not figures:
        yield "There is no rule to choose from."
        yield from left_out(cells)
        return
    at_worst = min(_distance(each, target)[1] for each in figures.values())
    near = [cell for cell, each in figures.items() if _distance(each, target)[0] <= at_worst]
    yield f"Nearest are {who(near)}: it is too close to call." if near[1:] else f"The nearest is {who(near)}."
    short, over = (
        all(each.high < target for each in figures.values()),
        all(each.low > target for each in figures.values()),
    )
    yield f"{wanted}." + " Every rule falls short of that." * short + " Every rule goes past that." * over
    for cell in near:
        times = f", or {figures[cell].value:.2f} times as much," if base else ""
        yield f"{who([cell])} gives {words.figure(part.estimate(cell, name), name)}{times} for {shots(part, cell)}."
    yield from left_out(cells)
