"""The main metrics along each swept key or, where lines won't serve, with the variants side by side."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.analysis.situations import (
    MOST_LINES,
    Where,
    find_cells_at,
    find_ranked_key,
    is_ranked,
    list_axes,
    place_values,
)
from balance.english import capitalise, join_words
from balance.report import charts, figure_tables, series, study_charts
from balance.report.chart_sections import (
    BANDS,
    make_bar_panels,
    make_figure,
    make_variants_figure,
    say_rows_cut,
    split_rows,
)
from balance.report.charts import LineChart
from balance.report.document import Block, Heading
from balance.report.figure_tables import FIRST_RANKED, split_evenly
from balance.report.section import Medium, Section, SectionContext
from balance.study.metrics import describe_metric
from balance.wording import phrases, words
from balance.wording.situations import say_held_keys

MOST_PANELS = 6
MOST_TABLE_ROWS = 120
_RELATED = {"shots_wasted": ["p_pour_on"], "p_contact": ["arrivals"], "arrivals": ["p_contact"]}


def build(context: SectionContext) -> Iterator[Block]:
    part = context.part
    axes = list_axes(part)
    if len(part.sweep.variants) > (MOST_LINES if axes else 1):
        yield Heading("Side by side", context.level)
        yield from _build_bars(part)
    for key in axes:
        yield Heading(f"By {phrases.name_key(key)}", context.level)
        if is_ranked(part, key):
            yield from _build_ranking(part, key)
        else:
            yield from _build_curves(part, key)
            if key == axes[0] and len(axes) > 1:
                yield from _build_crossed(part, key, axes[1])


def _pick_metrics(part: Comparison) -> list[str]:
    """The study's own metric, then kills, damage and ammunition, or the metrics most like them."""
    wanted = ["p_loss", "rounds_fought"] if part.plan.merit == "p_win" else ["p_kill", "p_scatter", "damage"]
    if part.plan.metric != part.plan.merit:
        wanted = [*_RELATED.get(part.plan.metric, []), part.plan.merit, *wanted]
    found = [name for name in (part.plan.metric, *wanted) if name in part.plan.metrics and name != "ammo"]
    return [*list(dict.fromkeys(found))[:3], "ammo"]


def _varies(figures: Iterable[Estimate]) -> bool:
    return len({each.value for each in figures if each.known}) > 1


def _make_curve(part: Comparison, name: str, key: str, where: Where, title: str = "") -> LineChart:
    room = charts.fit_height_to_labels([phrases.format_tick(key, value) for value in part.sweep.values[key]])
    chart = study_charts.chart_along_key(part, name, key, where, title=title)
    return replace(chart, height=chart.height + room / 2)


def _build_bars(part: Comparison) -> Iterator[Block]:
    count, cells = len(part.sweep.variants), find_cells_at(part).values()
    caption = f"The short line at a marker is its 95% interval.{say_rows_cut(count)}{say_held_keys(part)}"
    lead, *others = _pick_metrics(part)
    varying = [lead, *(name for name in others if _varies(part.estimate(cell, name) for cell in cells))]
    for names in split_evenly(varying, 4 if count <= 10 else 2 if count <= 15 else 1):
        yield make_figure(caption, [each for name in names for each in make_bar_panels(part, name)])


def _build_tables(part: Comparison, key: str, panels: Mapping[str, tuple[str, Where]]) -> Iterator[Block]:
    """`panels` has each chart's metric and situation, by its title."""
    values = place_values(part, key)[0]
    lines = {
        title: (name, series.make_series_along(part, name, key, values, at)) for title, (name, at) in panels.items()
    }
    return figure_tables.tabulate_along_key(part, key, lines)


def _build_curves(part: Comparison, key: str) -> Iterator[Block]:
    values, (lead, *others) = part.sweep.values[key], _pick_metrics(part)
    flat = [
        name
        for name in others
        if not any(_varies(line.figures) for line in series.make_series_along(part, name, key, values, {}))
    ]
    names = [lead, *(name for name in others if name not in flat)]
    caption, cells = BANDS + say_held_keys(part, key), find_cells_at(part).values()
    if any(key not in cell.swept or key not in part.sweep.list_keys_of(cell.variant) for cell in cells):
        caption += " A variant that does not depend on it is a level line."
    if flat:
        unmoved = join_words(map(words.name_metric, flat), "or")
        caption += f" Changing {phrases.name_key(key)} makes no difference to {unmoved}."
    yield make_variants_figure(part, caption, [_make_curve(part, name, key, {}) for name in names])
    yield from _build_tables(part, key, {describe_metric(name).label: (name, {}) for name in names})


def _build_crossed(part: Comparison, key: str, second: str) -> Iterator[Block]:
    """The study's metric along one key, in a panel for each value of another, all on one scale."""
    name, values = part.plan.metric, place_values(part, second)[0]
    if len(values) > MOST_PANELS:
        return
    places = {capitalise(phrases.say_value(second, value)): {second: value} for value in values}
    lines = (series.make_series_along(part, name, key, part.sweep.values[key], at) for at in places.values())
    top = max(charts.find_axis_top(each, describe_metric(name).probability) for each in lines)
    panels = [replace(_make_curve(part, name, key, at, title), top=top) for title, at in places.items()]
    title = f"{describe_metric(name).label} by {phrases.name_key(key)} and {phrases.name_key(second)}"
    yield make_variants_figure(part, say_held_keys(part, key, second), panels, title)
    yield from _build_tables(part, key, {title: (name, at) for title, at in places.items()})


def _build_ranking(part: Comparison, key: str) -> Iterator[Block]:
    name, count = part.plan.metric, len(part.sweep.values[key])
    panels = [
        replace(
            study_charts.chart_ranking(part, name, key, {}, rows),
            height=charts.fit_height_to_rows(rows.stop - rows.start),
        )
        for rows in split_rows(count)
    ]
    caption = f"A marker is missing where the attack is unavailable.{say_rows_cut(count)}{say_held_keys(part, key)}"
    yield make_variants_figure(part, caption, panels)
    if count > FIRST_RANKED or key != find_ranked_key(part):  # or the first table has them all
        yield from figure_tables.tabulate_ranking(part, key, MOST_TABLE_ROWS, {}, name)


# A ranking, as of weapons, is the study's question, so it stands earlier in the list.
# The workbench and `Results.show` chart the metric that the reader picks instead.
WITH_RANKING = Section(build, lambda context: bool(find_ranked_key(context.part)), Medium.REPORT)
WITHOUT_RANKING = Section(build, lambda context: not find_ranked_key(context.part), Medium.REPORT)
