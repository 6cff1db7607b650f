"""Answers laid out: a headline, the points behind it, and a table where one helps."""

from collections.abc import Iterable, Iterator
from typing import Any

from balance.analysis import advice, choices, gaps, goals, words
from balance.analysis.comparison import Comparison, spoken
from balance.display.figures import small_print
from balance.display.shown import Block
from balance.errors import InputError, named, quoted, within
from balance.report import series
from balance.report.answer import sentences
from balance.report.document import Entry, Paragraph, Points, Table
from balance.report.figure_tables import held
from balance.report.series import Where
from balance.study.checks import Bound


def _led(lines: Iterable[str]) -> list[Block]:
    first, *rest = lines
    return [Paragraph(first), Points(rest)]


def answer(part: Comparison, name: str, x: str | None, variant: str | None, where: Where) -> list[Block]:
    cells = part.plan.focused(where)
    if not (x or variant):
        return _led(sentences(part, where, name))
    key = x and named(x, part.sweep.values, "swept key")
    base = cells[part.plan.baseline]
    others = [cells[part.sweep.variant(variant)]] if variant else [cell for cell in cells.values() if cell is not base]
    lines = [gaps.widest_gap(part, name, cell, base, key) for cell in others]
    lines = lines or [f"There is nothing to compare with {base.variant}."]
    return [*([Points(lines)] if lines[1:] else _led(lines)), *small_print(held(part, key or "", where=where))]


def nearest(part: Comparison, name: str, target: Any, ratio_to: str | None, where: Where) -> list[Block]:
    with within(f"target = {quoted(target)}"):
        figure = Bound(low=0).read(target)
    cells = part.plan.focused(where)
    base = cells[part.sweep.variant(ratio_to)] if ratio_to else None
    return [*_led(gaps.nearest(part, name, list(cells.values()), figure, base)), *small_print(held(part, where=where))]


def _declared(choice: advice.Choice, variant: str) -> Entry:
    pick = next((pick for pick in choice.picks if pick.cell.variant == variant), None)
    if pick is None:
        return Entry(words.MISSING)
    return Entry(pick.declared() + "+" * pick.at_the_end + "?" * bool(pick.close))


def _advice_along(part: Comparison, name: str, key: str, where: Where) -> Iterator[Block]:
    values = series.along(part, key)[0]
    columns = [advice.Choice(part, name, {**where, key: value}) for value in values]
    declaring = {pick.cell.variant: pick.keys for each in columns for pick in each.picks if pick.keys}
    variants = [each for each in part.sweep.variants if each in declaring]
    rows = [
        [
            Entry(spoken(value)),
            Entry(words.joined((pick.cell.variant for pick in choice.leaders), "or") or words.MISSING),
            *(_declared(choice, each) for each in variants),
        ]
        for value, choice in zip(values, columns, strict=True)
    ]
    heads = [f"{each}: {words.joined(declaring[each])}" for each in variants]
    yield Table([key, f"Best for {words.label(name)}", *heads], rows, [2, 2, *[1.0] * len(heads)])
    marks = "+ means that more was not tried, and ? that more trials might change it."
    free = [each for each in part.sweep.values if each not in choices.circumstances(part) and each not in where]
    yield from small_print(*[advice.ENOUGH, marks] * bool(variants), held(part, key, *free, where=where))


def advised(part: Comparison, name: str, x: str | None, where: Where) -> list[Block]:
    if x:
        key = named(x, part.sweep.values, "swept key")
        if key not in choices.circumstances(part):
            raise InputError(f"x = {quoted(x)}: that is the player's to choose, so leave it out")
        return list(_advice_along(part, name, key, where))
    choice = advice.Choice(part, name, where)
    return [*_led(choice.sentences()), *small_print(advice.ENOUGH * any(pick.keys for pick in choice.picks))]


def verdict(goal: goals.Goal, raising: str | None, where: Where) -> Iterator[Block]:
    cells = list(goal.part.plan.focused(where).values())
    usable = [cell for cell in cells if not cell.unavailable]
    limits = {cell: goal.limit(cell, raising) for cell in usable} if raising else {}
    first, *rest = goal.sentences(cells)
    yield from _led([first, *goals.farthest(raising or "", limits), *rest])
    columns = {
        "": [Entry(cell.variant) for cell in usable],
        "Goal met": [Entry(goal.standing(cell)) for cell in usable],
        words.label(goal.name).capitalize(): [Entry(goal.figure(cell)) for cell in usable],
    }
    if any(map(goal.unfinished, usable)):
        columns["Unfinished"] = [Entry(words.number(goal.unfinished(cell), chance=True)) for cell in usable]
    if limits:
        columns[f"Most {raising}"] = [Entry(str(each), each.doubt and f"({each.doubt})") for each in limits.values()]
    if usable:
        widths = [1.0 if 1 < place < len(columns) - bool(limits) else 2.0 for place in range(len(columns))]
        yield Table(list(columns), [list(row) for row in zip(*columns.values(), strict=True)], widths)
    yield from small_print(held(goal.part, where=where))
