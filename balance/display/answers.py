"""Answers laid out: a headline, the points behind it, and a table where one helps."""

from collections.abc import Iterable, Iterator
from typing import Any

from balance.analysis import advice, choices, gaps, goals, phrases, words
from balance.analysis.comparison import Comparison
from balance.display.figures import setting, small_print
from balance.display.shown import Block
from balance.english import capitalise, join_words
from balance.errors import InputError, named, quoted, within
from balance.report import series, tactics_sections
from balance.report.answer import change, sentences
from balance.report.document import Entry, Paragraph, Points, Table
from balance.report.series import Where
from balance.study.cell import Cell
from balance.study.checks import Bound
from balance.study.pitfalls import say_who_is_taken_as_mounted


def _led(lines: Iterable[str]) -> list[Block]:
    first, *rest = lines
    return [Paragraph(first), Points(rest)]


def _against(part: Comparison, name: str, cell: Cell, base: Cell, key: str | None) -> str:
    """A variant against the baseline: where along a key they differ most, the gain there, and its price."""
    own, other = gaps.who([cell]), gaps.who([base])
    if not key:
        known = all(part.estimate(each, name).known for each in (cell, base))
        reasons = " ".join(gaps.left_out([cell, base])) or f"{own} and {other} don't both have a figure."
        return change(part, cell, base, name) if known else reasons
    along = gaps.gaps_along(part, name, cell, base, key)
    if not along:
        return f"{own} can't be compared with {other}: there is no {phrases.key_name(key)} with a figure for both."
    if not (tied := gaps.widest(along)):
        return f"{own} can't be told from {other} in {words.noun(name)}, whatever the {phrases.key_name(key)}."
    places = phrases.any_of(key, (gap.value for gap in along if gap in tied))
    there = f" (too close to call). With {phrases.phrase(key, tied[0].value)}," if tied[1:] else ", where"
    return f"The gap is widest with {places}{there} {change(part, tied[0].cell, tied[0].base, name)}"


def answer(part: Comparison, name: str, x: str | None, variant: str | None, where: Where) -> list[Block]:
    cells = part.plan.focused(where)
    if not (x or variant):
        return [*_led(sentences(part, where, name)), *small_print(*gaps.remarks(cells.values()))]
    key = x and named(x, part.sweep.values, "swept key")
    base = cells[part.plan.baseline]
    others = [cells[part.sweep.variant(variant)]] if variant else [cell for cell in cells.values() if cell is not base]
    lines = [_against(part, name, cell, base, key) for cell in others]
    mounted = say_who_is_taken_as_mounted(list(cells.values()))
    mounted = mounted and f"{mounted}."
    lines = lines or [f"There is nothing to compare with {gaps.who([base])}."]
    return [*([Points(lines)] if lines[1:] else _led(lines)), *small_print(setting(part, where, key or ""), mounted)]


def nearest(part: Comparison, name: str, target: Any, ratio_to: str | None, where: Where) -> list[Block]:
    with within(f"target = {quoted(target)}"):
        figure = Bound(low=0).read(target)
    cells = part.plan.focused(where)
    base = cells[part.sweep.variant(ratio_to)] if ratio_to else None
    return [*_led(gaps.nearest(part, name, list(cells.values()), figure, base)), *small_print(setting(part, where))]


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
            Entry(phrases.tick(key, value)),
            Entry(join_words((pick.cell.variant for pick in choice.leaders), "or") or words.MISSING),
            *(_declared(choice, each) for each in variants),
        ]
        for value, choice in zip(values, columns, strict=True)
    ]
    heads = [f"{each}: {join_words(map(phrases.key_name, declaring[each]))}" for each in variants]
    yield Table(
        [capitalise(phrases.key_name(key)), f"Best for {words.noun(name)}", *heads],
        rows,
        [2, 2, *[1.0] * len(heads)],
    )
    marks = "+ means that more was not tried, and ? that more trials might change it."
    free = [each for each in part.sweep.values if each not in choices.circumstances(part) and each not in where]
    yield from small_print(*[advice.ENOUGH, marks] * bool(variants), setting(part, where, key, *free))


def advised(part: Comparison, name: str, x: str | None, where: Where) -> list[Block]:
    if x:
        key = named(x, part.sweep.values, "swept key")
        if key not in choices.circumstances(part):
            raise InputError(f"x = {quoted(x)}: that is the player's to choose, so leave it out")
        return list(_advice_along(part, name, key, where))
    choice = advice.Choice(part, name, where)
    rule = advice.ENOUGH * any(pick.keys for pick in choice.picks)
    return [*_led(choice.sentences()), *small_print(rule, *gaps.remarks(choice.cells))]


def best_play(part: Comparison, where: Where) -> list[Block]:
    cells = [cell for cell in part.plan.cells if cell.fits(where)]
    lead = tactics_sections.findings(part, cells) or ['None of ours has a choice to make under play = "best".']
    return [*_led(lead), *tactics_sections.blocks(part, cells), *small_print(*gaps.left_out(cells))]


def verdict(goal: goals.Goal, raising: str | None, where: Where) -> Iterator[Block]:
    cells = list(goal.part.plan.focused(where).values())
    usable = [cell for cell in cells if not cell.unavailable]
    if raising and usable:
        raising = named(raising, usable[0].keys, "key")
    limits = {cell: goal.limit(cell, raising) for cell in usable} if raising else {}
    first, *rest = goal.sentences(cells)
    yield from _led([first, *goals.farthest(raising or "", limits), *rest])
    columns = {
        "": [Entry(cell.variant) for cell in usable],
        "Goal met": [Entry(goal.standing(cell)) for cell in usable],
        capitalise(words.label(goal.name)): [Entry(goal.figure(cell)) for cell in usable],
    }
    if any(map(goal.unfinished, usable)):
        columns["Unfinished"] = [Entry(words.number(goal.unfinished(cell), chance=True)) for cell in usable]
    if limits:
        columns[f"Greatest {phrases.key_name(raising or '')}"] = [
            Entry(str(each), each.doubt and f"({each.doubt})") for each in limits.values()
        ]
    if usable:
        widths = [1.0 if 1 < place < len(columns) - bool(limits) else 2.0 for place in range(len(columns))]
        yield Table(list(columns), [list(row) for row in zip(*columns.values(), strict=True)], widths)
    yield from small_print(setting(goal.part, where))
