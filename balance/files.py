"""Files as editors and spreadsheets save them: bytes into text, and text into rows."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from balance.errors import InputError

# What Notepad and Excel write round the world. A code page is only a guess, and may get a few accents wrong.
# With DOS and old Mac code pages in the running, a lone accent misleads.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030", "big5"),
)
# chardet would take a title such as "BMG" or "MZ" for the mark of a binary file, and a lone "à" for a Russian word.
_MISLEADING = re.compile(rb'\A[A-Z]{2}|(?<=[\s",;])[\xe0\xe8\xe9](?= )')
_SAMPLE = 20_000  # characters that are enough to tell the separator by
_SEPARATORS = "\t;|,"  # of equals the comma comes last, since cells hold it most often

IsHeading = Callable[[Sequence[str]], bool]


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

    telling = _MISLEADING.sub(b"", data)
    found = chardet.detect(telling, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, prefer_superset=True)
    try:
        if found["encoding"]:
            return data.decode(found["encoding"]).lstrip("\ufeff")
    except UnicodeError:
        pass
    raise InputError("this is not a text file, or it is damaged; save it as UTF-8 text")


def read_text(path: Path, most_bytes: int) -> str:
    """A text file, in whatever encoding. Errors don't name it: wrap the call in `within(path)`."""
    return as_text(read_bytes(path, most_bytes))


def has_heading(text: str, is_heading: IsHeading) -> bool:
    """Whether a text is a table, going by its first rows."""
    return any(any(map(is_heading, _first_rows(text, separator))) for separator in _SEPARATORS)


def read_rows(text: str, is_heading: IsHeading = lambda row: False) -> list[list[str]]:
    """The rows of a CSV or TSV file. Empty rows stay, so that rows count as they do in a spreadsheet."""

    def fit(separator: str) -> tuple[bool, int]:
        rows = _first_rows(text, separator)
        return any(map(is_heading, rows)), sum(len(row) > 1 for row in rows)

    if hint := re.match(r'"?sep=([^\r\n" ])"?[,;\t]*(\r\n?|\n)', text, re.IGNORECASE):  # Excel hides this line
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = max(_SEPARATORS, key=fit)
    lines = io.StringIO(_nicknames_quoted(text, separator), newline="")
    rows: list[list[str]] = []
    try:
        # Strictly, since a quotation mark left open would swallow the rows after it.
        rows.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise InputError(
            f'row {len(rows) + 1}: a cell starts with a quotation mark (") but does not end with one, or is too long'
        ) from None
    return rows


def _first_rows(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text[:_SAMPLE], newline="")
    return list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), 1000))


def _nicknames_quoted(text: str, separator: str) -> str:
    """With quotation marks round each cell such as `"Big" Bertha`, whose own are part of its text."""
    end = re.escape(separator) + r"\r\n"
    cell = rf'(?<![^{end}]) *+(?:("(?:[^"]++|"")*+") *(?![^{end}])|("[^"{end}]*+"[^{end}]*))'
    return re.sub(cell, lambda match: match[1] or '"{}"'.format(match[2].replace('"', '""')), text)
