"""What each variant does, unless an earlier part has said it."""

from collections.abc import Iterator

from balance.report import variants
from balance.report.document import Block, Heading
from balance.report.section import Medium, Section, SectionContext


def applies(context: SectionContext) -> bool:
    return not any(variants.has_same_descriptions(context.part, other) for other in context.earlier)


def build(context: SectionContext) -> Iterator[Block]:
    yield Heading("What is compared", context.level, brief=True)
    yield from variants.build_section(context.part, earlier=context.earlier)


# In a notebook, the variants are in the cell just above.
SECTION = Section(build, applies, shows_in=Medium.REPORT | Medium.WORKBENCH)
