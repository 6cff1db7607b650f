"""Draw a pool's total, not its dice: inverse CDF through a lookup table."""

from collections.abc import Sequence

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import Array

DRAW_BITS = 32
CELL_BITS = 14  # a row stays in the fastest cache, and about 1 draw in 300 needs a search
_SHIFT = DRAW_BITS - CELL_BITS


class Table:
    """Turns 32-bit draws into totals, for several distributions: its rows."""

    def __init__(self, rows: Sequence[Array]) -> None:
        edges = [np.rint(np.cumsum(row / row.sum()) * 2.0**DRAW_BITS).astype(np.int64) for row in rows]
        self._edges = np.concatenate([own + (row << DRAW_BITS) for row, own in enumerate(edges)])
        self._starts = np.cumsum([0, *map(len, edges)])
        self._cells = np.concatenate([self._cells_of(own) for own in edges])

    @staticmethod
    def _cells_of(edges: Array) -> Array:
        """The total for each cell of draws, or -1 where the total changes inside the cell."""
        cells = np.repeat(np.arange(len(edges), dtype=np.int16), np.diff(edges >> _SHIFT, prepend=0).clip(0))
        cells[edges[edges % (1 << _SHIFT) > 0] >> _SHIFT] = -1
        return cells

    def totals(self, draws: Array, row: PerTrial = 0) -> Array:
        cells = draws >> _SHIFT
        if mixed := isinstance(row, np.ndarray):
            row = row.astype(np.int32, copy=False)
            totals = self._cells.take(cells.view(np.int32) + (row << CELL_BITS), mode="wrap")
        else:
            totals = self._cells[int(row) << CELL_BITS :].take(cells, mode="wrap")
        unsure = (totals < 0).nonzero()[0]
        rows = row[unsure].astype(np.int64) if mixed else np.int64(row)
        totals[unsure] = self._edges.searchsorted(draws[unsure] + (rows << DRAW_BITS), "right") - self._starts[rows]
        return totals.astype(np.int32)
