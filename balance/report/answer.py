"""The answer, for any situation and metric: a few computed sentences and one table. It needs only numpy."""

from collections import Counter
from collections.abc import Iterator

from balance.analysis import choices, words
from balance.analysis.comparison import Comparison, spoken
from balance.analysis.tables import main_metrics
from balance.combat.metrics import THEIRS, metric
from balance.report import series
from balance.report.document import Block, Entry, Paragraph, table
from balance.report.looks import mark
from balance.report.series import Where
from balance.study.cell import Cell

MOST_ROWS, FIRST_RANKED = 14, 10


def badge(part: Comparison, variant: str, detail: str = "") -> Entry:
    return Entry(variant, detail, mark(series.look(part, variant)))


def figure_entry(part: Comparison, cell: Cell | None, name: str) -> Entry:
    estimate = part.estimate(cell, name)
    text = words.figure(estimate, name)
    return Entry(text, "" if text[0] in "<>" else words.margin(estimate, metric(name).probability))


def _leader(part: Comparison, where: Where, name: str) -> str:
    """Who leads in the focus, and by how much."""
    cells = part.plan.focused(where)
    ranked, leaders = part.ranked(cells.values(), name), part.leaders(cells.values(), name)
    shared = words.setting({key: where[key] for key in part.sweep.shared})
    opening = f"{metric(name).label} ({shared}):" if shared else f"{metric(name).label}:"
    if not leaders:
        return f"{opening} no variant has a figure."
    figure = words.figure(part.estimate(leaders[0], name), name)
    if len(ranked) == 1:
        return f"{opening} {figure} with {leaders[0].variant}."
    who = words.joined(cell.variant for cell in leaders)
    sentence = f"{opening} {who} {'tie for best' if leaders[1:] else 'does best'}, with {figure}"
    trailing = [cell for cell in (cells[part.plan.baseline], *ranked) if cell in ranked and cell not in leaders]
    if trailing:
        sentence += f" against {words.figure(part.estimate(trailing[0], name), name)} for {trailing[0].variant}"
    return sentence + "."


def _price(part: Comparison, where: Where, name: str) -> Iterator[str]:
    cells = part.plan.focused(where).values()
    best, thrifty = part.ranked(cells, name), part.leaders(cells, "ammo_per_down")
    if best and thrifty and len(cells) > 1:
        shots, each = (words.figure(part.estimate(best[0], name), name) for name in ("ammo", "ammo_per_down"))
        least = words.figure(part.estimate(thrifty[0], "ammo_per_down"), "ammo_per_down")
        cheaper = (
            f"The cheapest downs come from {words.joined(cell.variant for cell in thrifty)}, at {least} shots each."
        )
        each = f", or {each} for each target down" if each != words.MISSING else ""
        yield f"The price there: on average {best[0].variant} fires {shots} shot{'s' * (shots != '1')}{each}. {cheaper}"


def _everywhere(part: Comparison, name: str) -> Iterator[str]:
    keys = choices.circumstances(part)
    contests = [{cell.variant for cell in part.leaders(cells, name)} for cells in part.situations(keys).values()]
    if len(contests) < 2 or len(part.sweep.variants) < 2:
        return
    wins = Counter(next(iter(leaders)) for leaders in contests if len(leaders) == 1)
    counts = [f"{name} in {count}" for name, count in wins.most_common(3)]
    others = {
        "another in": sum(count for _, count in wins.most_common()[3:]),
        "a tie in": sum(len(each) > 1 for each in contests),
    }
    counts += [f"{what} {count}" for what, count in others.items() if count]
    if counts:
        swept = f"{len(contests):,} situations swept by {words.joined(keys)}"
        yield f"The best choice in the {swept}: {words.joined(counts)}."


def ranked_key(part: Comparison) -> str | None:
    """The key, such as weapon, that the study ranks. It then leads the answer."""
    return next((key for key in series.axes_of(part) if series.is_ranked(part, key) and key in part.sweep.shared), None)


def _ranked(part: Comparison, where: Where, name: str) -> Iterator[str]:
    key = ranked_key(part)
    if key:
        where = {each: value for each, value in where.items() if each != key}
        order = part.ranked((cell for cell in part.plan.cells if key in cell.swept and cell.fits(where)), name)
        if leaders := part.leaders(order, name):
            best = words.joined((f"{cell.swept[key]} ({cell.variant})" for cell in leaders), most=3)
            first, last = (words.figure(part.estimate(cell, name), name) for cell in (order[0], order[-1]))
            verb = "tie for best" if leaders[1:] else "does best"
            yield f"{metric(name).label}, by {key}: {best} {verb}, with {first}; the worst figure is {last}."


def sentences(part: Comparison, where: Where | None = None, metric: str | None = None) -> list[str]:
    """The answer in one situation, headline first."""
    where, name = {**part.plan.focus, **(where or {})}, metric or part.plan.metric
    return [*_ranked(part, where, name), _leader(part, where, name), *_price(part, where, name)]


def overall(part: Comparison, metric: str | None = None) -> list[str]:
    """What holds over the whole sweep."""
    dead = [row["option"] for row in choices.never_worth(part) if row["option"] in part.sweep.variants]
    unworthy = [f"Never worth taking, as another does better at no greater cost: {words.joined(dead)}."] if dead else []
    return [*_everywhere(part, metric or part.plan.metric), *unworthy]


def scenario(part: Comparison, where: Where | None = None) -> str:
    """The keys that the study gives and that all its variants share, in the focus."""
    cells = list(part.plan.focused(where).values())
    given = [name for name in cells[0].given if all(name in cell.given for cell in cells) and name != "rule"]
    values = {name: {cell.value(name) for cell in cells} - {None} for name in given}
    shared = {name: value.pop() for name, value in values.items() if len(value) == 1}
    ours = words.setting({name: value for name, value in shared.items() if not name.startswith(THEIRS)})
    theirs = words.setting(
        {name.removeprefix(THEIRS): value for name, value in shared.items() if name.startswith(THEIRS)}
    )
    return f"Scenario: {ours or 'every key at its default'}." + (f" Return fire: {theirs}." if theirs else "")


def _comparison_table(part: Comparison, where: Where, lead: str) -> Iterator[Block]:
    rows, cells = slice(MOST_ROWS), list(part.plan.focused(where).values())
    metrics = [name for name in dict.fromkeys([lead, *main_metrics(part)]) if name != "p_hit" or name == lead][:6]
    if len(cells) > MOST_ROWS:
        cells = list(dict.fromkeys([*part.ranked(cells, lead), *cells]))

    def row(cell: Cell) -> list[Entry | str]:
        own = words.setting({key: value for key, value in cell.swept.items() if key not in part.sweep.shared})
        if cell.unavailable:
            return [badge(part, cell.variant, own), Entry(f"unavailable: {cell.unavailable}", span=len(metrics) + 1)]
        gap = part.estimate(cell, lead) - part.estimate(part.plan.baseline_of(cell), lead)
        versus = Entry(
            words.figure(gap, lead, signed=True).removesuffix(" points"),
            words.margin(gap, metric(lead).probability, True),
        )
        first, *rest = (figure_entry(part, cell, name) for name in metrics)
        return [
            badge(part, cell.variant, own),
            first,
            "baseline" if cell.variant == part.plan.baseline else versus,
            *rest,
        ]

    first, *rest = (metric(name).label for name in metrics)
    gap = "Points over baseline" if metric(lead).probability else "Over baseline"
    yield table({"Variant": 2.7, first: 1, gap: 1, **dict.fromkeys(rest, 1)}, [row(cell) for cell in cells[rows]])
    more = f" The best {MOST_ROWS} of {len(cells)} variants are shown; the CSV has all." if cells[rows] != cells else ""
    yield Paragraph(
        f"{scenario(part, where)} Each ± is a 95% interval: how far luck may have moved the figure.{more}", small=True
    )


def ranking_table(part: Comparison, key: str, most: int, where: Where, name: str) -> Iterator[Block]:
    values = series.ranking(part, name, key, where)
    cells = [part.plan.focused(where)[variant] for variant in series.drawn(part)[:6]]
    columns = [(cell, each) for cell in cells for each in (main_metrics(part)[:5] if len(cells) == 1 else [name])]

    def entry(cell: Cell, each: str, value: object) -> str:
        return words.with_margin(part.estimate(part.sweep.neighbour(cell, {key: value}), each), each)

    rows: list[list[Entry | str]] = [
        [str(value), *(entry(*column, value) for column in columns)] for value in values[:most]
    ]
    heads = [metric(each).label if len(cells) == 1 else cell.variant for cell, each in columns]
    yield table({f"{key.capitalize()}, ranked by {words.label(name)}": 2.5, **dict.fromkeys(heads, 1)}, rows)
    cut = f" The best {most} of {len(values):,} are listed; the CSV has all." * (len(values) > most)
    yield Paragraph(
        f"Each ± is a 95% interval, and a dash an unavailable attack.{cut}{held(part, key, where=where)}", small=True
    )


def main_table(part: Comparison, where: Where | None = None, metric: str | None = None) -> list[Block]:
    """The figures in one situation: a table, then its small print."""
    key, where, name = ranked_key(part), where or {}, metric or part.plan.metric
    return list(ranking_table(part, key, FIRST_RANKED, where, name) if key else _comparison_table(part, where, name))


def held(part: Comparison, *free: str, where: Where | None = None) -> str:
    """Where the swept keys that a chart doesn't show are held."""
    keys = {name: spoken(value) for name, value in {**part.plan.focus, **(where or {})}.items() if name not in free}
    return f" Held at {words.setting(keys)}." if keys else ""
