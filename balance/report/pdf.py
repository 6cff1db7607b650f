"""A document as a PDF. The template gets its content as data, never as markup."""

import json
from dataclasses import asdict
from pathlib import Path

import matplotlib
import typst

from balance.report.document import Document, printed

_TEMPLATE = Path(__file__).parent / "templates" / "report.typ"


def as_pdf(document: Document) -> bytes:
    chart_fonts = Path(matplotlib.get_data_path(), "fonts", "ttf")
    content = json.dumps({"title": document.title, "blocks": [asdict(block) for block in printed(document.blocks)]})
    return bytes(typst.compile(str(_TEMPLATE), font_paths=[str(chart_fonts)], sys_inputs={"document": content}))
