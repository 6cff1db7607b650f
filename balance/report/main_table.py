"""The table under an answer."""

from balance.analysis.comparison import Comparison
from balance.analysis.situations import Where, find_ranked_key
from balance.report import fights, figure_tables
from balance.report.document import Block


def build_main_table(part: Comparison, where: Where | None = None, metric: str | None = None) -> list[Block]:
    """The figures in one situation: a table, then its small print."""
    key, where, name = find_ranked_key(part), where or {}, metric or part.plan.metric
    if key:
        return list(figure_tables.tabulate_ranking(part, key, figure_tables.FIRST_RANKED, where, name))
    return [*figure_tables.tabulate_variants(part, where, name), *fights.tabulate_falls(part, where)]
