"""The charted sections of a report."""

import math
from collections.abc import Iterator
from functools import partial

from matplotlib.axes import Axes

from balance.analysis import choices, words
from balance.analysis.comparison import Comparison, spoken
from balance.analysis.tables import MEDIANS
from balance.combat.metrics import metric
from balance.combat.side import DOWN
from balance.report import chart_kinds, series, study_charts
from balance.report.answer import FIRST_RANKED, MOST_ROWS, badge, held, ranked_key, ranking_table
from balance.report.document import Block, Entry, Figure, Heading, table
from balance.report.looks import swatch
from balance.report.style import svg
from balance.simulate.tally import curve_metrics
from balance.study.cell import Cell

MOST_PANELS = 6
MOST_TABLE_ROWS = 120
_BANDS = "Shading marks the 95% interval; it is often thinner than the line."


def _legend(part: Comparison) -> list[Entry]:
    return [badge(part, variant) for variant in series.drawn(part)]


def _charted(part: Comparison) -> list[str]:
    """The study's own metric, then kills, damage and ammunition, or their nearest kin."""
    wanted = ["p_loss", "rounds_fought"] if part.plan.merit == "p_win" else ["p_kill", "p_scatter", "damage"]
    if part.plan.metric != part.plan.merit:
        wanted = [*{"shots_wasted": ["p_pour_on"]}.get(part.plan.metric, []), part.plan.merit, *wanted]
    found = [name for name in (part.plan.metric, *wanted) if name in part.plan.metrics and name != "ammo"]
    return [*list(dict.fromkeys(found))[:3], "ammo"]


def _height(rows: int) -> float:
    return 0.55 + 0.26 * max(rows, 3)


def _pages(count: int) -> list[slice]:
    """Ranked rows in panels of even length, in pairs once there are many."""
    count = min(count, study_charts.MOST_RANKED)
    each = count if count <= 15 else math.ceil(count / 2)
    return [slice(start, start + each) for start in range(0, count, each)]


def side_by_side(part: Comparison, name: str, caption: str) -> Figure:
    rows = slice(series.MOST_LINES)
    height = 0.8 * _height(len(part.sweep.variants[rows]))
    return Figure("", caption, [svg(partial(study_charts.bars, part=part, name=name, where={}, rows=rows), height)])


def sweeps(part: Comparison, level: int) -> Iterator[Block]:
    axes, count = series.axes_of(part), len(part.sweep.variants)
    if not axes or count > series.MOST_LINES:
        yield Heading("Side by side", level)
        for names in [_charted(part)] if count <= 10 else [[name] for name in _charted(part)]:
            panels = [
                svg(
                    partial(study_charts.bars, part=part, name=name, where={}, rows=rows),
                    _height(min(count, rows.stop - rows.start)),
                )
                for name in names
                for rows in _pages(count)
            ]
            yield Figure("", f"Best first; the short line at a marker is its 95% interval.{held(part)}", panels)
    for key in axes:
        yield Heading(f"By {key}", level)
        yield from _ranking(part, key) if series.is_ranked(part, key) else _curves(part, key, axes)


def _curves(part: Comparison, key: str, axes: list[str]) -> Iterator[Block]:
    panels = [svg(partial(study_charts.curve, part=part, name=name, key=key, where={})) for name in _charted(part)]
    level = " A variant that does not depend on it is a level line." * any(
        key not in cell.swept or key not in part.sweep.keys_of(cell.variant) for cell in part.plan.focused().values()
    )
    yield Figure("", f"{_BANDS}{held(part, key)}{level}", panels, _legend(part))
    if key == axes[0] and axes[1:] and len(values := series.along(part, second := axes[1])[0]) <= MOST_PANELS:
        name = part.plan.metric
        top = max(
            chart_kinds.top_of(
                series.series_along(part, name, key, part.sweep.values[key], {second: value}), metric(name).probability
            )
            for value in values
        )

        def panel(ax: Axes, value: object) -> None:
            study_charts.curve(ax, part, name, key, {second: value}, title=f"{second} {spoken(value)}")
            ax.set_ylim(-top / 40, top)

        panels = [svg(partial(panel, value=value)) for value in values]
        yield Figure(
            f"{metric(name).label} by {key} and {second}", held(part, key, second).strip(), panels, _legend(part)
        )


def _ranking(part: Comparison, key: str) -> Iterator[Block]:
    name, values = part.plan.metric, series.ranking(part, part.plan.metric, key, {})
    panels = [
        svg(
            partial(study_charts.ranked, part=part, name=name, key=key, where={}, rows=rows),
            _height(rows.stop - rows.start),
        )
        for rows in _pages(len(values))
    ]
    cut = f" The best {study_charts.MOST_RANKED} of {len(values):,} are drawn." * (
        len(values) > study_charts.MOST_RANKED
    )
    caption = f"Best first; a marker is missing where the attack is unavailable.{cut}{held(part, key)}"
    yield Figure("", caption, panels, _legend(part))
    if len(values) > FIRST_RANKED or key != ranked_key(part):  # or the first table has them all
        yield from ranking_table(part, key, MOST_TABLE_ROWS, {}, name)


def rounds(part: Comparison, level: int) -> Iterator[Block]:
    cells = [cell for cell in part.plan.focused().values() if cell.encounter.rounds > 1 and not cell.unavailable][
        :MOST_ROWS
    ]
    if not cells:
        return
    crowd = any(cell.encounter.targets > 1 for cell in cells)
    names = [
        name
        for name in dict.fromkeys(each for cell in cells for each in curve_metrics(cell.encounter))
        if crowd or name != "p_wipe"
    ]
    names = [name for name in names if name != "p_empty" or any(cell.encounter.scenario.magazine for cell in cells)]
    names = [name for name in names if name != "p_wipe" or "p_win" not in names]  # they are the same curve
    yield Heading("Round by round", level)
    panels = [svg(partial(study_charts.by_round, part=part, name=name, where={})) for name in names]
    yield Figure("", f"Every fight counts in every round, finished or not. {_BANDS}{held(part)}", panels, _legend(part))
    name, last = "p_wipe" if crowd else "p_down", max(cell.encounter.rounds for cell in cells)
    shown = sorted({1, *(math.ceil(last * fifths / 5) for fifths in range(2, 6))})
    medians = list(MEDIANS)[: 1 + crowd]

    def row(cell: Cell) -> list[Entry | str]:
        curve = part.curve(cell, name)
        figures = (words.figure(curve[number - 1], name) if number <= len(curve) else words.MISSING for number in shown)
        halves = (words.rounds(part.percentile(cell, each, 0.5), cell.encounter.rounds) for each in medians)
        return [badge(part, cell.variant), *figures, *halves]

    heads = [*(f"By round {number}" for number in shown), *(f"Median {MEDIANS[each].lower()}" for each in medians)]
    yield table({metric(name).label: 2.7, **dict.fromkeys(heads, 1)}, [row(cell) for cell in cells])


def outcomes(part: Comparison, level: int) -> Iterator[Block]:
    cells = series.drawn_cells(part)
    if not cells:
        return
    yield Heading("Wounds, damage and shots", level)
    for levels in dict.fromkeys(part.tally(cell).levels for cell in cells):
        tallies = {cell.variant: tally.harm for cell in cells if (tally := part.tally(cell)).levels == levels}
        colours, shares = (
            chart_kinds.level_colours(len(levels), DOWN),
            [list(harm / harm.sum()) for harm in tallies.values()],
        )
        draw = partial(
            chart_kinds.shares, labels=list(tallies), rows=shares, colours=colours, title="How the targets end up"
        )
        legend = [Entry(name, mark=swatch(colour)) for name, colour in zip(levels, colours, strict=True)]
        yield Figure("", f"Blue fights on; orange is down.{held(part)}", [svg(draw, _height(len(shares)))], legend)
    panels = [svg(partial(study_charts.at_least, part=part, spread=spread, where={})) for spread in ("damage", "ammo")]
    yield Figure("", f"Totals for a whole trial, misses included.{held(part)}", panels, _legend(part))


def trade_off(part: Comparison) -> Iterator[Block]:
    options, keys = choices.frontier(part, {}), choices.circumstances(part)
    if options:
        edge = words.joined((part.option(cell, keys) for cell, rival in options if not rival), most=8)
        free = [name for name in part.sweep.values if name not in keys]
        caption = f"The dashed frontier joins those that nothing surely beats for the same shots or fewer: {edge}."
        yield Figure(
            "", caption + held(part, *free), [svg(partial(study_charts.frontier, part=part, where={}))], _legend(part)
        )


def best_maps(part: Comparison) -> Iterator[Block]:
    keys = study_charts.map_keys(part, {})
    # A long list of weapons has its ranked chart, which shows the same.
    if not keys or len(part.sweep.variants) < 2 or (len(keys) == 1 and study_charts.map_rows(part, {}) > 1):
        return
    winners: list[str] = []

    def panel(ax: Axes, name: str) -> None:
        winners.extend(study_charts.best_map(ax, part, name, {}))

    names = dict.fromkeys([part.plan.metric, "ammo_per_down"])
    panels = [svg(partial(panel, name=name), 0.75 + 0.25 * study_charts.map_rows(part, {})) for name in names]
    legend = [badge(part, variant) for variant in part.sweep.variants if variant in winners][: 2 * series.MOST_LINES]
    options = [name for name in part.sweep.values if name not in part.sweep.shared]
    caption = f"A hatched square is a tie: the intervals can't tell its markers apart.{held(part, *keys, *options)}"
    yield Figure("", caption, panels, legend)
