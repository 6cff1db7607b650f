"""Which rulings move the answer, for a study's first part."""

from collections.abc import Iterator

from balance.analysis.rulings import try_rulings
from balance.report import findings
from balance.report.document import Block
from balance.report.section import Medium, Section, SectionContext


def build(context: SectionContext) -> Iterator[Block]:
    part = context.part
    return findings.build_rulings(
        part, try_rulings(part, part.plan.metric, findings.pick_cells_for_rulings(part)), context.level
    )


# It simulates every ruling changed in turn, which is too slow for anything live.
SECTION = Section(build, applies=lambda context: not context.earlier, shows_in=Medium.REPORT)
