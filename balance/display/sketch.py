"""A small line chart, written straight as SVG: matplotlib takes too long to follow a slider."""

import math
from collections.abc import Iterator, Sequence
from html import escape

from balance.report.charts import ChartSeries, LineChart, Point

WIDTH, HEIGHT = 420, 220
LEFT, RIGHT, TOP, BOTTOM = 48, 396, 30, 182
LETTER = 7  # about how wide one is


def _pick_grid_levels(highest: float) -> list[float]:
    """Round figures from 0 up, in at most five steps."""
    power = 10.0 ** math.floor(math.log10((highest or 1) / 5))
    step = next(power * size for size in (1, 2, 5, 10) if 5 * power * size >= highest)
    return [step * count for count in range(max(math.ceil(highest / step), 1) + 1)]


def _draw_text(x: float, y: float, words: str, anchor: str = "middle", weight: str = "normal") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-weight="{weight}">{escape(words)}</text>'


def _split_at_gaps(xs: Sequence[float], figures: Sequence[Point | None]) -> list[list[tuple[float, Point]]]:
    """A line breaks where there is no figure, and may end early, as a short fight's does."""
    runs: list[list[tuple[float, Point]]] = [[]]
    for x, figure in zip(xs, figures, strict=False):
        if figure:
            runs[-1].append((x, figure))
        else:
            runs.append([])
    return runs


def sketch(chart: LineChart) -> str:
    """Chances always run to 100%, so that when a slider moves the lines do and the axis doesn't."""
    title, places, chance = chart.title, chart.places, chart.chance
    highest = max((each.value for line in chart.series for each in line.points if each), default=0)
    levels, span = _pick_grid_levels(1 if chance else highest), places[-1] - places[0]
    xs = [LEFT + (RIGHT - LEFT) * (0.03 + 0.97 * (place - places[0]) / span if span else 0.5) for place in places]

    def place_y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * min(max(value / levels[-1], 0), 1), 1)

    def draw_axes() -> Iterator[str]:
        yield _draw_text(4, 16, title, "start", "bold") + _draw_text((LEFT + RIGHT) / 2, HEIGHT - 5, chart.axis)
        for level in levels:
            yield f'<path d="M{LEFT} {place_y(level)}H{RIGHT + 8}" stroke="#e6e6e6"/>'
            yield _draw_text(LEFT - 6, place_y(level) + 4, f"{level:.0%}" if chance else f"{level:,g}", "end")
        free = -math.inf
        for place, label in zip(xs, chart.labels, strict=True):
            if place - LETTER * len(label) / 2 >= free:
                yield _draw_text(place, BOTTOM + 17, label)
                free = place + LETTER * (len(label) / 2 + 1)

    def draw_line(line: ChartSeries) -> Iterator[str]:
        yield f'<g fill="none" stroke="{line.colour}" stroke-width="1.4">'
        for run in _split_at_gaps(xs, line.points):
            lows = [(x, -math.inf if each.low is None else each.low) for x, each in run]
            highs = [(x, math.inf if each.high is None else each.high) for x, each in run]
            band = [*lows, *reversed(highs)]
            edge = " ".join(f"{x:.1f},{place_y(value)}" for x, value in band)
            yield f'<polygon points="{edge}" fill="{line.colour}" opacity=".2" stroke="none"/>'
            yield f'<polyline points="{" ".join(f"{x:.1f},{place_y(each.value)}" for x, each in run)}"/>'
            for x, each in run[:: max(1, len(xs) // 10)]:
                yield f'<path transform="translate({x:.1f} {place_y(each.value)})" d="{line.outline}"/>'
        yield "</g>"

    drawing = "".join([*draw_axes(), *(shape for line in chart.series for shape in draw_line(line))])
    label = escape(f"{title}, by {chart.axis}")
    return (
        f'<svg role="img" aria-label="{label}" width="{WIDTH}" viewBox="0 0 {WIDTH} {HEIGHT}" '
        f'fill="#333" font-size="12" style="background:white;max-width:100%">{drawing}</svg>'
    )
