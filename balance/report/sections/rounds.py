"""How a fight of several rounds stands after each."""

from collections.abc import Iterator

from balance.analysis.situations import list_drawn_cells
from balance.report import figure_tables, study_charts
from balance.report.chart_sections import BANDS, make_variants_figure
from balance.report.document import Block, Heading
from balance.report.section import Medium, Section, SectionContext
from balance.wording.situations import say_held_keys


def build(context: SectionContext) -> Iterator[Block]:
    part = context.part
    cells = [cell for cell in list_drawn_cells(part) if cell.encounter.rounds > 1]
    if not cells:
        return
    names = list(dict.fromkeys(each for cell in cells for each in cell.encounter.curves))
    if "p_empty" in names and not any(
        each.value > 0 for cell in cells for each in part.estimate_curve(cell, "p_empty")
    ):
        names.remove("p_empty")
    if "p_win" in names:  # who wins says more than who is first hurt
        names = [name for name in names if name not in ("p_down", "p_kill", "p_wipe")]
    elif not any(cell.encounter.targets > 1 for cell in cells):  # "all down" would repeat another curve
        names = [name for name in names if name != "p_wipe"]
    yield Heading("Round by round", context.level)
    caption = f"Every fight counts in every round, finished or not. {BANDS}{say_held_keys(part)}"
    yield make_variants_figure(part, caption, [study_charts.chart_by_round(part, name, {}) for name in names])
    yield from figure_tables.tabulate_by_round(part, cells)


# The workbench and `Results.show` chart the metric that the reader picks instead.
SECTION = Section(build, shows_in=Medium.REPORT)
