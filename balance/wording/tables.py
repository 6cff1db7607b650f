"""The rows of the main table of results, each with a note on any figure that is missing."""

from collections.abc import Iterator

from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.analysis.tables import Row
from balance.study.cell import Cell


def _explain_missing(cell: Cell, figure: Estimate, baseline: Cell | None) -> str:
    if cell.unavailable:
        return f"unavailable: {cell.unavailable}"
    if not figure.known:
        return "nobody went down"
    return "" if baseline else "no one baseline row to compare with"


def make_result_rows(part: Comparison, cell: Cell) -> Iterator[Row]:
    baseline = part.plan.find_baseline(cell)
    for name in cell.encounter.metrics:
        own = part.estimate(cell, name)
        gap = own - part.estimate(baseline, name)
        yield {
            "metric": name,
            **own.as_columns(),
            **gap.as_columns("diff"),
            "note": _explain_missing(cell, own, baseline),
        }
