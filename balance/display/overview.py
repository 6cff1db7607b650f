"""A comparison as a notebook displays it: a table of every cell, with its sections folded away below."""

from collections.abc import Iterator
from html import escape

from balance.analysis.comparison import Comparison
from balance.display.shown import Shown, wrap_in_box
from balance.frames import make_wide_frame
from balance.report.document import Heading
from balance.report.section import Medium, SectionContext
from balance.report.sections import select_sections

MOST_ROWS = 200


def _fold_sections(part: Comparison) -> Iterator[str]:
    context = SectionContext(part, Medium.NOTEBOOK)
    for section in select_sections(context):
        match list(section.build(context)):
            case [Heading(text=title), *blocks]:
                yield f"<details><summary>{escape(title)}</summary>{Shown.of(blocks).html}</details>"
            case blocks if blocks:
                yield Shown.of(blocks).html


def as_html(part: Comparison) -> str:
    title = f"<p><b>{escape(part.plan.title)}</b></p>" if part.plan.title else ""
    table = make_wide_frame(part, labelled=True).to_html(index=False, max_rows=MOST_ROWS, border=0)
    return wrap_in_box("".join([title, table, *_fold_sections(part)]))


def as_text(part: Comparison) -> str:
    return f"{part.plan.title}\n{make_wide_frame(part).to_string(index=False, max_rows=MOST_ROWS)}".lstrip("\n")
