"""The weapons of an XLSX workbook, from every visible worksheet that has a table of them."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from balance.errors import InputError, quoted
from balance.study.sheets.entry import Entry
from balance.study.sheets.table import table_entries
from balance.study.sheets.typed import cell_text

MOST_UNPACKED = 50_000_000
MOST_CELLS = 2_000_000

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>""")


def workbook_entries(data: bytes) -> Iterator[Entry]:
    try:
        book = CalamineWorkbook.from_filelike(_checked(data))
        tables = {
            sheet.name: _rows(book.get_sheet_by_name(sheet.name))
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        }
    except InputError:
        raise
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError):
        raise InputError("this is not an XLSX workbook, or it is damaged; save it again as XLSX or CSV") from None
    for name, rows in tables.items():
        yield from table_entries(rows, f"worksheet {quoted(name)}, " if len(tables) > 1 else "")


def _checked(data: bytes) -> io.BytesIO:
    """The workbook without its pictures, once it is known to fit in memory."""
    copy, cells = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as unpacked:
        parts = [part for part in packed.infolist() if part.filename.endswith((".xml", ".rels"))]
        if sum(part.file_size for part in parts) > MOST_UNPACKED:
            raise InputError(f"the workbook unpacks to more than the limit of {MOST_UNPACKED / 1e6:g} MB")
        for part in parts:
            with packed.open(part) as stream:
                xml = stream.read(part.file_size)
            cells += _area(xml) if "worksheets/" in part.filename else 0
            if cells > MOST_CELLS:
                raise InputError(
                    f"the workbook spans more than the limit of {MOST_CELLS:,} cells; delete far-off rows and columns"
                )
            unpacked.writestr(part.filename, _failures_as_text(xml))
    copy.seek(0)
    return copy


def _failures_as_text(xml: bytes) -> bytes:
    """Errors such as #REF!, and formulas never worked out, would come as empty cells: bottomless magazines."""
    xml = re.sub(rb'(<c [^<>]*)\bt="e"', rb'\1t="str"', xml)
    unworked = rb'(<c r="\w+"(?: s="\d+")?)><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>'
    return re.sub(unworked, rb'\1 t="str"><v>=\2</v></c>', xml)


def _area(xml: bytes) -> int:
    """How many cells lie between A1 and the farthest filled ones. Each takes memory, filled or not."""
    filled = _FILLED_CELL.findall(xml)
    width = 0
    for letter in max((column for column, _ in filled), key=lambda column: (len(column), column), default=b""):
        width = 26 * width + letter - ord("A") + 1
    return width * max((int(row) for _, row in filled), default=0)


def _rows(sheet: CalamineSheet) -> list[list[str]]:
    rows = [[cell_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():  # a cell merged downwards holds for each row
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows
