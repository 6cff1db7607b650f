"""What each rule is worth in damage and in Character Points, for a study's first part."""

from collections.abc import Iterator

from balance.report import findings
from balance.report.document import Block
from balance.report.section import Medium, Section, SectionContext


def build(context: SectionContext) -> Iterator[Block]:
    return findings.build_worth_of_rules(context.part, context.level)


# It simulates a ladder of damage bonuses, which is too slow for anything live.
SECTION = Section(build, applies=lambda context: not context.earlier, shows_in=Medium.REPORT)
