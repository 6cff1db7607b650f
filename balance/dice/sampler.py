"""Draw a pool's total, not its dice: inverse CDF through a lookup table."""

from collections.abc import Callable, Sequence

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import Array

# A draw has 32 bits. Its first 14 pick a cell of the table, which stays in the fastest cache and settles all but
# about 1 draw in 300. Only those few need their last 16 bits, and a search.
DRAW_BITS, LEADING_BITS, CELL_BITS = 32, 16, 14
_SHIFT = DRAW_BITS - CELL_BITS


class Table:
    """Turns draws into totals, for several distributions: its rows."""

    def __init__(self, rows: Sequence[Array]) -> None:
        edges = [np.rint(np.cumsum(row / row.sum()) * 2.0**DRAW_BITS).astype(np.int64) for row in rows]
        self._edges = np.concatenate([own + (row << DRAW_BITS) for row, own in enumerate(edges)])
        self._starts = np.cumsum([0, *map(len, edges)])
        self._cells = np.concatenate([self._cells_of(own) for own in edges])
        self._place_type = np.min_scalar_type(len(self._cells) - 1)

    @staticmethod
    def _cells_of(edges: Array) -> Array:
        """The total for each cell of draws, or -1 where the total changes inside the cell."""
        widths = np.diff(edges >> _SHIFT, prepend=0).clip(0).astype(np.intp)
        cells = np.repeat(np.arange(len(edges), dtype=np.int16), widths)
        cells[edges[edges % (1 << _SHIFT) > 0] >> _SHIFT] = -1
        return cells

    def totals(self, leading: Array, trailing: Callable[[Array], Array], row: PerTrial = 0) -> Array:
        """`leading` is each draw's first 16 bits, and `trailing` gives the last 16 of those asked for.

        Totals are 16-bit, since a block's time goes on moving its arrays through the cache.
        """
        cells = leading >> (LEADING_BITS - CELL_BITS)
        if mixed := isinstance(row, np.ndarray):
            places = row.astype(self._place_type)
            places <<= CELL_BITS
            places |= cells
            totals = self._cells.take(places, mode="wrap")
        else:
            totals = self._cells[int(row) << CELL_BITS :].take(cells, mode="wrap")
        unsure = (totals < 0).nonzero()[0]
        rows = row[unsure].astype(np.int64) if mixed else np.int64(row)
        draws = (((rows << LEADING_BITS) + leading[unsure]) << (DRAW_BITS - LEADING_BITS)) + trailing(unsure)
        totals[unsure] = self._edges.searchsorted(draws, "right") - self._starts[rows]
        return totals
