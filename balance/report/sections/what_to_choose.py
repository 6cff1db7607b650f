"""Gain against price: the frontier, who leads where, and what is never worth taking."""

from collections.abc import Iterator

from balance.report import findings
from balance.report.document import Block
from balance.report.section import Medium, Section, SectionContext


def build(context: SectionContext) -> Iterator[Block]:
    return findings.build_what_to_choose(context.part, context.level)


SECTION = Section(build, shows_in=Medium.REPORT)
