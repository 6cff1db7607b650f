"""The pieces of a written rule's example table that are the same in every game."""

from collections.abc import Mapping
from itertools import groupby

from balance.engine.rule import ExampleTable


def make_table(caption: str, by: str, rows: Mapping[int, Mapping[str, str]]) -> ExampleTable:
    """Neighbouring rows that say the same are joined. An empty row is one where a formula passed a limit."""
    lines, columns = [], next((tuple(row) for row in rows.values() if row), ("hits",))
    for cells, same in groupby(rows, key=lambda number: tuple(rows[number].values())):
        numbers = list(same)
        lines.append((describe_span(numbers[0], numbers[-1]), *(cells or ["past a limit"] * len(columns))))
    return ExampleTable(caption, (by, *columns), tuple(lines))


def describe_span(low: object, high: object) -> str:
    return str(low) if low == high else f"{low} to {high}"
