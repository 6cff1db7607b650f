"""Which variants change places from one edition to another, where the edition is swept."""

from collections.abc import Iterator

from balance.report import findings
from balance.report.document import Block
from balance.report.section import Medium, Section, SectionContext


def build(context: SectionContext) -> Iterator[Block]:
    _, changes = findings.build_other_editions([context.part])
    yield from changes


SECTION = Section(build, applies=lambda context: "edition" in context.part.sweep.shared, shows_in=Medium.REPORT)
