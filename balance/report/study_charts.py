"""Charts of a study's figures, with the axes chosen from what it sweeps. Reports and notebooks share them.

Each draws on an Axes, and returns the same in words for those who can't see it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from balance.analysis import choices, phrases, words
from balance.analysis.comparison import Comparison
from balance.engine.metrics import metric
from balance.english import capitalise, join_words, show_value
from balance.errors import InputError, named
from balance.report import chart_kinds
from balance.report.series import (
    Series,
    Where,
    along,
    axes_of,
    cells_at,
    drawn,
    drawn_cells,
    is_ranked,
    look,
    ranking,
    series_along,
    undrawn,
)
from balance.report.style import plain, with_fonts
from balance.simulate.tally import curve_metrics

MOST_RANKED = 60
MOST_SQUARES = 40
MOST_TOTAL = 10_000  # where a tally stops counting


def _told(title: str, name: str, series: Sequence[Series], labels: Sequence[str]) -> str:
    """Each series by its first figure and its last, and by its peak if that lies between."""
    told = []
    for each in series:
        known = [(figure, label) for figure, label in zip(each.figures, labels, strict=False) if figure.known]
        if known:
            peak = max([known[0], known[-1], *known], key=lambda point: point[0].value)
            points = (f"{words.figure(figure, name)} at {label}" for figure, label in (known[0], peak, known[-1]))
            told.append(f"{each.name}: {', '.join(dict.fromkeys(points))}.")
    return " ".join([f"{title}.", *(told or ["No variant has a figure."])])


def curve(ax: Axes, part: Comparison, name: str, key: str, where: Where, title: str = "") -> str:
    values, places = along(part, key)
    series, labels = series_along(part, name, key, values, where), [phrases.tick(key, value) for value in values]
    x, label = phrases.key_name(key), metric(name).label
    chart_kinds.lines(ax, series, places, labels, title=title or label, x=x, chance=metric(name).probability)
    return _told(f"{label} by {x}" + f" ({title})" * bool(title), name, series, labels)


def by_round(ax: Axes, part: Comparison, name: str, where: Where) -> str:
    cells = cells_at(part, where)
    series = [
        Series(each, look(part, each), figures) for each in drawn(part) if (figures := part.curve(cells[each], name))
    ]
    rounds = range(1, max((len(each.figures) for each in series), default=1) + 1)
    title, chance = metric(name).label, metric(name).probability
    chart_kinds.lines(ax, series, rounds, (), title=title, x="by the end of round", chance=chance)
    return _told(f"{title} by round", name, series, [f"round {number}" for number in rounds])


def ranked(ax: Axes, part: Comparison, name: str, key: str, where: Where, rows: slice = slice(MOST_RANKED)) -> str:
    values, title, chance = ranking(part, name, key, where), metric(name).label, metric(name).probability
    top = chart_kinds.top_of(series_along(part, name, key, values, where), chance)
    series, labels = series_along(part, name, key, values[rows], where), [show_value(value) for value in values[rows]]
    chart_kinds.dots(ax, series, labels, title=title, chance=chance, top=top)
    return _told(f"{title}, ranked by {phrases.key_name(key)}", name, series, labels)


def by_fighter(ax: Axes, title: str, name: str, series: Sequence[Series], fighters: Sequence[str]) -> str:
    chance = metric(name).probability
    chart_kinds.dots(
        ax, series, fighters, title=title, chance=chance, top=chart_kinds.top_of(series, chance), spread=0.7
    )

    def told(line: Series) -> str:
        figures = (f"{who} {words.figure(own, name)}" for who, own in zip(fighters, line.figures, strict=True))
        return f"{line.name}: {', '.join(figures)}."

    return " ".join([f"{title}.", *map(told, series)])


def bars(ax: Axes, part: Comparison, name: str, where: Where, rows: slice = slice(MOST_RANKED)) -> str:
    cells, title, chance = (
        part.ranked(cells_at(part, where).values(), name),
        metric(name).label,
        metric(name).probability,
    )
    series = [
        Series(phrases.option(part, cell, quote=False), look(part, cell.variant), [part.estimate(cell, name)])
        for cell in cells
    ]
    texts = [words.figure(each.figures[0], name) for each in series[rows]]
    chart_kinds.bars(ax, series[rows], texts, title=title, chance=chance, top=chart_kinds.top_of(series, chance))
    return " ".join([f"{title}.", *(f"{each.name}: {text}." for each, text in zip(series[rows], texts, strict=True))])


def at_least(ax: Axes, part: Comparison, spread: str, where: Where) -> str:
    """The chance of each total or more."""
    cells = {cell.variant: cell for cell in drawn_cells(part, where)}
    most = int(max(min(part.percentile(cell, spread, 0.99).value, MOST_TOTAL) for cell in cells.values())) + 1
    totals = range(0, most + 1, max(1, most // 80))
    series = [Series(name, look(part, name), part.at_least(cell, spread, totals)) for name, cell in cells.items()]
    noun, much = {"damage": ("damage", "much"), "ammo": ("shots", "many")}[spread]
    title = f"Chance of at least so {much} {noun}"
    chart_kinds.lines(ax, series, totals, (), title=title, x=noun, chance=True)
    medians = (f"{name}: {words.number(part.percentile(cell, spread, 0.5).value)}." for name, cell in cells.items())
    return " ".join([f"{title}. Half the trials reach this total.", *medians])


def harm(ax: Axes, levels: Sequence[str], shares: Mapping[str, Sequence[float]], colours: Sequence[str]) -> str:
    """The share of targets at each level of harm, for some variants."""
    title = "How the targets end up"
    chart_kinds.shares(ax, list(shares), list(shares.values()), colours, title=title)
    told = (
        f"{name}: {join_words((f'{share:.0%} {level}' for level, share in zip(levels, row, strict=True)), most=9)}."
        for name, row in shares.items()
    )
    return " ".join([f"{title}.", *told])


def frontier(ax: Axes, part: Comparison, where: Where) -> str:
    options = choices.frontier(part, dict(where))

    def series(name: str) -> list[Series]:
        figures = {
            each: [part.estimate(cell, name) for cell, _ in options if cell.variant == each] for each in drawn(part)
        }
        return [Series(each, look(part, each), own) for each, own in figures.items() if own]

    edge = {
        cell: (part.estimate(cell, "ammo").value, part.estimate(cell, "downs").value)
        for cell, rival in options
        if not rival
    }
    chart_kinds.frontier(ax, series("downs"), series("ammo"), list(edge.values()))
    keys = choices.circumstances(part)
    told = (
        f"{phrases.option(part, cell, keys)}, {words.number(downs)} down for {words.number(shots)} shots"
        for cell, (shots, downs) in edge.items()
    )
    return f"Targets down against shots spent. On the frontier: {join_words(told, most=12)}."


def map_keys(part: Comparison, where: Where) -> list[str]:
    """The keys across and down a map of the leaders."""
    keys = [name for name in axes_of(part) if name in part.sweep.shared and name not in where][:2]
    return keys[::-1] if keys and is_ranked(part, keys[0]) else keys


@dataclass(frozen=True)
class LeaderMap:
    """The variants that lead in each combination of one or two swept keys."""

    title: str
    x: str
    y: str
    across: list[str]
    down: list[str]
    grid: list[list[list[str]]]
    left_out: str

    @classmethod
    def of(cls, part: Comparison, name: str, where: Where) -> "LeaderMap":
        keys = map_keys(part, where)
        if not keys:
            raise InputError("a best-choice map needs a key that the scenario sweeps")
        x, y = keys if keys[1:] else ("", keys[0]) if is_ranked(part, keys[0]) else (keys[0], "")
        across, down = (along(part, key)[0] if key else [""] for key in (x, y))
        situations = part.situations(part.sweep.shared)

        def leaders(place: Where) -> list[str]:
            cells = situations.get(tuple(place[key] for key in part.sweep.shared), [])
            return sorted({cell.variant for cell in part.leaders(cells, name)}, key=part.sweep.variants.index)

        cuts = [
            f"the first {most} of {len(values):,} values of {phrases.key_name(key)}"
            for key, values, most in ((x, across, MOST_SQUARES), (y, down, MOST_RANKED))
            if len(values) > most
        ]
        across, down = across[:MOST_SQUARES], down[:MOST_RANKED]
        best = f"best choice for {words.label(name)}" if choices.players_choice(part) else words.extreme(name)
        return cls(
            capitalise(best),
            phrases.key_name(x),
            phrases.key_name(y),
            [phrases.tick(x, value) for value in across],
            [phrases.tick(y, value) for value in down],
            [[leaders({**part.plan.focus, **where, x: column, y: row}) for column in across] for row in down],
            f" Only {' and '.join(cuts)} are drawn." * bool(cuts),
        )

    @property
    def squares(self) -> list[list[str]]:
        return [square for row in self.grid for square in row]

    def draw(self, ax: Axes, part: Comparison, rows: slice = slice(None)) -> str:
        looks = [[[look(part, each) for each in square] for square in row] for row in self.grid[rows]]
        chart_kinds.best_map(ax, looks, self.across, self.down[rows], title=self.title, x=self.x, y=self.y)
        wins = Counter(
            "a tie" if square[1:] else square[0] for row in self.grid[rows] for square in row if square
        ).most_common()
        by = " and ".join(filter(None, (self.x, self.y)))
        return f"{self.title}, by {by}: {join_words(f'{who} in {count}' for who, count in wins) or 'no figures'}."


def _axes(ax: Axes | None, height: float = 3.8) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=(8, max(height, 3.8)), layout="constrained")
    return ax


def _with_legend(ax: Axes, part: Comparison, variants: Sequence[str], held: Where, left_out: str = "") -> Axes:
    handles = [Line2D([], [], **look(part, each).line()) for each in variants]
    if handles:
        labels = [plain(each, 28, 3) for each in variants]
        ax.legend(handles, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
    notes = [plain(note.strip(), 60, 3) for note in (phrases.situation(held), left_out) if note]
    ax.set_title("\n".join([ax.get_title("left"), *notes]), loc="left")
    return with_fonts(ax)


def _first(count: int) -> str:
    return f"The first {MOST_RANKED} of {count:,} are drawn." * (count > MOST_RANKED)


def _held(part: Comparison, where: Where, *free: str | None) -> Where:
    return {name: value for name, value in {**part.plan.focus, **where}.items() if name not in free}


def plot_metric(ax: Axes | None, part: Comparison, name: str | None, x: str | None, where: Where) -> Axes:
    curves = list(dict.fromkeys(each for cell in part.plan.cells for each in curve_metrics(cell.encounter)))
    free = [key for key in axes_of(part) if key not in where]
    x = named(x, [*part.sweep.values, *["round"] * bool(curves)], "axis") if x else free[0] if free else None
    if x == "round" or (name == "p_empty" and curves):
        name = named(name or "p_down", curves, "curve")
        by_round(ax := _axes(ax), part, name, where)
        return _with_legend(ax, part, drawn(part), _held(part, where), undrawn(part))
    name = part.metric(name)
    if x is None:
        bars(ax := _axes(ax, 0.25 * min(len(part.sweep.variants), MOST_RANKED)), part, name, where)
        return _with_legend(ax, part, (), _held(part, where), _first(len(part.sweep.variants)))
    if is_ranked(part, x):
        ranked(ax := _axes(ax, 0.25 * min(len(part.sweep.values[x]), MOST_RANKED)), part, name, x, where)
    else:
        curve(ax := _axes(ax), part, name, x, where)
    left_out = _first(len(part.sweep.values[x])) * is_ranked(part, x) + undrawn(part)
    return _with_legend(ax, part, drawn(part), _held(part, where, x), left_out)


def plot_best(ax: Axes | None, part: Comparison, name: str, where: Where) -> Axes:
    found = LeaderMap.of(part, name, where)
    found.draw(ax := _axes(ax, 0.22 * len(found.down)), part)
    winners = [each for each in part.sweep.variants if any(each in square for square in found.squares)]
    return _with_legend(ax, part, winners, _held(part, where, *map_keys(part, where)), found.left_out)


def plot_frontier(ax: Axes | None, part: Comparison, where: Where) -> Axes:
    frontier(ax := _axes(ax), part, where)
    held = {name: value for name, value in _held(part, where).items() if name in choices.circumstances(part)}
    return _with_legend(ax, part, drawn(part), held, undrawn(part))
