"""The kinds of chart. Each draws on an Axes, and knows nothing of studies."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from balance.report.looks import Look
from balance.report.series import Series
from balance.report.style import plain, tidy

MOST_TICKS = 10
LETTERS_ACROSS = 48  # that fit along a panel


def top_of(series: Sequence[Series], chance: bool) -> float:
    """Where the axis of figures ends: it starts from 0, and leaves room for a marker."""
    highest = max((each.value for line in series for each in line.figures if each.known), default=0)
    if chance:  # not so close that a chance of next to nothing looks large
        return 1.04 if highest > 0.7 else max(1.1 * highest, 0.02)
    return 1.1 * highest or 1


def _ticks(ax: Axes, places: Sequence[float], labels: Sequence[str]) -> None:
    """As many labels as fit side by side: folded if that is enough, and otherwise slanted."""
    room = (max(places) - min(places)) / (MOST_TICKS + 1) if len(places) > 6 else 0
    kept = [0]
    for index in range(1, len(places)):
        kept += [index] * (abs(places[index] - places[kept[-1]]) >= room)
    shown, width = [labels[index] for index in kept], min(LETTERS_ACROSS // len(kept), 18)
    folds = (textwrap.wrap(label, width, break_long_words=False) for label in shown)
    fit = all(len(lines) <= 2 and all(len(line) <= width for line in lines) for lines in folds)
    slant: dict[str, Any] = {} if fit else {"rotation": 30, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks([places[index] for index in kept], [plain(label, width if fit else 18) for label in shown], **slant)


def room_for(labels: Sequence[str]) -> float:
    """The further inches of height that long labels along the bottom need."""
    longest = max(map(len, labels), default=0)
    return 0.045 * min(longest, 18) if longest * min(len(labels), MOST_TICKS) > LETTERS_ACROSS else 0


def lines(
    ax: Axes,
    series: Sequence[Series],
    places: Sequence[float],
    labels: Sequence[str],
    *,
    title: str,
    x: str,
    chance: bool,
) -> None:
    for each in series:
        values, lows, highs = each.columns()
        own = places[: len(values)]
        ax.plot(own, values, label=plain(each.name, 40), markevery=max(1, len(own) // 10), **each.look.line())
        ax.fill_between(own, lows, highs, color=each.look.colour, alpha=0.2, linewidth=0)
    if labels:
        _ticks(ax, places, labels)
    else:
        ax.xaxis.set_major_locator(MaxNLocator(MOST_TICKS, integer=True, steps=[1, 2, 5, 10]))
    top = top_of(series, chance)
    ax.set(xlabel=plain(x), ylim=(-top / 40, top))
    tidy(ax, title, "y", chance)


def _rows(ax: Axes, labels: Sequence[str]) -> None:
    ax.set_yticks(range(len(labels)), [plain(label, 22) for label in labels])
    ax.set_ylim(len(labels) - 0.4, -0.6)


def bars(ax: Axes, series: Sequence[Series], texts: Sequence[str], *, title: str, chance: bool, top: float) -> None:
    """One bar for each series of one figure."""
    for row, (each, text) in enumerate(zip(series, texts, strict=True)):
        (value,), (low,), (high,) = each.columns()
        ax.barh(row, value, height=0.6, color=each.look.colour, alpha=0.3)
        ax.plot([low, high], [row, row], color=each.look.colour, linewidth=1.2)
        ax.plot(value, row, **each.look.line())
        ax.annotate(text, (min(high, top), row), (6, 0), textcoords="offset points", va="center", fontsize="small")
    _rows(ax, [each.name for each in series])
    ax.set_xlim(0, top * 1.22)
    tidy(ax, title, "x", chance)
    if chance and top > 0.8:
        ax.set_xticks([0, 0.5, 1])  # the room for labels runs past 100%


def dots(
    ax: Axes,
    series: Sequence[Series],
    labels: Sequence[str],
    *,
    title: str,
    chance: bool,
    top: float,
    spread: float = 0,
) -> None:
    """A row for each label, with a marker for each series. `spread` staggers them over that share of the row."""
    for place, each in enumerate(series):
        values, lows, highs = each.columns()
        rows = np.arange(len(labels)) + spread * ((place + 0.5) / len(series) - 0.5)
        ax.hlines(rows, lows, highs, color=each.look.colour, linewidth=1.2)
        ax.plot(values, rows, linestyle="", label=plain(each.name, 40), **each.look.line(4 if spread else 5))
    _rows(ax, labels)
    ax.set_xlim(-top / 25, top)
    ax.yaxis.grid(color="#f0f0f0", linewidth=0.6)
    tidy(ax, title, "x", chance)


def level_colours(count: int, down: int) -> list[str]:
    """Blues for those who fight on, oranges for those who are down; darker is worse."""
    shades = [matplotlib.colormaps["Blues"](share) for share in np.linspace(0.12, 0.7, down)]
    oranges = np.linspace(0.3, 0.95, count - down) if count - down > 1 else [0.6]
    shades += [matplotlib.colormaps["Oranges"](share) for share in oranges]
    return [matplotlib.colors.to_hex(shade) for shade in shades]


def shares(
    ax: Axes, labels: Sequence[str], rows: Sequence[Sequence[float]], colours: Sequence[str], *, title: str
) -> None:
    left = np.zeros(len(rows))
    for colour, widths in zip(colours, np.transpose(rows), strict=True):
        ax.barh(range(len(rows)), widths, left=left, height=0.7, color=colour, edgecolor="white", linewidth=0.4)
        left += widths
    _rows(ax, labels)
    ax.set_xlim(0, 1)
    tidy(ax, title, "x", chance=True)


def frontier(ax: Axes, series: Sequence[Series], shots: Sequence[Series], edge: Sequence[tuple[float, float]]) -> None:
    if edge:
        ax.plot(*zip(*edge, strict=True), color="#aaaaaa", linewidth=1, linestyle="--")
    for each, spent in zip(series, shots, strict=True):
        (downs, lows, highs), (ammo, least, most) = each.columns(), spent.columns()
        ax.vlines(ammo, lows, highs, color=each.look.colour, linewidth=1)
        ax.hlines(downs, least, most, color=each.look.colour, linewidth=1)
        ax.plot(ammo, downs, linestyle="", label=plain(each.name, 40), **each.look.line(6.5))
    top = top_of(series, chance=False)
    ax.set(xlabel="shots fired", ylim=(-top / 40, top), xlim=(0, top_of(shots, chance=False)))
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    tidy(ax, "Targets down against shots spent", "y")


def best_map(
    ax: Axes,
    grid: Sequence[Sequence[Sequence[Look]]],
    across: Sequence[str],
    down: Sequence[str],
    *,
    title: str,
    x: str,
    y: str,
) -> None:
    """A square for each situation in the colour of its best option; a tie is hatched and shows each marker."""
    for row, squares in enumerate(grid):
        for column, looks in enumerate(squares):
            square = Rectangle((column - 0.48, row - 0.47), 0.96, 0.94, linewidth=0, fill=False)
            if len(looks) == 1:
                square.set(fill=True, facecolor=looks[0].colour, alpha=0.3)
            elif looks:
                square.set(hatch="////", edgecolor="#dddddd")
            ax.add_patch(square)
            abreast = len(looks) if len(looks) < 3 else math.ceil(len(looks) / 2)
            for place, look in enumerate(looks):
                right = (place % abreast + 0.5) / abreast * 0.8 - 0.4
                lower = 0 if abreast == len(looks) else (place // abreast - 0.5) * 0.4
                ax.plot(column + right, row + lower, **look.line(5.5 if len(looks) == 1 else 4))
    _ticks(ax, range(len(across)), across)
    _rows(ax, down)
    ax.tick_params(left=any(down))
    ax.set(xlim=(-0.5, len(across) - 0.5), xlabel=plain(x), ylabel=plain(y, 4 * max(len(down), 3), 3))
    tidy(ax, title)
    ax.spines[:].set_visible(False)
