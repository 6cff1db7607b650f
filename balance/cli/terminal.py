"""Tables in the terminal. Users' text is never read as markup."""

import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text


def print_table(
    columns: Sequence[str], rows: Iterable[Sequence[object]], *, title: str = "", prose: bool = False
) -> None:
    """Figures are never cut or folded, however narrow the terminal; `prose` is wrapped to fit it."""
    cells = [[str(cell) for cell in row] for row in rows]
    if title:
        print(title)
    if prose:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for place, name in enumerate(columns):
            table.add_column(Text(name), no_wrap=place == 0, overflow="fold")
        for row in cells:
            table.add_row(*map(Text, row))
        Console(width=None if sys.stdout.isatty() else 120).print(table)
        return
    widths = [max(map(cell_len, column)) for column in zip(columns, *cells, strict=True)]
    figures = [
        all(cell[:1] in "0123456789<>+-–" for cell in column[1:]) for column in zip(columns, *cells, strict=True)
    ]
    for row in (list(columns), ["─" * width for width in widths], *cells):
        padded = (
            " " * (width - cell_len(cell)) + cell if right else cell + " " * (width - cell_len(cell))
            for cell, width, right in zip(row, widths, figures, strict=True)
        )
        print("  ".join(padded).rstrip())
