"""Draw a pool's total, not its dice: inverse CDF through a lookup table."""

from collections.abc import Sequence

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import Array

# A draw has 32 bits. Its first 14 pick a cell of the table, which stays in the fastest cache and settles all but
# about 1 draw in 300. Only those few need a search.
DRAW_BITS, CELL_BITS = 32, 14
_SHIFT = DRAW_BITS - CELL_BITS


class Sampler:
    """Turns draws into totals, for several distributions: its rows."""

    def __init__(self, rows: Sequence[Array]) -> None:
        edges = [np.rint(np.cumsum(row / row.sum()) * 2.0**DRAW_BITS).astype(np.int64) for row in rows]
        self._own_edges = [own.view(np.uint64) for own in edges]
        self._edges = np.concatenate([own + (row << DRAW_BITS) for row, own in enumerate(edges)])
        self._starts = np.cumsum([0, *map(len, edges)])
        self._cells = np.concatenate([self._build_cells(own) for own in edges])

    @staticmethod
    def _build_cells(edges: Array) -> Array:
        """The total for each cell of draws, or -1 where the total changes inside the cell."""
        widths = np.diff(edges >> _SHIFT, prepend=0).clip(0).astype(np.intp)
        cells = np.repeat(np.arange(len(edges), dtype=np.int16), widths)
        cells[edges[edges % (1 << _SHIFT) > 0] >> _SHIFT] = -1
        return cells

    def look_up_totals(self, draws: Array, row: PerTrial = 0) -> Array:
        """`draws` are unsigned numbers of 32 or 64 bits, of which the first 32 count.

        Totals are 16-bit, since a block's time goes on moving its arrays through the cache.
        """
        spare = 8 * draws.itemsize - DRAW_BITS
        cells: Array = (draws >> (spare + _SHIFT)).view(np.int64 if spare else np.int32)
        if not isinstance(row, np.ndarray):
            totals = self._cells[int(row) << CELL_BITS :].take(cells.astype(np.intp, copy=False), mode="wrap")
            if len(unsure := (totals < 0).nonzero()[0]):
                totals[unsure] = self._own_edges[row].searchsorted(draws[unsure] >> spare, "right")
            return totals
        cells += np.left_shift(row, CELL_BITS, dtype=cells.dtype)
        totals = self._cells.take(cells.astype(np.intp, copy=False), mode="wrap")
        if len(unsure := (totals < 0).nonzero()[0]):
            rows = row[unsure].astype(np.int64)
            places = (rows << DRAW_BITS) + (draws[unsure] >> spare).astype(np.int64)
            totals[unsure] = self._edges.searchsorted(places, "right") - self._starts[rows]
        return totals


class _EvenOdds(Sampler):
    """Row n gives 0 to n, which needs no table."""

    def __init__(self) -> None:
        pass

    def look_up_totals(self, draws: Array, row: PerTrial = 0) -> Array:
        shares = (draws >> 8 * draws.itemsize - DRAW_BITS).astype(np.uint64, copy=False)
        shares *= np.asarray(row + 1, np.uint64)
        return (shares >> DRAW_BITS).astype(np.int16)


EVEN_ODDS = _EvenOdds()
