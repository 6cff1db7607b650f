"""A chart: rows of plain values, looked up by one number."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.dice.codes import DieCode, PerTrial
from balance.errors import InputError, quoted, suggestion, within
from balance.formula import Sort
from balance.house.values import LARGEST, kind_of, named_table, sort_of
from balance.kinds import Whole

MOST_ROWS = 100
_EXAMPLE = '{ from = 0, bonus = "+1" }'


@dataclass(frozen=True)
class Chart:
    starts: tuple[int, ...]
    columns: tuple[tuple[str, tuple[Any, ...]], ...]  # each one's values are of one sort

    @classmethod
    def read(cls, tables: Any) -> "Chart":
        if not isinstance(tables, list | tuple) or not tables:
            raise InputError(f"expected a list of rows, such as [{_EXAMPLE}], not {quoted(tables)}")
        if len(tables) > MOST_ROWS:
            raise InputError(f"it has {len(tables):,} rows, past the limit of {MOST_ROWS}")
        rows: list[dict[str, Any]] = []
        for number, table in enumerate(tables, 1):
            with within(f"row {number}"):
                rows.append(_row(named_table(table, _EXAMPLE), rows[-1] if rows else None))
        columns = ((name, _alike([row[name] for row in rows])) for name in rows[0] if name != "from")
        return cls(tuple(row["from"] for row in rows), tuple(columns))

    @property
    def sorts(self) -> dict[str, Sort]:
        return {name: sort_of(values[0]) for name, values in self.columns}

    def look_up(self, number: PerTrial) -> dict[str, PerTrial]:
        """The columns of the last row that the number reaches or, below them all, of the first."""
        row = np.zeros(np.shape(number), np.uint8)
        for start in self.starts[1:]:
            row += number >= start
        return {name: _taken(values, row) for name, values in self.columns}


def _row(cells: dict[str, Any], above: dict[str, Any] | None) -> dict[str, Any]:
    if "from" not in cells or len(cells) < 2:
        raise InputError(f"a row needs `from` and at least one column, as in {_EXAMPLE}")
    row = {}
    for name, value in cells.items():
        if above and name not in above:
            raise InputError(f"the rows above have no column {quoted(name)}. {suggestion(name, above)}")
        with within(f"{name} = {quoted(value)}"):
            row[name] = (Whole(-LARGEST, LARGEST) if name == "from" else kind_of(value)).read(value)
    if missing := [name for name in above or () if name not in row]:
        raise InputError(f"it has no {quoted(missing[0])}; every row needs the same columns")
    if above and row["from"] <= above["from"]:
        raise InputError(f"from = {row['from']}: not above the row before, which has {above['from']}; rows must rise")
    return row


def _alike(values: list[Any]) -> tuple[Any, ...]:
    """Among die codes a number is pips, and among numbers true is 1."""
    sorts = set(map(sort_of, values))
    if Sort.CODE in sorts:
        return tuple(each if isinstance(each, DieCode) else DieCode(0, int(each)) for each in values)
    return tuple(map(int, values) if Sort.NUMBER in sorts else values)


def _taken(values: tuple[Any, ...], row: PerTrial) -> PerTrial:
    if len(set(values)) == 1 or not row.ndim:
        return values[0 if row.ndim else row]
    if isinstance(values[0], DieCode):
        dice, pips = zip(*((each.dice, each.pips) for each in values), strict=True)
        return DieCode(_taken(dice, row), _taken(pips, row))
    return np.array(values, bool if isinstance(values[0], bool) else np.int32).take(row)
