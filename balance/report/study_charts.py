"""Charts of a study's figures, with the axes chosen from what it sweeps. Reports and notebooks share them."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from balance.analysis import choices, words
from balance.analysis.comparison import Comparison, spoken
from balance.combat.metrics import metric
from balance.errors import InputError, named
from balance.report import chart_kinds
from balance.report.series import (
    Series,
    Where,
    along,
    axes_of,
    drawn,
    drawn_cells,
    is_ranked,
    look,
    ranking,
    series_along,
)
from balance.report.style import plain
from balance.simulate.tally import curve_metrics

MOST_RANKED = 60
MOST_SQUARES = 40


def curve(ax: Axes, part: Comparison, name: str, key: str, where: Where, title: str = "") -> None:
    values, places = along(part, key)
    series, labels = series_along(part, name, key, values, where), [spoken(value) for value in values]
    chart_kinds.lines(
        ax, series, places, labels, title=title or metric(name).label, x=key, chance=metric(name).probability
    )


def by_round(ax: Axes, part: Comparison, name: str, where: Where) -> None:
    cells = part.plan.focused(where)
    series = [
        Series(each, look(part, each), figures) for each in drawn(part) if (figures := part.curve(cells[each], name))
    ]
    rounds = range(1, max((len(each.figures) for each in series), default=1) + 1)
    title, chance = metric(name).label, metric(name).probability
    chart_kinds.lines(ax, series, rounds, (), title=title, x="by the end of round", chance=chance)


def ranked(ax: Axes, part: Comparison, name: str, key: str, where: Where, rows: slice = slice(MOST_RANKED)) -> None:
    values, chance = ranking(part, name, key, where), metric(name).probability
    top = chart_kinds.top_of(series_along(part, name, key, values, where), chance)
    series = series_along(part, name, key, values[rows], where)
    chart_kinds.dots(
        ax, series, [spoken(value) for value in values[rows]], title=metric(name).label, chance=chance, top=top
    )


def bars(ax: Axes, part: Comparison, name: str, where: Where, rows: slice = slice(MOST_RANKED)) -> None:
    cells, chance = part.ranked(part.plan.focused(where).values(), name), metric(name).probability
    series = [Series(cell.variant, look(part, cell.variant), [part.estimate(cell, name)]) for cell in cells]
    texts = [words.figure(each.figures[0], name) for each in series]
    chart_kinds.bars(
        ax, series[rows], texts[rows], title=metric(name).label, chance=chance, top=chart_kinds.top_of(series, chance)
    )


def at_least(ax: Axes, part: Comparison, spread: str, where: Where) -> None:
    """The chance of each total or more."""
    cells = {cell.variant: cell for cell in drawn_cells(part, where)}
    most = max(int(part.percentile(cell, spread, 0.99).value) for cell in cells.values()) + 1
    totals = range(0, most + 1, max(1, most // 80))
    series = [Series(name, look(part, name), part.at_least(cell, spread, totals)) for name, cell in cells.items()]
    noun = {"damage": "damage", "ammo": "shots"}[spread]
    chart_kinds.lines(
        ax,
        series,
        totals,
        (),
        title=f"Chance of at least so {'much' if noun == 'damage' else 'many'} {noun}",
        x=noun,
        chance=True,
    )


def frontier(ax: Axes, part: Comparison, where: Where) -> None:
    options = choices.frontier(part, dict(where))

    def series(name: str) -> list[Series]:
        figures = {
            each: [part.estimate(cell, name) for cell, _ in options if cell.variant == each] for each in drawn(part)
        }
        return [Series(each, look(part, each), own) for each, own in figures.items() if own]

    edge = [
        (part.estimate(cell, "ammo").value, part.estimate(cell, "downs").value) for cell, rival in options if not rival
    ]
    chart_kinds.frontier(ax, series("downs"), series("ammo"), edge)


def map_keys(part: Comparison, where: Where) -> list[str]:
    """The keys across and down a best-choice map."""
    keys = [name for name in axes_of(part) if name in part.sweep.shared and name not in where][:2]
    return keys[::-1] if keys and is_ranked(part, keys[0]) else keys


def map_rows(part: Comparison, where: Where) -> int:
    keys = map_keys(part, where)
    return min(len(part.sweep.values[keys[-1]]), MOST_SQUARES) if len(keys) == 2 or is_ranked(part, keys[0]) else 1


def best_map(ax: Axes, part: Comparison, name: str, where: Where, title: str = "") -> list[str]:
    """Returns the variants that are best somewhere."""
    keys: list[str | None] = [*map_keys(part, where)]
    if not keys:
        raise InputError("a best-choice map needs a key that the scenario sweeps")
    if len(keys) == 1:
        keys.insert(0 if map_rows(part, where) > 1 else 1, None)
    across, down = (along(part, key)[0][:MOST_SQUARES] if key else [""] for key in keys)
    situations = part.situations(part.sweep.shared)

    def best(x: Any, y: Any) -> list[str]:
        place = {**part.plan.focus, **where, keys[0] or "": x, keys[1] or "": y}
        cells = situations.get(tuple(place[key] for key in part.sweep.shared), [])
        return sorted({cell.variant for cell in part.leaders(cells, name)}, key=part.sweep.variants.index)

    grid = [[best(x, y) for x in across] for y in down]
    looks = [[[look(part, each) for each in square] for square in row] for row in grid]
    title = title or f"Best for {words.label(name)}"
    chart_kinds.best_map(
        ax, looks, list(map(spoken, across)), list(map(spoken, down)), title=title, x=keys[0] or "", y=keys[1] or ""
    )
    return [each for each in part.sweep.variants if any(each in square for row in grid for square in row)]


def _axes(ax: Axes | None, height: float = 3.8) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=(8, max(height, 3.8)), layout="constrained")
    return ax


def _with_legend(ax: Axes, part: Comparison, variants: Sequence[str], held: Where) -> Axes:
    handles = [Line2D([], [], **look(part, each).line()) for each in variants]
    if handles:
        labels = [plain(each, 28, 3) for each in variants]
        ax.legend(handles, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
    if held:
        ax.set_title(f"{ax.get_title('left')}\n{plain(words.setting(held), 60)}", loc="left")
    return ax


def _held(part: Comparison, where: Where, *free: str | None) -> Where:
    return {name: value for name, value in {**part.plan.focus, **where}.items() if name not in free}


def plot_metric(ax: Axes | None, part: Comparison, name: str | None, x: str | None, where: Where) -> Axes:
    curves = list(dict.fromkeys(each for cell in part.plan.cells for each in curve_metrics(cell.encounter)))
    free = [key for key in axes_of(part) if key not in where]
    x = named(x, [*part.sweep.values, *["round"] * bool(curves)], "axis") if x else free[0] if free else None
    if x == "round" or (name == "p_empty" and curves):
        name = named(name or "p_down", curves, "curve")
        by_round(ax := _axes(ax), part, name, where)
        return _with_legend(ax, part, drawn(part), _held(part, where))
    name = part.metric(name)
    if x is None:
        bars(ax := _axes(ax, 0.25 * min(len(part.sweep.variants), MOST_RANKED)), part, name, where)
        return _with_legend(ax, part, (), _held(part, where))
    if is_ranked(part, x):
        ranked(ax := _axes(ax, 0.25 * min(len(part.sweep.values[x]), MOST_RANKED)), part, name, x, where)
    else:
        curve(ax := _axes(ax), part, name, x, where)
    return _with_legend(ax, part, drawn(part), _held(part, where, x))


def plot_best(ax: Axes | None, part: Comparison, name: str, where: Where) -> Axes:
    winners = best_map(ax := _axes(ax), part, name, where)
    return _with_legend(ax, part, winners, _held(part, where, *map_keys(part, where)))


def plot_frontier(ax: Axes | None, part: Comparison, where: Where) -> Axes:
    frontier(ax := _axes(ax), part, where)
    held = {name: value for name, value in _held(part, where).items() if name in choices.circumstances(part)}
    return _with_legend(ax, part, drawn(part), held)
