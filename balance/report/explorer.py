"""A part's answer in every situation, for the page's controls to choose from."""

from balance.analysis.comparison import Comparison
from balance.report import answer
from balance.report.document import Block, Explorer, Points
from balance.report.series import Where


def view(part: Comparison, where: Where, name: str) -> list[Block]:
    return [Points(answer.sentences(part, where, name)), *answer.main_table(part, where, name)]


def block(part: Comparison, folded: bool = False) -> Explorer:
    return Explorer(part, view(part, part.plan.focus, part.plan.metric), folded)
