"""Who is in the fight, where the fighters have names."""

from collections.abc import Iterator

from balance.report import fights
from balance.report.document import Block, Heading
from balance.report.section import Section, SectionContext


def applies(context: SectionContext) -> bool:
    plan = context.part.plan
    return bool(plan.find_focused_cells()[plan.baseline].encounter.named)


def build(context: SectionContext) -> Iterator[Block]:
    yield Heading("The line-up", context.level, brief=True)
    yield from fights.build_line_up(context.part)


SECTION = Section(build, applies)
