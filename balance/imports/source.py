"""What a file or folder holds: tables, documents or plain text. Told by content, since exports come with any name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from balance.errors import InputError
from balance.files import IsHeading, as_text, has_heading, read_bytes, read_rows
from balance.imports.documents import Document, is_json, json_documents, yaml_documents
from balance.imports.folder import LEVEL_DB, YAML_SUFFIXES, folder_documents, in_level_db

MOST_BYTES = 10_000_000

_YAML_START = re.compile(r"(?:\s*+#.*+)*+\s*+(?:---|%YAML|- |[\w.\"' -]++:\s)")
_YAML_LINE = re.compile(r"(?m)^[ -]*+(?:(?:system|data): *\r?$|damage:\s)|[{,] ?damage: |\{name: ")


@dataclass(frozen=True)
class Source:
    tables: Mapping[str, Sequence[Sequence[str]]] = field(default_factory=dict)  # by what goes before "row 7"
    documents: Sequence[Document] = ()
    text: str = ""


def read_source(path: Path, is_heading: IsHeading) -> Source:
    """Errors don't name the path: wrap the call in `within(path)`."""
    try:
        if in_level_db(path):
            raise InputError(LEVEL_DB)
        if path.is_dir():
            return Source(documents=folder_documents(path, MOST_BYTES))
    except OSError as error:
        raise InputError(f"the file can't be read: {error.strerror}") from None
    data = read_bytes(path, MOST_BYTES)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old XLS workbook, or has a password; save it as XLSX or CSV, with no password")
    if data.startswith(b"PK\x03\x04"):
        from balance.imports.workbook import worksheets

        return Source(tables=worksheets(data))
    return text_source(as_text(data), is_heading, path.suffix.lower() in YAML_SUFFIXES)


def text_source(text: str, is_heading: IsHeading, named_yaml: bool = False) -> Source:
    if is_json(text):
        return Source(documents=json_documents(text))
    if has_heading(text, is_heading):
        return table_source(text, is_heading)
    if named_yaml or (_YAML_START.match(text) and _YAML_LINE.search(text)):
        return Source(documents=yaml_documents(text))
    return Source(text=text)


def table_source(text: str, is_heading: IsHeading) -> Source:
    return Source(tables={"": read_rows(text.rstrip(",;\t\r\n"), is_heading)})  # Excel can save a million empty rows
