"""Files as editors and spreadsheets save them: bytes into text, and text into rows."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from balance.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Notepad and Excel write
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


def decode_text(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # With no sample to judge the text by, it takes the first that fits. It would read "Gun™" in UTF-8 as Windows-1252.
    found = from_bytes(data, cp_isolation=_ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False).best()
    if found is None:
        raise InputError("this is not a text file, or it is damaged; save it as UTF-8 text")
    return str(found)


def read_text(path: Path, most_bytes: int) -> str:
    """A text file, in UTF-8, UTF-16 or Windows-1252. Errors don't name it: wrap the call in `within(path)`."""
    return decode_text(read_bytes(path, most_bytes))


def has_heading(text: str, is_heading: IsHeading) -> bool:
    """Whether a text is a table, going by its first rows."""
    return any(any(map(is_heading, _read_first_rows(text, separator))) for separator in _SEPARATORS)


def read_rows(text: str, is_heading: IsHeading = lambda row: False) -> list[list[str]]:
    """The rows of a CSV or TSV file. Empty rows stay, so that rows count as they do in a spreadsheet."""

    def fit(separator: str) -> tuple[bool, int]:
        rows = _read_first_rows(text, separator)
        return any(map(is_heading, rows)), sum(len(row) > 1 for row in rows)

    if hint := re.match(r'"?sep=([^\r\n" ])"?[,;\t]*(\r\n?|\n)', text, re.IGNORECASE):  # Excel hides this line
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = max(_SEPARATORS, key=fit)
    lines = io.StringIO(_quote_nicknames(text, separator), newline="")
    rows: list[list[str]] = []
    try:
        # Strictly, since a quotation mark left open would swallow the rows after it.
        rows.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise InputError(
            f'row {len(rows) + 1}: a cell starts with a quotation mark (") but does not end with one, or is too long'
        ) from None
    return rows


def _read_first_rows(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text[:_SAMPLE], newline="")
    return list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), 1000))


def _quote_nicknames(text: str, separator: str) -> str:
    """With quotation marks round each cell such as `"Big" Bertha`, whose own are part of its text."""
    end = re.escape(separator) + r"\r\n"
    cell = rf'(?<![^{end}]) *+(?:("(?:[^"]++|"")*+") *(?![^{end}])|("[^"{end}]*+"[^{end}]*))'
    return re.sub(cell, lambda match: match[1] or '"{}"'.format(match[2].replace('"', '""')), text)
