"""How many make an even fight: where, along a swept headcount, a side loses as often as it wins."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from balance.analysis.comparison import Comparison
from balance.engine.metrics import ENEMY
from balance.study.cell import Cell
from balance.study.keypaths import split_path
from balance.study.metrics import THEIRS


@dataclass(frozen=True)
class Crossing:
    count: float
    beyond: int = 0  # 1 if it lies over this count, the greatest swept, and -1 if under the least

    @property
    def size(self) -> float:
        """To sort by. Counts that read alike are level."""
        return round(self.count, 1) + self.beyond / 2


@dataclass(frozen=True)
class Even:
    count: Crossing
    least: Crossing  # the ends of its interval
    most: Crossing
    nearest: Cell


def _is_of_the_enemy(key: str) -> bool:
    return key == "targets" or split_path(key)[0] == ENEMY


def find_headcount_key(part: Comparison) -> str | None:
    """The swept key that sets how many fight, if the targets fire back."""
    counts = (
        key for key in part.sweep.shared if key in ("targets", THEIRS + "targets") or split_path(key)[2] == "count"
    )
    keys = [
        key
        for key in counts
        if len(part.sweep.values[key]) > 1 and split_path(key)[2] not in part.plan.cells[0].catalogue.hidden
    ]
    keys.sort(key=lambda key: not _is_of_the_enemy(key))
    return keys[0] if keys and part.plan.merit == "p_win" else None


def _find_crossing(counts: Sequence[int], edges: Sequence[float]) -> Crossing:
    """Where a line that starts below 0 first reaches it."""
    if edges[0] > 0:
        return Crossing(counts[0], beyond=-1)
    for (few, short), (more, past) in pairwise(zip(counts, edges, strict=True)):
        if past > 0:
            return Crossing(few + (more - few) * short / (short - past))
    return Crossing(counts[-1], beyond=1)


def find_even_fight(part: Comparison, variant: str, key: str) -> Even | None:
    """Read off a straight line between the counts that were swept."""
    line = (part.plan.find_focused_cells({key: count})[variant] for count in sorted(part.sweep.values[key]))
    # Where most fights are cut off, equal chances of winning and losing mean nothing.
    cells = [cell for cell in dict.fromkeys(line) if key in cell.swept and part.estimate(cell, "p_draw").value < 0.5]
    if not cells:
        return None
    wins, loses = ("p_loss", "p_win") if _is_of_the_enemy(key) else ("p_win", "p_loss")  # the side that grows
    edges = [part.estimate(cell, wins) - part.estimate(cell, loses) for cell in cells]
    count, least, most = (
        _find_crossing([cell.swept[key] for cell in cells], [getattr(edge, end) for edge in edges])
        for end in ("value", "high", "low")
    )
    nearest = min(cells, key=lambda cell: abs(edges[cells.index(cell)].value))
    return Even(count, least, most, nearest)
