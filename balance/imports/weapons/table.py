"""The weapons of a table, among its titles, headings and empty rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from balance.errors import within
from balance.imports.typed import plain
from balance.imports.weapons.entry import BANDS, Cell, Entry
from balance.imports.weapons.headings import Column, cells_of, fields, is_header, read_header
from balance.imports.weapons.ranges import unit_named

Row = Sequence[str]
_FIGURES = ("name", "damage", "dice", "pips", "range", *BANDS, "magazine", "fire")


def table_entries(rows: Sequence[Row], worksheet: str = "") -> Iterator[Entry]:
    columns: dict[str, Column] = {}
    width = last_heading = 0
    section = ""
    for number, row in enumerate(rows, 1):
        if number <= last_heading or not any(row):
            continue
        place = f"{worksheet}row {number}"
        if is_header(row):  # a second table may follow the first, with columns of its own
            if number < len(rows) and not fields(row) & set(BANDS) and fields(rows[number]) >= set(BANDS):
                row, last_heading = _stacked(row, rows[number]), number + 1
            with within(place):
                columns, width, section = read_header(row), len(row), ""
            continue
        cells = cells_of(row, columns)
        if units := _units(cells):
            columns |= {field: columns[field]._replace(unit=unit) for field, unit in units.items()}
        elif columns and (title := section_title(row, columns["name"].at)):
            section = title
        elif any(cells[field].text.strip() for field in _FIGURES if field in cells):
            yield Entry(place, {**cells, "section": Cell("section", section)}, spilling(row, width))


def section_title(row: Row, names_at: int) -> str:
    """The words of a row that only heads the rows below it, such as "Pistols"."""
    filled = {at: text for at, text in enumerate(row) if text.strip(" -:=")}
    title = "".join(filled.values()) if filled.keys() in ({0}, {names_at}) else ""
    return "" if re.search(r"(?i)\dd\b|\bd\d|\dd\d", title) else title


def spilling(row: Row, width: int) -> str:
    if any(text.strip() for text in row[width:]):
        return "it has more cells than there are headings; put quotation marks round a cell that holds a comma"
    return ""


def _units(cells: Mapping[str, Cell]) -> dict[str, str]:
    """The unit of each range column, if this is a row of units under the headings."""
    if any(re.search(r"\d", cells[field].text) for field in ("damage", "dice", "pips") if field in cells):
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
