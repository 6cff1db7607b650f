"""The first page: the answer in a few computed sentences, and one table."""

from collections import Counter
from collections.abc import Iterator

from balance.analysis import choices, words
from balance.analysis.comparison import Comparison, spoken
from balance.analysis.tables import main_metrics
from balance.combat.metrics import THEIRS, metric
from balance.report import plots
from balance.report.document import Block, Entry, Paragraph, table
from balance.report.style import mark
from balance.study.cell import Cell

MOST_ROWS = 14


def badge(part: Comparison, variant: str, detail: str = "") -> Entry:
    return Entry(variant, detail, mark(plots.look(part, variant)))


def figure_entry(part: Comparison, cell: Cell | None, name: str) -> Entry:
    estimate = part.estimate(cell, name)
    text = words.figure(estimate, name)
    return Entry(text, "" if text[0] in "<>" else words.margin(estimate, metric(name).probability))


def leader(part: Comparison) -> str:
    """Who leads in the focus, and by how much."""
    name, cells = part.part.metric, part.part.focused()
    leaders, baseline = part.leaders(cells.values(), name), cells[part.part.baseline]
    shared = {key: part.part.focus[key] for key in part.sweep.shared}
    opening = f"With {words.setting(shared)}, the" if shared else "The"
    if not leaders:
        return f"No variant has a figure for {words.label(name)} here."
    best, figure = leaders[0], words.figure(part.estimate(leaders[0], name), name)
    if len(cells) == 1:
        return f"{opening} figure for {words.label(name)} is {figure}."
    who = f"{words.joined(cell.variant for cell in leaders)}, too close to tell apart" if leaders[1:] else best.variant
    sentence = f"{opening} best for {words.label(name)} {'are' if leaders[1:] else 'is'} {who}: {figure}"
    other = baseline if baseline not in leaders else next(iter(part.ranked(cells.values(), name)[len(leaders) :]), None)
    if other and part.estimate(other, name).known:
        sentence += f", against {words.figure(part.estimate(other, name), name)} for {other.variant}"
    return sentence + "."


def _price(part: Comparison) -> Iterator[str]:
    cells = part.part.focused().values()
    best, thrifty = part.ranked(cells, part.part.metric), part.leaders(cells, "ammo_per_down")
    if best and thrifty and len(cells) > 1:
        shots, each = (words.figure(part.estimate(best[0], name), name) for name in ("ammo", "ammo_per_down"))
        least = words.figure(part.estimate(thrifty[0], "ammo_per_down"), "ammo_per_down")
        cheaper = f"Fewest shots for each target down: {words.joined(cell.variant for cell in thrifty)}, with {least}."
        each = f", or {each} for each target down" if each != words.MISSING else ""
        yield f"Shots fired by {best[0].variant} average {shots}{each}. {cheaper}"


def _everywhere(part: Comparison) -> Iterator[str]:
    keys = choices.circumstances(part)
    contests = [
        {cell.variant for cell in part.leaders(cells, part.part.metric)} for cells in part.situations(keys).values()
    ]
    if len(contests) < 2 or len(part.sweep.variants) < 2:
        return
    wins = Counter(next(iter(leaders)) for leaders in contests if len(leaders) == 1)
    counts = [f"{name} is best in {'all' if count == len(contests) else count}" for name, count in wins.most_common(3)]
    others = sum(count for _, count in wins.most_common()[3:])
    counts += [f"others in {others}"] * bool(others)
    if ties := sum(len(leaders) > 1 for leaders in contests):
        counts.append(f"{ties} {'is a tie' if ties == 1 else 'are ties'}")
    if counts:
        yield f"Of the {len(contests):,} situations swept ({words.joined(keys)}), {words.joined(counts)}."


def _ranked(part: Comparison) -> Iterator[str]:
    name = part.part.metric
    for key in (key for key in plots.axes_of(part) if plots.is_ranked(part, key) and key in part.sweep.shared):
        base = part.part.focused()[part.part.baseline]
        cells = filter(None, (part.sweep.neighbour(base, {key: value}) for value in part.sweep.values[key]))
        if len(order := part.ranked(cells, name)) > 1 and key in base.swept:
            leaders = words.joined(cell.swept[key] for cell in part.leaders(order, name))
            first, last = (words.figure(part.estimate(cell, name), name) for cell in (order[0], order[-1]))
            yield f"By {key}, with {base.variant}: {words.label(name)} runs from {last} up to {first} for {leaders}."


def sentences(part: Comparison) -> list[str]:
    dead = [row["option"] for row in choices.never_worth(part) if row["option"] in part.sweep.variants]
    unworthy = [f"Never worth taking, as another does better at no greater cost: {words.joined(dead)}."] if dead else []
    return [leader(part), *_price(part), *_ranked(part), *_everywhere(part), *unworthy]


def scenario(part: Comparison) -> str:
    """The keys that the study gives and that all its variants share, in the focus."""
    cells = list(part.part.focused().values())
    given = [name for name in cells[0].given if all(name in cell.given for cell in cells) and name != "rule"]
    values = {name: {cell.value(name) for cell in cells} - {None} for name in given}
    shared = {name: value.pop() for name, value in values.items() if len(value) == 1}
    ours = words.setting({name: value for name, value in shared.items() if not name.startswith(THEIRS)})
    theirs = words.setting(
        {name.removeprefix(THEIRS): value for name, value in shared.items() if name.startswith(THEIRS)}
    )
    return f"Scenario: {ours or 'every key at its default'}." + (f" Return fire: {theirs}." if theirs else "")


def comparison_table(part: Comparison, rows: slice = slice(MOST_ROWS)) -> Iterator[Block]:
    lead, cells = part.part.metric, list(part.part.focused().values())
    metrics = [name for name in main_metrics(part) if name != "p_hit" or name == lead][:6]
    if len(cells) > MOST_ROWS:
        cells = list(dict.fromkeys([*part.ranked(cells, lead), *cells]))

    def row(cell: Cell) -> list[Entry | str]:
        own = words.setting({key: value for key, value in cell.swept.items() if key not in part.sweep.shared})
        if cell.unavailable:
            return [badge(part, cell.variant, own), Entry(f"unavailable: {cell.unavailable}", span=len(metrics) + 1)]
        gap = part.estimate(cell, lead) - part.estimate(part.part.baseline_of(cell), lead)
        versus = Entry(
            words.figure(gap, lead, signed=True).removesuffix(" points"),
            words.margin(gap, metric(lead).probability, True),
        )
        first, *rest = (figure_entry(part, cell, name) for name in metrics)
        return [
            badge(part, cell.variant, own),
            first,
            "baseline" if cell.variant == part.part.baseline else versus,
            *rest,
        ]

    first, *rest = (metric(name).label for name in metrics)
    gap = "Points over baseline" if metric(lead).probability else "Over baseline"
    yield table({"Variant": 2.7, first: 1, gap: 1, **dict.fromkeys(rest, 1)}, [row(cell) for cell in cells[rows]])
    more = f" The best {MOST_ROWS} of {len(cells)} variants are shown; the CSV has all." if cells[rows] != cells else ""
    yield Paragraph(
        f"{scenario(part)} Each ± is a 95% interval: how far luck may have moved the figure.{more}", small=True
    )


def held(part: Comparison, *free: str) -> str:
    """Where the swept keys that a chart doesn't show are held."""
    keys = {name: spoken(value) for name, value in part.part.focus.items() if name not in free}
    return f" Held at {words.setting(keys)}." if keys else ""
