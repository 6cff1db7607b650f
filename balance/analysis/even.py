"""How many make an even fight: where, along a swept headcount, a side loses as often as it wins."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from balance.analysis.comparison import Comparison
from balance.engine.metrics import ENEMY, THEIRS
from balance.study.cell import Cell
from balance.study.keypaths import split


@dataclass(frozen=True)
class Even:
    count: str  # "5.4", "over 10" or "under 2"
    interval: str  # how far luck may have moved it
    nearest: Cell

    @property
    def size(self) -> float:
        """To sort by."""
        beyond, _, number = self.count.rpartition(" ")
        return float(number) + {"over": 0.5, "under": -0.5, "": 0}[beyond]


def _of_the_enemy(key: str) -> bool:
    return key == "targets" or split(key)[0] == ENEMY


def headcount_key(part: Comparison) -> str | None:
    """The swept key that sets how many fight, if the targets fire back."""
    counts = (key for key in part.sweep.shared if key in ("targets", THEIRS + "targets") or split(key)[2] == "count")
    keys = [
        key
        for key in counts
        if len(part.sweep.values[key]) > 1 and split(key)[2] not in part.plan.cells[0].catalogue.hidden
    ]
    keys.sort(key=lambda key: not _of_the_enemy(key))
    return keys[0] if keys and part.plan.merit == "p_win" else None


def _crossing(counts: Sequence[int], edges: Sequence[float]) -> str:
    """Where a line that starts below 0 first reaches it."""
    if edges[0] > 0:
        return f"under {counts[0]}"
    for (few, short), (more, past) in pairwise(zip(counts, edges, strict=True)):
        if past > 0:
            return f"{few + (more - few) * short / (short - past):.1f}"
    return f"over {counts[-1]}"


def even_fight(part: Comparison, variant: str, key: str) -> Even | None:
    """Read off a straight line between the counts that were swept."""
    line = (part.plan.focused({key: count})[variant] for count in sorted(part.sweep.values[key]))
    # Where most fights are cut off, equal chances of winning and losing mean nothing.
    cells = [cell for cell in dict.fromkeys(line) if key in cell.swept and part.estimate(cell, "p_draw").value < 0.5]
    if not cells:
        return None
    wins, loses = ("p_loss", "p_win") if _of_the_enemy(key) else ("p_win", "p_loss")  # the side that grows
    edges = [part.estimate(cell, wins) - part.estimate(cell, loses) for cell in cells]
    count, least, most = (
        _crossing([cell.swept[key] for cell in cells], [getattr(edge, end) for edge in edges])
        for end in ("value", "high", "low")
    )
    nearest = min(cells, key=lambda cell: abs(edges[cells.index(cell)].value))
    return Even(count, f"{least} to {most}" * (least != most), nearest)
