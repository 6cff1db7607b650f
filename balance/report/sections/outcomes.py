"""How badly the targets end up hurt, and the spread of damage and of shots fired."""

from collections.abc import Iterator

from balance.analysis.situations import list_drawn_cells
from balance.report import charts, study_charts
from balance.report.chart_sections import make_figure, make_variants_figure
from balance.report.document import Block, Heading, TableCell
from balance.report.looks import draw_swatch, pick_harm_colours
from balance.report.section import Medium, Section, SectionContext
from balance.wording.situations import say_held_keys, say_undrawn


def build(context: SectionContext) -> Iterator[Block]:
    part = context.part
    cells = list_drawn_cells(part)
    yield Heading("Wounds, damage and shots", context.level)
    for levels in dict.fromkeys(part.get_tally(cell).levels for cell in cells):
        harms = {cell.variant: tally.harm for cell in cells if (tally := part.get_tally(cell)).levels == levels}
        shares = {variant: list(harm / harm.sum()) for variant, harm in harms.items()}
        colours = dict(
            zip(levels, pick_harm_colours(len(levels), part.sweep.game.fighter.standing_states), strict=True)
        )
        legend = [TableCell(name, mark=draw_swatch(colour)) for name, colour in colours.items()]
        caption = f"Blue fights on; orange is down.{say_held_keys(part)}{say_undrawn(part)}"
        yield make_figure(caption, [charts.make_share_chart("How the targets end up", shares, colours)], legend)
    shots = (part.get_tally(cell).spreads["ammo"] for cell in cells if "ammo" in cell.encounter.metrics)
    spreads = ["damage", "ammo"] if any(each.least < each.most for each in shots) else ["damage"]
    panels = [study_charts.chart_totals(part, each, {}) for each in spreads]
    yield make_variants_figure(part, f"Totals for a whole trial, misses included.{say_held_keys(part)}", panels)


SECTION = Section(build, applies=lambda context: bool(list_drawn_cells(context.part)), shows_in=Medium.REPORT)
