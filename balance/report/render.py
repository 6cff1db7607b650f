"""A document as HTML and as PDF. Both templates get its content as data, never as markup."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import jinja2
import matplotlib
import typst

from balance.report.document import Document, printed

_TEMPLATES = Path(__file__).parent / "templates"
_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_TEMPLATES), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


def as_html(document: Document) -> str:
    return _PAGES.get_template("report.html").render(asdict(replace(document, blocks=list(printed(document.blocks)))))


def index_html(reports: Sequence[Mapping[str, object]]) -> str:
    return _PAGES.get_template("index.html").render(title="Balance reports", reports=reports)


def as_pdf(document: Document) -> bytes:
    chart_fonts = Path(matplotlib.get_data_path(), "fonts", "ttf")
    content = {"document": json.dumps(asdict(replace(document, blocks=list(printed(document.blocks)))))}
    return bytes(typst.compile(str(_TEMPLATES / "report.typ"), font_paths=[str(chart_fonts)], sys_inputs=content))
