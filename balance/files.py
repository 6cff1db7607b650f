"""Files as editors and spreadsheets save them: bytes into text, and text into rows."""

import csv
import io
import re
from pathlib import Path

from balance.errors import InputError

# What Notepad and Excel write round the world. With DOS and old Mac code pages in the running, a lone accent misleads.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030", "big5"),
)
_SAMPLE = 20_000  # characters that are enough to tell the separator by


def read_bytes(path: Path, most_bytes: int) -> bytes:
    """The whole of a file. Errors don't name it: wrap the call in `within(path)`."""
    try:
        if path.is_dir():
            raise InputError("this is a folder, not a file")
        if not path.exists():
            raise InputError("there is no such file")
        if not path.is_file():  # a pipe or a device may never end
            raise InputError("this is not a regular file")
        if path.stat().st_size > most_bytes:
            limit = f"{most_bytes / 1e6:g} MB" if most_bytes >= 1e6 else f"{most_bytes:,} bytes"
            raise InputError(f"the file is larger than the limit of {limit}")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"the file can't be read: {error.strerror}") from None


def as_text(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, prefer_superset=True)
    try:
        if found["encoding"]:
            return data.decode(found["encoding"]).lstrip("\ufeff")
    except UnicodeError:
        pass
    raise InputError("this is not a text file, or it is damaged; save it as UTF-8 text")


def read_text(path: Path, most_bytes: int) -> str:
    """A text file, in whatever encoding. Errors don't name it: wrap the call in `within(path)`."""
    return as_text(read_bytes(path, most_bytes))


def read_rows(text: str) -> list[list[str]]:
    """The rows of a CSV or TSV file. Empty rows stay, so that rows count as they do in a spreadsheet."""
    import clevercsv

    separators = [",", ";", "\t", "|"]
    if hint := re.match(r'"?sep=([^\r\n"])"?[,;\t]*(\r\n?|\n)', text, re.IGNORECASE):  # Excel hides this line
        separators, text = [hint[1]], text[hint.end() :]
    dialect = clevercsv.Detector().detect(text[:_SAMPLE].replace("\0", ""), delimiters=separators)
    separator = (dialect and dialect.delimiter) or separators[0]
    rows: list[list[str]] = []
    try:
        # Strictly, since a quotation mark left open would swallow the rows after it.
        rows.extend(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise InputError(
            f'row {len(rows) + 1}: a cell starts with a quotation mark (") but does not end with one, or is too long'
        ) from None
    return rows
