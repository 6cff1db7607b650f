"""A study's figures laid out: metrics side by side, or each along a key with its chart."""

from collections.abc import Iterator, Sequence
from typing import Any

from balance.analysis import phrases, words
from balance.analysis.comparison import Comparison
from balance.analysis.estimate import UNKNOWN, Estimate
from balance.analysis.gaps import cells_along, left_out, remarks
from balance.analysis.tables import main_metrics
from balance.display.shown import Block, Panels
from balance.display.sketch import sketch
from balance.engine.metrics import METRICS, metric
from balance.english import join_words
from balance.errors import named
from balance.report import series
from balance.report.document import Entry, Paragraph, Table, table
from balance.report.figure_tables import badge, figure_entry, held
from balance.report.series import Series, Where
from balance.simulate.tally import curve_metrics
from balance.study.cell import Cell

ROUND = "round"
MARGINS = "Each ± is a 95% interval: how far luck may have moved the figure."


def small_print(*notes: str) -> Iterator[Block]:
    if text := " ".join(note.strip() for note in notes if note):
        yield Paragraph(text, small=True)


def setting(part: Comparison, where: Where, *free: str) -> str:
    """Where the swept keys are held, but for some, and what a reader should know of the fighters there."""
    fixed = {key: value for key, value in {**part.plan.focus, **where}.items() if key not in free}
    return " ".join([held(part, *free, where=where), *remarks(cell for cell in part.plan.cells if cell.fits(fixed))])


def _missing(key: str, lines: dict[str, dict[Any, Cell]]) -> Iterator[str]:
    """Why some figures are missing along a key, and whose."""
    whose: dict[tuple[str, tuple[Any, ...]], list[str]] = {}
    for variant, line in lines.items():
        for reason in dict.fromkeys(cell.unavailable for cell in line.values() if cell.unavailable):
            values = tuple(value for value, cell in line.items() if cell.unavailable == reason)
            whose.setdefault((reason, values), []).append(variant)
    for (reason, values), variants in whose.items():
        none = len(variants) == len(lines) > 1
        subject = "Nothing can" if none else f"{join_words(map(phrases.quoted, variants))} can't"
        yield f"{subject} be used with {phrases.any_of(key, values)}: {reason}."


def _side_by_side(part: Comparison, names: Sequence[str], where: Where) -> Table:
    def row(cell: Cell) -> list[Entry | str]:
        if cell.unavailable:
            return [cell.variant, Entry(f"unavailable: {cell.unavailable}", span=len(names))]
        return [cell.variant, *(figure_entry(part, cell, name) for name in names)]

    heads = {"": 2.0, **dict.fromkeys((metric(name).label for name in names), 1.0)}
    return table(heads, [row(cell) for cell in part.plan.focused(where).values()])


def _ranked(part: Comparison, name: str, key: str, lines: dict[str, dict[Any, Cell]], where: Where) -> Table:
    rows: list[list[Entry | str]] = [
        [phrases.tick(key, value), *(figure_entry(part, line.get(value), name) for line in lines.values())]
        for value in series.ranking(part, name, key, where)
    ]
    return Table([metric(name).label, *lines], table({}, rows).rows, [2, *[1.0] * len(lines)])


def _rounds_listed(rounds: int) -> Sequence[int]:
    """Most fights turn early, so the later rounds are listed more thinly."""
    return [number - 1 for number in (1, 2, 3, 5, 10, 20, 50, 100) if number < rounds] + [rounds - 1]


def _charted(
    part: Comparison,
    key: str,
    values: Sequence[Any],
    places: Sequence[float],
    figures: dict[str, dict[str, list[Estimate]]],
) -> Iterator[Block]:
    """`figures` are by metric, then variant. The tables' marks are the charts' legend."""
    labels, drawn = [phrases.tick(key, value) for value in values], series.drawn(part)
    axis = phrases.key_name(key)
    listed = _rounds_listed(len(values)) if key == ROUND else range(len(values))

    def panel(name: str) -> str:
        lines = [Series(each, series.look(part, each), figures[name][each]) for each in drawn]
        return sketch(lines, places, labels, title=metric(name).label, x=axis, chance=metric(name).probability)

    def row(variant: str, line: list[Estimate], name: str) -> list[Entry]:
        first = badge(part, variant) if variant in drawn else Entry(variant)
        return [first, *(Entry(words.figure(line[at], name)) for at in listed)]

    def listing(name: str) -> Table:
        rows = [row(variant, line, name) for variant, line in figures[name].items()]
        return Table(
            [f"{metric(name).label}, by {axis}", *(labels[at] for at in listed)], rows, [2, *[1.0] * len(listed)]
        )

    yield Panels([panel(name) for name in figures], [listing(name) for name in figures])
    if len(drawn) < len(part.sweep.variants):
        yield from small_print("Only the variants with a mark are drawn.")


def _by_round(part: Comparison, names: Sequence[str], where: Where) -> Iterator[Block]:
    cells = part.plan.focused(where)
    rounds = range(1, max(cell.encounter.rounds for cell in cells.values()) + 1)

    def curve(cell: Cell, name: str) -> list[Estimate]:
        found = part.curve(cell, name) if cell.encounter.rounds > 1 else [part.estimate(cell, name)]
        return found + [UNKNOWN] * (len(rounds) - len(found))

    curves = dict.fromkeys(name for cell in cells.values() for name in curve_metrics(cell.encounter))
    names = [named(name, curves or part.plan.metrics, "curve") for name in names or ["p_down"]]
    figures = {name: {each: curve(cell, name) for each, cell in cells.items()} for name in names}
    yield from _charted(part, ROUND, rounds, rounds, figures)
    yield from small_print(*left_out(cells.values()), setting(part, where))


def _along(part: Comparison, names: Sequence[str], key: str, where: Where) -> Iterator[Block]:
    lines = {each: cells_along(part, cell, key) for each, cell in part.plan.focused(where).items()}
    if series.is_ranked(part, key):
        yield from (_ranked(part, name, key, lines, where) for name in names)
    else:
        values, places = series.along(part, key)
        figures = {
            name: {each: [part.estimate(line.get(value), name) for value in values] for each, line in lines.items()}
            for name in names
        }
        yield from _charted(part, key, values, places, figures)
    yield from small_print(*_missing(key, lines), setting(part, where, key))


def laid_out(part: Comparison, asked: Sequence[str], x: str | None, where: Where) -> Iterator[Block]:
    # A setting can take a metric away, as one round does `p_dry`. The rest are still worth showing.
    absent = [name for name in asked if name in METRICS and name not in part.plan.metrics]
    kept, key = [name for name in asked if name not in absent], x and named(x, [*part.sweep.values, ROUND], "axis")
    if kept or not asked:
        if key == ROUND:
            yield from _by_round(part, kept, where)
        elif key:
            yield from _along(part, [part.metric(name) for name in kept or [part.plan.metric]], key, where)
        else:
            yield _side_by_side(part, list(dict.fromkeys(map(part.metric, kept))) or main_metrics(part), where)
            yield from small_print(MARGINS, setting(part, where))
    yield from small_print(*(f"{metric(name).label} is not counted in a fight like this one." for name in absent))
