"""How many enemies make the fight even, where their number is swept."""

from collections.abc import Iterator

from balance.analysis.even import find_headcount_key
from balance.report import fights
from balance.report.document import Block, Heading
from balance.report.section import Section, SectionContext


def build(context: SectionContext) -> Iterator[Block]:
    if key := find_headcount_key(context.part):
        yield Heading("An even fight", context.level, brief=True)
        yield from fights.tabulate_even_fight(context.part, key)


SECTION = Section(build)
