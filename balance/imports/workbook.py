"""The rows of an XLSX workbook's visible worksheets, as a spreadsheet shows them.

Calamine reads the values. It gives an empty cell for an error and for a formula never worked out, which would be a
bottomless magazine, and it knows nothing of a unit in a number format. So the cells' XML is read for those.
"""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring, iterparse

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from balance.errors import InputError, quoted
from balance.imports.typed import UNSAVED, cell_text

MOST_UNPACKED = 50_000_000
MOST_CELLS = 2_000_000

Spot = tuple[int, int]  # row and column, from 0
_DAMAGED = (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, EOFError, RuntimeError, OSError, LookupError)
_VALUE = "\0"  # stands for the cell's own value, in how a cell is shown
_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|((?i:general)|[0#?@][0#?.,]*)|(.)')


def worksheets(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each, by the words that go before "row 7" in a message."""
    try:
        tables = dict(_tables(_unpacked(data)))
    except InputError:
        raise
    except (*_DAMAGED, ValueError):
        raise InputError("this is not an XLSX workbook, or it is damaged; save it again as XLSX or CSV") from None
    return {f"worksheet {quoted(name)}, " if len(tables) > 1 else "": rows for name, rows in tables.items()}


def _unpacked(data: bytes) -> dict[str, bytes]:
    """The workbook's parts without its pictures, once they are known to fit in memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        parts = [part for part in packed.infolist() if part.filename.endswith((".xml", ".rels"))]
        if sum(part.file_size for part in parts) > MOST_UNPACKED:
            raise InputError(f"the workbook unpacks to more than the limit of {MOST_UNPACKED / 1e6:g} MB")
        return {part.filename.replace("\\", "/"): packed.open(part).read(part.file_size) for part in parts}


def _tables(parts: dict[str, bytes]) -> Iterator[tuple[str, list[list[str]]]]:
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as unpacked:
        for name, xml in parts.items():
            unpacked.writestr(name, xml)
    copy.seek(0)
    book = CalamineWorkbook.from_filelike(copy)
    parts = {name.lower(): xml for name, xml in parts.items()}
    contents = fromstring(parts["xl/workbook.xml"])
    targets = {link.get("Id"): link.get("Target", "") for link in fromstring(parts["xl/_rels/workbook.xml.rels"])}
    paths = {
        sheet.get("name"): posixpath.join("/xl", targets[link].removeprefix("xl/"))[1:].lower()
        for sheet in contents.iterfind("{*}sheets/{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id")
    }
    # A program that writes formulas without working them out asks for that on opening, and may save a 0 for each.
    unworked = any(each.get("fullCalcOnLoad") in ("1", "true") for each in contents.iterfind("{*}calcPr"))
    formats, room = _number_formats(parts.get("xl/styles.xml", b"<none/>")), MOST_CELLS
    for sheet in book.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
            shown, area = _how_shown(parts[paths[sheet.name]], formats, unworked, room)
            room -= area
            yield sheet.name, _rows(book.get_sheet_by_name(sheet.name), shown)


def _number_formats(styles: bytes) -> dict[str, tuple[str, str]]:
    """How each style shows a number and a text, where it adds words to them."""
    root = fromstring(styles)
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/{*}numFmt")}
    shown = {number: _with_words(code) for number, code in codes.items()}
    numbers = (style.get("numFmtId") for style in root.iterfind("{*}cellXfs/{*}xf"))
    return {str(style): shown[number] for style, number in enumerate(numbers) if number in shown}


def _with_words(code: str) -> tuple[str, str]:
    sections = code.split(";")
    if re.search(r"[0#],+(?![0#,])", code):  # shown in thousands: the value itself is not in that unit
        return _VALUE, _VALUE
    number = _section(sections[0]) if "@" not in sections[0] else _VALUE
    if re.search(r"\[[<>=]", code) and len({_section(each).rstrip("s") for each in sections if "0" in each}) > 1:
        number = f"{_VALUE} shown as {code}"  # the unit depends on the value
    return number, _section(sections[-1]) if "@" in sections[-1] else _VALUE


def _section(code: str) -> str:
    parts = _FORMAT_PART.findall(code)
    shown = "".join(
        _VALUE if digits else quote + escaped + unit + other for quote, escaped, unit, digits, other in parts
    )
    return shown if shown.count(_VALUE) == 1 and re.search(r"[^\W\d]|['\"]", shown) else _VALUE


def _how_shown(
    xml: bytes, formats: dict[str, tuple[str, str]], unworked: bool, room: int
) -> tuple[dict[Spot, str], int]:
    """The cells that show more than their value, and how many cells lie between A1 and the farthest filled ones."""
    shown: dict[Spot, str] = {}
    row = height = width = 0
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag.rpartition("}")[2] != "row":
            continue
        row, column = int(element.get("r", row + 1)), 0
        for cell in element:
            row, column = _address(cell.get("r", "")) or (row, column + 1)
            if len(cell):
                height, width = max(height, row), max(width, column)
                as_number, as_text = formats.get(cell.get("s", "0"), (_VALUE, _VALUE))
                text = _failure(cell, unworked) or (as_number if cell.get("t", "n") == "n" else as_text)
                if text != _VALUE:
                    shown[row - 1, column - 1] = text
        if height * width > room:  # each takes memory, filled or not
            raise InputError(
                f"the workbook spans more than the limit of {MOST_CELLS:,} cells; delete far-off rows and columns"
            )
        element.clear()
    return shown, height * width


def _address(reference: str) -> Spot | None:
    letters, column = reference.rstrip("0123456789"), 0
    for letter in letters.upper()[:9]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return (int(reference[len(letters) :]), column) if reference else None


def _failure(cell: Element, unworked: bool) -> str:
    """An error such as #REF!, or a formula with no saved result."""
    parts = {part.tag.rpartition("}")[2]: part.text or "" for part in cell}
    if cell.get("t") == "e":
        return parts.get("v") or "#N/A"
    if "f" not in parts or "is" in parts or parts.get("v", "").strip() not in (("", "0") if unworked else ("",)):
        return ""
    worked_out_empty = (
        cell.get("t") == "str" and "v" in parts and not unworked and ('""' in parts["f"] or not parts["f"])
    )
    return "" if worked_out_empty else f"={parts['f']}{UNSAVED}"


def _rows(sheet: CalamineSheet, shown: dict[Spot, str]) -> list[list[str]]:
    rows = [[cell_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    for (row, column), text in shown.items():
        rows += [[] for _ in range(row + 1 - len(rows))]
        rows[row] += [""] * (column + 1 - len(rows[row]))
        if rows[row][column] or _VALUE not in text:
            rows[row][column] = text.replace(_VALUE, rows[row][column])
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():  # a cell merged downwards holds for each row
        for cells in rows[top + 1 : bottom + 1]:
            cells += [""] * (left - len(cells))
            cells[left : left + 1] = rows[top][left : left + 1] or [""]
    return rows
