"""Read the rows of an XLSX workbook's visible worksheets, as a spreadsheet displays them.

Calamine reads the values. It gives an empty cell for an error and for a formula with no saved result, which would be
read as a bottomless magazine, and it ignores a unit in a number format. So the cells' XML is read for those.

A "template" here is the text that a cell displays, with `_VALUE` in place of the cell's own value.
"""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring, iterparse

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from balance.errors import InputError, quote_value
from balance.imports.text import UNSAVED, format_cell

MOST_UNPACKED = 50_000_000
MOST_CELLS = 2_000_000

CellPosition = tuple[int, int]  # row and column, from 0
_DAMAGED = (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, EOFError, RuntimeError, OSError, LookupError)
_VALUE = "\0"  # stands for the cell's own value in a template
_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|((?i:general)|[0#?@][0#?.,]*)|(.)')


def read_worksheets(data: bytes) -> dict[str, list[list[str]]]:
    """Return each worksheet's rows, keyed by the words that go before "row 7" in a message."""
    try:
        tables = dict(_read_tables(_unzip(data)))
    except InputError:
        raise
    except (*_DAMAGED, ValueError):
        raise InputError("this is not an XLSX workbook, or it is damaged; save it again as XLSX or CSV") from None
    return {f"worksheet {quote_value(name)}, " if len(tables) > 1 else "": rows for name, rows in tables.items()}


def _unzip(data: bytes) -> dict[str, bytes]:
    """Return the workbook's XML parts by name, after checking that they fit in memory. Pictures are skipped."""
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        parts = [part for part in packed.infolist() if part.filename.endswith((".xml", ".rels"))]
        if sum(part.file_size for part in parts) > MOST_UNPACKED:
            raise InputError(f"the workbook unpacks to more than the limit of {MOST_UNPACKED / 1e6:g} MB")
        return {part.filename.replace("\\", "/"): packed.open(part).read(part.file_size) for part in parts}


def _read_tables(parts: dict[str, bytes]) -> Iterator[tuple[str, list[list[str]]]]:
    """Yield the name and the rows of each visible worksheet."""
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
    # A program that writes formulas without calculating them sets this flag, and may save a 0 for each.
    uncalculated = any(each.get("fullCalcOnLoad") in ("1", "true") for each in contents.iterfind("{*}calcPr"))
    formats, cells_left = _read_number_formats(parts.get("xl/styles.xml", b"<none/>")), MOST_CELLS
    for sheet in book.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
            templates, area = _find_templates(parts[paths[sheet.name]], formats, uncalculated, cells_left)
            cells_left -= area
            yield sheet.name, _read_rows(book.get_sheet_by_name(sheet.name), templates)


def _read_number_formats(styles: bytes) -> dict[str, tuple[str, str]]:
    """Return the templates for a number and for text, for each cell style that has a custom format."""
    root = fromstring(styles)
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/{*}numFmt")}
    templates = {number: _parse_format(code) for number, code in codes.items()}
    numbers = (style.get("numFmtId") for style in root.iterfind("{*}cellXfs/{*}xf"))
    return {str(style): templates[number] for style, number in enumerate(numbers) if number in templates}


def _parse_format(code: str) -> tuple[str, str]:
    """Turn a format code such as `0 "m"` into a template for numbers and a template for text."""
    sections = code.split(";")
    if re.search(r"[0#],+(?![0#,])", code):  # shown in thousands: the value itself is not in that unit
        return _VALUE, _VALUE
    number = _parse_format_section(sections[0]) if "@" not in sections[0] else _VALUE
    if (
        re.search(r"\[[<>=]", code)
        and len({_parse_format_section(each).rstrip("s") for each in sections if "0" in each}) > 1
    ):
        number = f"{_VALUE} shown as {code}"  # the unit depends on the value
    return number, _parse_format_section(sections[-1]) if "@" in sections[-1] else _VALUE


def _parse_format_section(code: str) -> str:
    """Turn one section of a format code into a template, which is just the value unless it adds a word or unit."""
    parts = _FORMAT_PART.findall(code)
    template = "".join(
        _VALUE if digits else quote + escaped + unit + other for quote, escaped, unit, digits, other in parts
    )
    return template if template.count(_VALUE) == 1 and re.search(r"[^\W\d]|['\"]", template) else _VALUE


def _find_templates(
    xml: bytes, formats: dict[str, tuple[str, str]], uncalculated: bool, cells_left: int
) -> tuple[dict[CellPosition, str], int]:
    """Return the templates of the cells that display more than their value, and the worksheet's area.

    The area is the number of cells from A1 to the farthest filled row and column.
    """
    templates: dict[CellPosition, str] = {}
    row = height = width = 0
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag.rpartition("}")[2] != "row":
            continue
        row, column = int(element.get("r", row + 1)), 0
        for cell in element:
            row, column = _parse_reference(cell.get("r", "")) or (row, column + 1)
            if len(cell):
                height, width = max(height, row), max(width, column)
                as_number, as_text = formats.get(cell.get("s", "0"), (_VALUE, _VALUE))
                text = _describe_failure(cell, uncalculated) or (as_number if cell.get("t", "n") == "n" else as_text)
                if text != _VALUE:
                    templates[row - 1, column - 1] = text
        if height * width > cells_left:  # each takes memory, filled or not
            raise InputError(
                f"the workbook spans more than the limit of {MOST_CELLS:,} cells; delete far-off rows and columns"
            )
        element.clear()
    return templates, height * width


def _parse_reference(reference: str) -> CellPosition | None:
    """Turn a reference such as "C7" into its row and column, both counted from 1."""
    letters, column = reference.rstrip("0123456789"), 0
    for letter in letters.upper()[:9]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return (int(reference[len(letters) :]), column) if reference else None


def _describe_failure(cell: Element, uncalculated: bool) -> str:
    """Return the text for an error such as #REF! or a formula with no saved result, or "" for a sound cell."""
    parts = {part.tag.rpartition("}")[2]: part.text or "" for part in cell}
    if cell.get("t") == "e":
        return parts.get("v") or "#N/A"
    if "f" not in parts or "is" in parts or parts.get("v", "").strip() not in (("", "0") if uncalculated else ("",)):
        return ""
    result_is_empty = (
        cell.get("t") == "str" and "v" in parts and not uncalculated and ('""' in parts["f"] or not parts["f"])
    )
    return "" if result_is_empty else f"={parts['f']}{UNSAVED}"


def _read_rows(sheet: CalamineSheet, templates: dict[CellPosition, str]) -> list[list[str]]:
    """Return the worksheet's cells as text, with the templates applied and merged cells filled downwards."""
    rows = [[format_cell(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    for (row, column), text in templates.items():
        rows += [[] for _ in range(row + 1 - len(rows))]
        rows[row] += [""] * (column + 1 - len(rows[row]))
        if rows[row][column] or _VALUE not in text:
            rows[row][column] = text.replace(_VALUE, rows[row][column])
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():  # a cell merged downwards holds for each row
        for cells in rows[top + 1 : bottom + 1]:
            cells += [""] * (left - len(cells))
            cells[left : left + 1] = rows[top][left : left + 1] or [""]
    return rows
