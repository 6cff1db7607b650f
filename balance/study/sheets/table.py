"""The weapons of a table, among its titles, headings and empty rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from balance.errors import within
from balance.study.sheets.entry import BANDS, Cell, Entry
from balance.study.sheets.headings import Column, fields, is_header, read_header
from balance.study.sheets.ranges import unit_named
from balance.study.sheets.typed import plain

Row = Sequence[str]


def table_entries(rows: Sequence[Row], worksheet: str = "") -> Iterator[Entry]:
    columns: dict[str, Column] = {}
    width = last_heading = 0
    for number, row in enumerate(rows, 1):
        if number <= last_heading or not any(row):
            continue
        place = f"{worksheet}row {number}"
        if is_header(row):  # a second table may follow the first, with columns of its own
            if number < len(rows) and not fields(row) & set(BANDS) and fields(rows[number]) >= set(BANDS):
                row, last_heading = _stacked(row, rows[number]), number + 1
            with within(place):
                columns, width = read_header(row), len(row)
            continue
        cells = {
            field: Cell(column.heading, row[column.at] if column.at < len(row) else "", column.unit)
            for field, column in columns.items()
        }
        if units := _units(cells):
            columns |= {field: columns[field]._replace(unit=unit) for field, unit in units.items()}
        elif any(cell.text.strip() for cell in cells.values()):
            spills = any(text.strip() for text in row[width:])
            fault = "it has more cells than there are headings; put quotation marks round a cell that holds a comma"
            yield Entry(place, cells, fault if spills else "")


def _units(cells: Mapping[str, Cell]) -> dict[str, str]:
    """The unit of each range column, if this is a row of units under the headings."""
    if not cells or re.search(r"\d", cells["damage" if "damage" in cells else "dice"].text):
        return {}
    units = {field: unit_named(plain(cells[field].text)) for field in ("range", *BANDS) if field in cells}
    return {field: unit for field, unit in units.items() if unit}


def _stacked(upper: Row, lower: Row) -> list[str]:
    """One row of headings from two, where "Range (km)" spans "Short", "Medium" and "Long"."""
    headings, span = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        span = re.sub(r"[()\[\]]", "", above) or span
        headings.append(f"{below} ({span})" if fields([below]) & set(BANDS) else above or below)
    return headings
