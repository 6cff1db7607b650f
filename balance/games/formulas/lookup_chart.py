"""A chart: rows of plain values, looked up by one number."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.dice.codes import DieCode, PerTrial
from balance.dice.pools import Array
from balance.errors import InputError, at_key, quote_value, suggest_word, within
from balance.formula import Sort
from balance.games.formulas.values import LARGEST, find_kind, find_sort, read_names
from balance.kinds import Whole

MOST_ROWS = 100
_EXAMPLE = '{ from = 0, bonus = "+1" }'


@dataclass(frozen=True)
class LookupChart:
    starts: tuple[int, ...]
    columns: tuple[tuple[str, tuple[Any, ...]], ...]  # each one's values are of one sort

    @classmethod
    def read(cls, tables: Any) -> "LookupChart":
        if not isinstance(tables, list | tuple) or not tables:
            raise InputError(f"expected a list of rows, such as [{_EXAMPLE}], not {quote_value(tables)}")
        if len(tables) > MOST_ROWS:
            raise InputError(f"it has {len(tables):,} rows, past the limit of {MOST_ROWS}")
        rows: list[dict[str, Any]] = []
        for number, table in enumerate(tables, 1):
            with within(f"row {number}"):
                rows.append(_read_row(read_names(table, _EXAMPLE), rows[-1] if rows else None))
        columns = ((name, _make_alike([row[name] for row in rows])) for name in rows[0] if name != "from")
        return cls(tuple(row["from"] for row in rows), tuple(columns))

    @property
    def sorts(self) -> dict[str, Sort]:
        return {name: find_sort(values[0]) for name, values in self.columns}

    def look_up(self, number: PerTrial) -> dict[str, Any]:
        """The columns of the last row that the number reaches or, below them all, of the first."""
        row = np.zeros(np.shape(number), np.uint8)
        for start in self.starts[1:]:
            row += number >= start
        return {name: _take_rows(values, row) for name, values in self.columns}


def _read_row(cells: dict[str, Any], above: dict[str, Any] | None) -> dict[str, Any]:
    if "from" not in cells or len(cells) < 2:
        raise InputError(f"a row needs `from` and at least one column, as in {_EXAMPLE}")
    row = {}
    for name, value in cells.items():
        if above and name not in above:
            raise InputError(f"the rows above have no column {quote_value(name)}. {suggest_word(name, above)}")
        with within(at_key(name, value)):
            row[name] = (Whole(-LARGEST, LARGEST) if name == "from" else find_kind(value)).read(value)
    if missing := [name for name in above or () if name not in row]:
        raise InputError(f"it has no {quote_value(missing[0])}; every row needs the same columns")
    if above and row["from"] <= above["from"]:
        raise InputError(
            f"from = {row['from']}: not above the row before, which has {above['from']}; rows must rise", key="from"
        )
    return row


def _make_alike(values: list[Any]) -> tuple[Any, ...]:
    """Among die codes a number is pips, and among numbers true is 1."""
    sorts = set(map(find_sort, values))
    if Sort.CODE in sorts:
        return tuple(each if isinstance(each, DieCode) else DieCode(0, int(each)) for each in values)
    return tuple(map(int, values) if Sort.NUMBER in sorts else values)


def _take_rows(values: tuple[Any, ...], row: Array) -> Any:
    if len(set(values)) == 1 or not row.ndim:
        return values[0 if row.ndim else row]
    if isinstance(values[0], DieCode):
        dice, pips = zip(*((each.dice, each.pips) for each in values), strict=True)
        return DieCode(_take_rows(dice, row), _take_rows(pips, row))
    return np.array(values, bool if isinstance(values[0], bool) else np.int32).take(row)
