"""The charted sections of a report."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from matplotlib.axes import Axes

from balance.analysis import choices, phrases, words
from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.engine.fighter import DOWN
from balance.engine.metrics import ENEMY, PARTY, metric
from balance.english import capitalise, join_words
from balance.report import chart_kinds, fights, figure_tables, series, study_charts
from balance.report.document import Block, Entry, Figure, Heading, Paragraph
from balance.report.figure_tables import FIRST_RANKED, badge, chunks, held
from balance.report.looks import swatch
from balance.report.series import Where
from balance.report.study_charts import MOST_RANKED, LeaderMap
from balance.report.style import PANEL, Panel, panel
from balance.simulate.tally import curve_metrics

MOST_PANELS = 6
MOST_TABLE_ROWS = 120
ROWS_A_PAGE = 30
_KIN = {"shots_wasted": ["p_pour_on"], "p_contact": ["arrivals"], "arrivals": ["p_contact"]}
_BANDS = "Shading marks the 95% interval; it is often thinner than the line."


def figure(caption: str, panels: Sequence[Panel], legend: Sequence[Entry] = (), title: str = "") -> Figure:
    drawings, alts = [each.svg for each in panels], [each.alt for each in panels]
    return Figure(title, caption.strip(), drawings, list(legend), alts=alts)


def _of_variants(part: Comparison, caption: str, panels: Sequence[Panel], title: str = "") -> Figure:
    legend = [badge(part, variant) for variant in series.drawn(part)]
    return figure(caption + series.undrawn(part), panels, legend, title)


def _charted(part: Comparison) -> list[str]:
    """The study's own metric, then kills, damage and ammunition, or their nearest kin."""
    wanted = ["p_loss", "rounds_fought"] if part.plan.merit == "p_win" else ["p_kill", "p_scatter", "damage"]
    if part.plan.metric != part.plan.merit:
        wanted = [*_KIN.get(part.plan.metric, []), part.plan.merit, *wanted]
    found = [name for name in (part.plan.metric, *wanted) if name in part.plan.metrics and name != "ammo"]
    return [*list(dict.fromkeys(found))[:3], "ammo"]


def _varies(figures: Iterable[Estimate]) -> bool:
    return len({each.value for each in figures if each.known}) > 1


def _height(rows: int) -> float:
    return 0.55 + 0.26 * max(rows, 3)


def _tall(part: Comparison, key: str) -> float:
    return PANEL[1] + chart_kinds.room_for([phrases.tick(key, value) for value in part.sweep.values[key]]) / 2


def _pages(count: int) -> list[slice]:
    """Ranked rows in panels of even length, in pairs once there are many."""
    count = min(count, MOST_RANKED)
    each = count if count <= 15 else math.ceil(count / 2)
    return [slice(start, start + each) for start in range(0, count, each)]


def _in_order(count: int) -> str:
    return f" The first {MOST_RANKED} of {count:,} are drawn; the CSV has all." * (count > MOST_RANKED)


def _bars(part: Comparison, name: str, squeeze: float = 1) -> list[Panel]:
    draw = partial(study_charts.bars, part=part, name=name, where={})
    pages = _pages(len(part.sweep.variants))
    return [panel(partial(draw, rows=rows), squeeze * _height(rows.stop - rows.start)) for rows in pages]


def side_by_side(part: Comparison, name: str, caption: str) -> Figure:
    return figure(caption + _in_order(len(part.sweep.variants)), _bars(part, name, 0.8))


def sweeps(part: Comparison, level: int) -> Iterator[Block]:
    axes, count = series.axes_of(part), len(part.sweep.variants)
    if count > (series.MOST_LINES if axes else 1):
        yield Heading("Side by side", level)
        caption = f"The short line at a marker is its 95% interval.{_in_order(count)}{held(part)}"
        cells = series.cells_at(part).values()
        lead, *others = _charted(part)
        telling = [lead, *(name for name in others if _varies(part.estimate(cell, name) for cell in cells))]
        for names in chunks(telling, 4 if count <= 10 else 2 if count <= 15 else 1):
            yield figure(caption, [each for name in names for each in _bars(part, name)])
    for key in axes:
        yield Heading(f"By {phrases.key_name(key)}", level)
        if series.is_ranked(part, key):
            yield from _ranking(part, key)
        else:
            yield from _curves(part, key)
            yield from _crossed(part, key, axes[1]) if key == axes[0] and axes[1:] else ()


def _figures(part: Comparison, key: str, panels: Mapping[str, tuple[str, Where]]) -> Iterator[Block]:
    values = series.along(part, key)[0]
    lines = {title: (name, series.series_along(part, name, key, values, at)) for title, (name, at) in panels.items()}
    return figure_tables.along(part, key, lines)


def _curves(part: Comparison, key: str) -> Iterator[Block]:
    values, (lead, *others) = part.sweep.values[key], _charted(part)
    flat = [
        name
        for name in others
        if not any(_varies(line.figures) for line in series.series_along(part, name, key, values, {}))
    ]
    names = [lead, *(name for name in others if name not in flat)]
    panels = [
        panel(partial(study_charts.curve, part=part, name=name, key=key, where={}), _tall(part, key)) for name in names
    ]
    unmoved = join_words(map(words.noun, flat), "or")
    same = f" Changing {phrases.key_name(key)} makes no difference to {unmoved}." * bool(flat)
    level = " A variant that does not depend on it is a level line." * any(
        key not in cell.swept or key not in part.sweep.keys_of(cell.variant) for cell in series.cells_at(part).values()
    )
    yield _of_variants(part, f"{_BANDS}{held(part, key)}{level}{same}", panels)
    yield from _figures(part, key, {metric(name).label: (name, {}) for name in names})


def _crossed(part: Comparison, key: str, second: str) -> Iterator[Block]:
    """The study's metric along one key, in a panel for each value of another."""
    name, values = part.plan.metric, series.along(part, second)[0]
    if len(values) > MOST_PANELS:
        return
    places = {capitalise(phrases.phrase(second, value)): {second: value} for value in values}
    lines = (series.series_along(part, name, key, part.sweep.values[key], at) for at in places.values())
    top = max(chart_kinds.top_of(each, metric(name).probability) for each in lines)

    def draw(ax: Axes, title: str) -> str:
        alt = study_charts.curve(ax, part, name, key, places[title], title)
        ax.set_ylim(-top / 40, top)
        return alt

    title = f"{metric(name).label} by {phrases.key_name(key)} and {phrases.key_name(second)}"
    yield _of_variants(
        part, held(part, key, second), [panel(partial(draw, title=each), _tall(part, key)) for each in places], title
    )
    yield from _figures(part, key, {title: (name, at) for title, at in places.items()})


def _ranking(part: Comparison, key: str) -> Iterator[Block]:
    name, count = part.plan.metric, len(part.sweep.values[key])
    draw = partial(study_charts.ranked, part=part, name=name, key=key, where={})
    panels = [panel(partial(draw, rows=rows), _height(rows.stop - rows.start)) for rows in _pages(count)]
    caption = f"A marker is missing where the attack is unavailable.{_in_order(count)}{held(part, key)}"
    yield _of_variants(part, caption, panels)
    if count > FIRST_RANKED or key != series.ranked_key(part):  # or the first table has them all
        yield from figure_tables.ranking(part, key, MOST_TABLE_ROWS, {}, name)


def fighters(part: Comparison, level: int) -> Iterator[Block]:
    """Who falls, who falls first and who does the work: charts for the party, and tables for both sides."""
    cells = series.drawn_cells(part)
    names = fights.fighters(cells, PARTY)[: fights.MOST_FIGHTERS]
    # One shooter and one kind of target who never fires back: the main table has said it all.
    if not names or not (names[1:] or fights.fighters(cells, ENEMY)[1:] or part.plan.merit == "p_win"):
        return
    yield Heading("Who pays, and who does the work", level)
    group = "For a group, the chances of falling and of being killed are each member's; the rest are the whole group's."
    group *= any(each.character.count > 1 for cell in cells for each in fights.entrants(cell))
    panels = [
        panel(
            partial(study_charts.by_fighter, title=title, name=fights.shown_as(title), series=lines, fighters=names),
            _height(len(names) * (2 if len(names) < 7 else 1)),
        )
        for title, lines in list(fights.measures(part, PARTY).items())[:4]
    ]
    if len(names) > 1 and panels:
        yield from (
            _of_variants(part, group + held(part), each) for each in chunks(panels, 4 if len(names) < 12 else 2)
        )
    elif note := (group + held(part)).strip():
        yield Paragraph(note, small=True)
    for side in (PARTY, ENEMY):
        yield from fights.by_fighter(part, side)


def rounds(part: Comparison, level: int) -> Iterator[Block]:
    cells = [cell for cell in series.drawn_cells(part) if cell.encounter.rounds > 1]
    if not cells:
        return
    crowd = any(cell.encounter.targets > 1 for cell in cells)
    names = list(dict.fromkeys(each for cell in cells for each in curve_metrics(cell.encounter)))
    if not any(each.value > 0 for cell in cells for each in part.curve(cell, "p_empty")):
        names.remove("p_empty")
    # Who wins says more than who is first hurt; against one target, "all down" repeats another curve.
    dull = ("p_down", "p_kill", "p_wipe") if "p_win" in names else () if crowd else ("p_wipe",)
    names = [name for name in names if name not in dull]
    yield Heading("Round by round", level)
    panels = [panel(partial(study_charts.by_round, part=part, name=name, where={})) for name in names]
    yield _of_variants(part, f"Every fight counts in every round, finished or not. {_BANDS}{held(part)}", panels)
    yield from figure_tables.by_round(part, cells)


def outcomes(part: Comparison, level: int) -> Iterator[Block]:
    cells = series.drawn_cells(part)
    if not cells:
        return
    yield Heading("Wounds, damage and shots", level)
    for levels in dict.fromkeys(part.tally(cell).levels for cell in cells):
        harms = {cell.variant: tally.harm for cell in cells if (tally := part.tally(cell)).levels == levels}
        shares = {variant: list(harm / harm.sum()) for variant, harm in harms.items()}
        colours = chart_kinds.level_colours(len(levels), DOWN)
        draw = partial(study_charts.harm, levels=levels, shares=shares, colours=colours)
        legend = [Entry(name, mark=swatch(colour)) for name, colour in zip(levels, colours, strict=True)]
        caption = f"Blue fights on; orange is down.{held(part)}{series.undrawn(part)}"
        yield figure(caption, [panel(draw, _height(len(shares)))], legend)
    shots = (part.tally(cell).spreads["ammo"] for cell in cells)
    spreads = ["damage", *["ammo"] * any(each.least < each.most for each in shots)]
    panels = [panel(partial(study_charts.at_least, part=part, spread=each, where={})) for each in spreads]
    yield _of_variants(part, f"Totals for a whole trial, misses included.{held(part)}", panels)


def trade_off(part: Comparison) -> Iterator[Block]:
    options, keys = choices.frontier(part, {}), choices.circumstances(part)
    if len(options) > 1:
        edge = join_words((phrases.option(part, cell, keys) for cell, rival in options if not rival), most=8)
        free = [name for name in part.sweep.values if name not in keys]
        caption = f"The dashed frontier joins those that nothing surely outdoes for the same shots or fewer: {edge}."
        if sum(not rival for _, rival in options) == 1:
            caption = f"Every other is outdone by {edge}, for the same shots or fewer."
        draw = partial(study_charts.frontier, part=part, where={})
        yield _of_variants(part, caption + held(part, *free), [panel(draw)])


def leader_maps(part: Comparison) -> Iterator[Block]:
    keys = study_charts.map_keys(part, {})
    # A list of weapons alone has its ranked chart, which shows the same.
    if not keys or len(part.sweep.variants) < 2 or (len(keys) == 1 and series.is_ranked(part, keys[0])):
        return
    maps = [LeaderMap.of(part, name, {}) for name in dict.fromkeys([part.plan.metric, "ammo_per_down"])]
    squares = [square for each in maps for square in each.squares]
    legend = [badge(part, each) for each in part.sweep.variants if any(each in square for square in squares)]
    options = [name for name in part.sweep.values if name not in part.sweep.shared]
    notes = " A hatched square is a tie: the intervals can't tell its markers apart." * any(
        each[1:] for each in squares
    )
    notes += " A blank has no figure." * (not all(squares)) + maps[0].left_out + held(part, *keys, *options)
    for start in range(0, len(maps[0].down), ROWS_A_PAGE):
        rows = slice(start, start + ROWS_A_PAGE)
        height = 0.75 + 0.25 * len(maps[0].down[rows]) + chart_kinds.room_for(maps[0].across)
        yield figure(notes, [panel(partial(each.draw, part=part, rows=rows), height) for each in maps], legend)
