"""A study's figures as a report's tables. Whatever a table leaves out, its small print says so."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from balance.analysis.choices import find_own_keys
from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.analysis.tables import MEDIANS, list_main_metrics
from balance.english import capitalise
from balance.report import series
from balance.report.document import Block, Paragraph, Table, TableCell, make_table
from balance.report.looks import draw_mark
from balance.report.series import Series, Where
from balance.study.cell import Cell
from balance.study.keypaths import drop_markers, split_path
from balance.study.metrics import THEIRS, describe_metric
from balance.wording import phrases, words

MOST_ROWS, FIRST_RANKED = 14, 10
VARIANTS_ABREAST, MOST_RANKED_VARIANTS = 7, 21
VALUES_ABREAST, MOST_VALUES = 10, 30
_CLOSING = ("p_contact", "arrivals")
_ALWAYS_TOLD = ("skill", "range", "damage", "strength", "toughness")
Rows = list[list[TableCell | str]]
Panels = Mapping[str, tuple[str, Sequence[Series]]]  # each chart's metric and lines, by its title


def make_badge(part: Comparison, variant: str, detail: str = "") -> TableCell:
    return TableCell(variant, detail, draw_mark(series.pick_look(part, variant)))


def make_cell_badge(part: Comparison, cell: Cell) -> TableCell:
    return make_badge(part, cell.variant, phrases.say_situation(find_own_keys(part, cell, part.sweep.shared)))


@lru_cache(maxsize=1024)
def make_estimate_entry(estimate: Estimate, name: str, signed: bool = False) -> TableCell:
    text = words.format_figure(estimate, name, signed).removesuffix(" points")
    margin = "" if text[0] in "<>" else words.format_margin(estimate, describe_metric(name).probability, signed)
    return TableCell(text, margin, exact=words.format_in_full(estimate, name, signed))


def make_figure_entry(part: Comparison, cell: Cell | None, name: str) -> TableCell:
    return make_estimate_entry(part.estimate(cell, name), name)


def say_held_keys(part: Comparison, *free: str, where: Where | None = None) -> str:
    """Where the swept keys that a chart doesn't show are held."""
    keys = {name: value for name, value in {**part.plan.focus, **(where or {})}.items() if name not in free}
    return f" With {phrases.say_situation(keys)}." if keys else ""


def split_evenly(items: Sequence[Any], most: int) -> list[Sequence[Any]]:
    """As few as hold them all, and about as long as each other."""
    each = math.ceil(len(items) / math.ceil(len(items) / most))
    return [items[start : start + each] for start in range(0, len(items), each)]


def say_scenario(part: Comparison, where: Where | None = None) -> str:
    """What all variants share: the keys that the study gives, and the main ones that it leaves to their defaults."""
    cells = list(series.find_cells_at(part, where).values())
    # A fighter's own keys are in the line-up.
    given = [name for name in drop_markers(cells[0].given) if not split_path(name)[1] or name in part.sweep.shared]
    given = [name for name in given if name != "rule" and all(name in cell.given for cell in cells)]
    if not any(cell.encounter.named for cell in cells):
        main = [name for name in _ALWAYS_TOLD if name != "range" or "distance" not in cells[0].given]
        given += [*main, *(THEIRS + name for name in main if name != "range")]
    values = {name: {cell.value(name) for cell in cells} - {None} for name in given}
    shared = {name: value.pop() for name, value in values.items() if len(value) == 1}
    if not any(name.startswith(THEIRS) for name in shared):
        return f"Scenario: {phrases.say_situation(shared) or 'every key at its default'}."
    groups: dict[str, dict[str, Any]] = {"Scenario": {}, "We have": {}, "They have": {}}
    for name, value in shared.items():
        bare = name.removeprefix(THEIRS)
        ruling = name in part.sweep.keys and part.sweep.keys[name].ruling
        if ruling or name in ("rounds", "initiative", "range", "distance") or bare in ("targets", "layout"):
            groups["Scenario"][name] = value
        else:
            groups["We have" if (bare in phrases.DEFENCES) == (bare != name) else "They have"][bare] = value
    said = (
        f"{who}{':' if who == 'Scenario' else ''} {phrases.say_situation(keys)}."
        for who, keys in groups.items()
        if keys
    )
    return " ".join(said)


def tabulate_variants(part: Comparison, where: Where, lead: str) -> Iterator[Block]:
    """A row for each variant: the metric, its gap to the baseline, and the costs."""
    every = series.find_cells_at(part, where)
    cells, base = list(every.values()), every[part.plan.baseline]
    wanted = dict.fromkeys([*(_CLOSING if lead in _CLOSING else ()), *list_main_metrics(part)])
    others, versus = [name for name in wanted if name not in (lead, "p_hit")], len(cells) > 1
    for cost in ("defence_penalty", "p_jam"):  # only where somebody pays it
        if cost != lead and cost not in others and any(part.estimate(cell, cost).value > 0 for cell in cells):
            others.insert(others.index("ammo") + 1 if "ammo" in others else len(others), cost)
    for rare in {"p_wipe", "p_scatter"}.intersection(others):  # only where it ever happens
        if not any(part.estimate(cell, rare).value > 0 for cell in cells):
            others.remove(rare)
    if len(cells) > MOST_ROWS:
        cells = list(dict.fromkeys([base, *part.ranked(cells, lead), *cells]))[:MOST_ROWS]

    def row(cell: Cell) -> list[TableCell | str]:
        if cell.unavailable:
            return [
                make_cell_badge(part, cell),
                TableCell(f"unavailable: {cell.unavailable}", span=1 + versus + len(others)),
            ]
        own = part.estimate(cell, lead)
        gap: TableCell | str = (
            "baseline" if cell is base else make_estimate_entry(own - part.estimate(base, lead), lead, True)
        )
        rest = (make_figure_entry(part, cell, name) for name in others)
        return [make_cell_badge(part, cell), make_estimate_entry(own, lead), *([gap] if versus else []), *rest]

    over = "Points over baseline" if describe_metric(lead).probability else "Over baseline"
    heads = [
        describe_metric(lead).label,
        *([over] if versus else []),
        *(describe_metric(name).label for name in others),
    ]
    yield make_table({"Variant": 2.5}, [row(cell) for cell in cells], heads)
    best = words.name_extreme(lead)
    cut = f" Of {len(every)} variants, these are the baseline and the {len(cells) - 1} with the {best}"
    more = f"{cut}; the CSV has all." if len(cells) < len(every) else ""
    luck = "Each ± is a 95% interval: how far luck may have moved the figure."
    if "ammo" in base.encounter.metrics and (base.encounter.rounds > 1 or base.encounter.two_sided):
        costs = "Shots and dodge given up" if "defence_penalty" in others else "Shots"
        luck = f"{costs} are {'our ' if base.encounter.two_sided else ''}totals for the whole fight. {luck}"
    yield Paragraph(f"{say_scenario(part, where)} {luck}{more}", small=True)


def _fold_away(long: Table) -> Table:
    """A long table, folded away and with each margin on its figure's line."""
    rows = [[replace(each, text=f"{each.text} {each.detail}".strip(), detail="") for each in row] for row in long.rows]
    return replace(long, rows=rows, folded="The whole ranking")


def tabulate_ranking(part: Comparison, key: str, most: int, where: Where, name: str) -> Iterator[Block]:
    """A row for each value of a key such as weapon, and a column for each variant."""
    values, variants = series.rank_values(part, name, key, where), part.sweep.variants
    chosen = {**part.plan.focus, **where}[key]  # it is listed wherever it ranks
    cells = {value: series.find_cells_at(part, {**where, key: value}) for value in [*values[:most], chosen]}
    if len(variants) > MOST_RANKED_VARIANTS:
        order = part.ranked((cell for each in cells.values() for cell in each.values()), name)
        variants = list(dict.fromkeys([part.plan.baseline, *(cell.variant for cell in order)]))[:MOST_RANKED_VARIANTS]
    alone = len(part.sweep.variants) == 1
    metrics = list(dict.fromkeys([name, *list_main_metrics(part)])) if alone else [name]
    for columns in split_evenly([(variant, each) for variant in variants for each in metrics], VARIANTS_ABREAST):
        rows: Rows = [
            [
                phrases.format_tick(key, value),
                *(make_figure_entry(part, own[variant], each) for variant, each in columns),
            ]
            for value, own in cells.items()
        ]
        heads = [describe_metric(each).label if alone else variant for variant, each in columns]
        first = f"{capitalise(phrases.name_key(key))}, ranked by {words.label_metric(name)}"
        found = make_table({first: 2.5}, rows, heads)
        yield found if most <= FIRST_RANKED else _fold_away(found)
    cuts = []
    if len(values) > len(cells):
        with_chosen = f", with {chosen}," if len(cells) > most else ""
        cuts.append(f"the first {most} of {len(values):,}{with_chosen}")
    if variants != part.sweep.variants:
        cuts.append(f"{len(variants)} of the {len(part.sweep.variants)} variants")
    cut = f" Only {' and '.join(cuts)} are listed; the CSV has all." if cuts else ""
    notes = f"Each ± is a 95% interval, and a dash an attack that is unavailable or has no figure.{cut}"
    yield Paragraph(notes + say_held_keys(part, key, where=where), small=True)


def _find_widest_margin(figures: Sequence[Estimate], name: str) -> str:
    known = [each for each in figures if each.known]
    widest = max(known, key=lambda each: max(each.high - each.value, each.value - each.low), default=None)
    return words.format_margin(widest, describe_metric(name).probability) if widest else ""


def tabulate_panels(
    part: Comparison, first: str, heads: Mapping[int, str], panels: Panels, folded: str
) -> Iterator[Table]:
    """The figures of some charts, with a group of rows for each. `heads` name the places along their lines."""
    for columns in split_evenly(list(heads), VALUES_ABREAST):
        rows: Rows = []
        for title, (name, lines) in panels.items():
            margin = _find_widest_margin([line.figures[place] for line in lines for place in columns], name)
            unit = " points" if describe_metric(name).probability else ""
            rows.append(
                [TableCell(f"{title} (each within {margin}{unit})" if margin else title, span=len(columns) + 1)]
            )
            for line in lines:
                figures = (replace(make_estimate_entry(line.figures[place], name), detail="") for place in columns)
                rows.append([make_badge(part, line.name), *figures])
        found = make_table({first: max(1.2, len(columns) / 2.8)}, rows, [heads[place] for place in columns])
        yield replace(found, folded=folded, keep=[len(lines) + 1 for _, lines in panels.values()])


def tabulate_along_key(part: Comparison, key: str, panels: Panels) -> Iterator[Block]:
    values = series.place_values(part, key)[0]
    places = range(0, len(values), math.ceil(len(values) / MOST_VALUES))
    heads = {place: phrases.format_tick(key, values[place]) for place in places}
    yield from tabulate_panels(part, capitalise(phrases.name_key(key)), heads, panels, "The figures in these charts")
    if len(places) < len(values):
        yield Paragraph(f"The tables have {len(places)} of the {len(values):,} values; the CSV has all.", small=True)


def tabulate_by_round(part: Comparison, cells: Sequence[Cell]) -> Iterator[Block]:
    crowd = any(cell.encounter.targets > 1 for cell in cells)
    name, last = "p_wipe" if crowd else "p_down", max(cell.encounter.rounds for cell in cells)
    shown = sorted({1, *(math.ceil(last * fifths / 5) for fifths in range(2, 6))})
    medians = list(MEDIANS)[: 1 + crowd]

    def row(cell: Cell) -> list[TableCell | str]:
        curve = part.curve(cell, name)
        figures = (
            make_estimate_entry(curve[number - 1], name) if number <= len(curve) else words.MISSING for number in shown
        )
        halves = (words.format_rounds(part.percentile(cell, each, 0.5), cell.encounter.rounds) for each in medians)
        return [make_cell_badge(part, cell), *figures, *halves]

    heads = [*(f"By round {number}" for number in shown), *(f"Median {MEDIANS[each].lower()}" for each in medians)]
    yield make_table({describe_metric(name).label: 2.7}, [row(cell) for cell in cells], heads)
