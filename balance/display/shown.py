"""What the methods of results hand back: a string or a list, which a notebook shows laid out."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from urllib.parse import quote

from balance.report.document import Entry, Paragraph, Points, Table

_AS_TYPED = "tex2jax_ignore mathjax_ignore"  # or Jupyter sets $5$ as mathematics
_ABREAST = "display:flex;flex-wrap:wrap;gap:0 2em;white-space:nowrap"


@dataclass(frozen=True)
class Panels:
    """Charts abreast, each over the table of its figures."""

    charts: list[str]
    tables: list[Table]


Block = Paragraph | Points | Table | Panels


def boxed(html: str) -> str:
    return f'<div class="{_AS_TYPED}">{html}</div>'


def _entry_html(entry: Entry, figures: bool) -> str:
    detail = f' <small style="opacity:.7">{escape(entry.detail)}</small>' if entry.detail else ""
    side = "right" if figures and entry.span == 1 else "left"
    mark = f'<span style="background:white">{entry.mark}</span> ' if entry.mark else ""
    return f'<td colspan="{entry.span}" style="text-align:{side}">{mark}{escape(entry.text)}{detail}</td>'


def _table_html(table: Table) -> str:
    figures = [width <= 1 for width in table.widths]
    heads = "".join(
        f'<th style="text-align:{"right" if right else "left"}">{escape(name)}</th>'
        for name, right in zip(table.columns, figures, strict=True)
    )
    rows = "".join(f"<tr>{''.join(map(_entry_html, row, figures))}</tr>" for row in table.rows)
    return f'<table style="margin:.5em 0"><thead><tr>{heads}</tr></thead><tbody>{rows}</tbody></table>'


def _table_text(table: Table) -> str:
    rows = [table.columns, *([f"{entry.text} {entry.detail}".strip() for entry in row] for row in table.rows)]
    widths = [max(len(row[place]) for row in rows if len(row) == len(rows[0])) for place in range(len(rows[0]))]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _both(block: Block) -> tuple[str, str]:
    """A block as text and as HTML."""
    match block:
        case Paragraph(text=text, small=small):
            return text, f"<p><small>{escape(text)}</small></p>" if small else f"<p><b>{escape(text)}</b></p>"
        case Points(points=points):
            items = "".join(f"<li>{escape(point)}</li>" for point in points)
            return "\n".join(f"- {point}" for point in points), f"<ul>{items}</ul>" if points else ""
        case Table():
            return _table_text(block), _table_html(block)
        case Panels(charts=charts, tables=tables):
            # The chart has the title, so the table's corner needn't.
            bare = (_table_html(replace(table, columns=["", *table.columns[1:]])) for table in tables)
            html = "".join(f"<div>{chart}{table}</div>" for chart, table in zip(charts, bare, strict=True))
            return "\n\n".join(map(_table_text, tables)), f'<div style="{_ABREAST}">{html}</div>'


class Shown(str):
    """Plain text, with the same laid out in `html`."""

    html = ""

    @classmethod
    def of(cls, blocks: Iterable[Block]) -> "Shown":
        both = [_both(block) for block in blocks]
        shown = cls("\n\n".join(text for text, _ in both if text))
        shown.html = boxed("".join(html for _, html in both))
        return shown

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self.html


class Files(list[Path]):
    def _repr_html_(self) -> str:
        def item(path: Path) -> str:
            if not path.is_relative_to(here := Path.cwd().resolve()):  # Jupyter may serve no other folder
                return f"<li>{escape(str(path))}</li>"
            address = path.relative_to(here).as_posix()
            return f'<li><a href="{quote(address)}">{escape(address)}</a></li>'

        return boxed(f"<ul>{''.join(item(path.resolve()) for path in self)}</ul>")
