"""A report, described once. Every string here is plain text, except a chart's SVG."""

from dataclasses import dataclass, field
from typing import TypeAlias


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1
    new_page: bool = False
    kind: str = "heading"


@dataclass(frozen=True)
class Paragraph:
    text: str
    small: bool = False
    kind: str = "paragraph"


@dataclass(frozen=True)
class Points:
    points: list[str]
    kind: str = "points"


@dataclass(frozen=True)
class Entry:
    """A table's cell, or a line of a legend."""

    text: str
    detail: str = ""  # smaller, under the text
    mark: str = ""  # a variant's marker, as SVG
    tone: str = ""  # good, bad or unsure
    span: int = 1


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[Entry]]
    widths: list[float]  # shares of the page; a column of 1 or less holds figures, and is set to the right
    kind: str = "table"


@dataclass(frozen=True)
class Figure:
    """Small panels that flow two abreast on a page and one abreast on a phone, under one legend."""

    title: str
    caption: str
    panels: list[str]
    legend: list[Entry] = field(default_factory=list)
    kind: str = "figure"


@dataclass(frozen=True)
class Listing:
    text: str
    kind: str = "listing"


Block: TypeAlias = Heading | Paragraph | Points | Table | Figure | Listing


@dataclass(frozen=True)
class Document:
    title: str
    summary: str  # for the index
    blocks: list[Block]


def table(columns: dict[str, float], rows: list[list[Entry | str]]) -> Table:
    entries = [[each if isinstance(each, Entry) else Entry(each) for each in row] for row in rows]
    return Table(list(columns), entries, list(columns.values()))
