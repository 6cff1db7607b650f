"""A document as one HTML file, and the index. Templates get the content as data, never as markup."""

import base64
import gzip
import html
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, count
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from balance.analysis import phrases
from balance.engine.metrics import metric
from balance.report import explorer, series
from balance.report.document import Block, Document, Entry, Explorer, Heading, Paragraph, Table

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


def as_html(document: Document, links: Mapping[str, str], record: str) -> str:
    """`links` are files beside the page, by their labels. `record` is kept in the head, for the index."""
    blocks = list(_with_heading_for_folded(document.blocks))
    offers = explorer.offers(block.part for block in blocks if isinstance(block, Explorer))
    numbers = count(1)
    return _TEMPLATES.get_template("report.html").render(
        title=document.title,
        summary=document.summary,
        record=record,
        links=links,
        blocks=blocks,
        anchors=_anchors(blocks),
        controls=lambda block: _controls(offers[block.part]),
        number=lambda: next(numbers),
    )


def index_html(reports: Sequence[Mapping[str, object]], workbench: str, record: str) -> str:
    template = _TEMPLATES.get_template("index.html")
    return template.render(title="Balance reports", reports=reports, workbench=workbench, record=record)


def _with_heading_for_folded(blocks: Sequence[Block]) -> Iterator[Block]:
    first = next((block for block in blocks if isinstance(block, Explorer) and block.folded), None)
    for block in blocks:
        if block is first:
            yield Heading("Any situation")
            yield Paragraph("Open a comparison to see its figures, in the situation and the metric that you choose.")
        yield block


def _anchors(blocks: Sequence[Block]) -> dict[int, str]:
    """By the block's place. They follow the words, so that a link still works once the study has grown."""
    anchors: dict[int, str] = {}
    for place, block in enumerate(blocks):
        if isinstance(block, Heading | Explorer):
            text = block.text if isinstance(block, Heading) else f"figures {block.part.plan.title}"
            stem = "-".join(re.findall("[a-z0-9]+", text.lower()))[:60] or "section"
            names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
            anchors[place] = next(name for name in names if name not in anchors.values())
    return anchors


def _controls(offer: explorer.Offer) -> dict[str, Any]:
    macros: Any = _TEMPLATES.get_template("blocks.html").module
    data = explorer.answers(offer, lambda blocks: "".join(map(macros.show, blocks)))
    axes = {key: phrases.key_name(key) for key in series.axes_of(offer.part) if len(offer.values[key]) > 1}
    # Base64 has no letter that could end its element, whatever the names in it.
    packed = gzip.compress(json.dumps(data, separators=(",", ":"), allow_nan=False).encode(), 6, mtime=0)
    return {
        "swept": data["keys"],
        "metrics": {name: metric(name).label for name in offer.metrics},
        "axes": axes,
        "axis": next((key for key in axes if key in offer.part.sweep.shared), ""),
        "left_out": offer.left_out,
        "undrawn": len(offer.part.sweep.variants) - len(series.drawn(offer.part)),
        "data": base64.b64encode(packed).decode(),
    }


def _cells(row: Sequence[Entry], table: Table) -> Markup:
    starts = accumulate((entry.span for entry in row), initial=0)
    cells = (_cell(entry, table.columns[at], table.widths[at] <= 1) for entry, at in zip(row, starts, strict=False))
    return Markup("\n".join(cells))


@lru_cache(maxsize=4096)
def _cell(entry: Entry, column: str, figures: bool) -> Markup:
    """Remembered, since the answers for a situation's metrics share most of their cells."""
    macros: Any = _TEMPLATES.get_template("blocks.html").module
    return Markup(macros.cell(entry, column, figures))


def _panel(svg: str, number: int, alt: str) -> Markup:
    """A chart with ids of its own and a text alternative. Matplotlib has escaped the text between its tags."""
    svg = re.sub(r"<[^>]+>", lambda tag: re.sub(r'( id="|href="#|url\(#)', rf"\1_{number}_", tag[0]), svg)
    alt = alt or "Chart: " + html.unescape(", ".join(re.findall(r"<text[^>]*>([^<]+)", svg)))
    return Markup('<svg role="img" aria-label="{}"').format(alt) + Markup(svg.removeprefix("<svg"))


_TEMPLATES.globals |= {"cells": _cells, "panel": _panel}
_TEMPLATES.filters["base64"] = lambda text: base64.b64encode(text.encode()).decode()
