"""The browser draws every kind of chart that a section may hold, from the data that matplotlib draws."""

import json
from dataclasses import asdict
from pathlib import Path

import balance
from balance.report import charts, sections
from balance.report.document import Figure
from balance.report.section import Medium, SectionContext

TEMPLATES = Path(charts.__file__).parent / "templates"
DRAW = "chart => Charts.draw(document.body.appendChild(document.createElement('figure')), chart)"


def test_every_kind_of_chart_is_drawn(browser):
    parts = [
        balance.compare("single", "burst", trials=50, workers=1)._parts[0],
        balance.compare("single", "burst", skill=["3D", "6D"], weapon="all", trials=20, workers=1)._parts[0],
    ]
    blocks = (block for part in parts for block in sections.build_sections(SectionContext(part, Medium.REPORT)))
    kinds = {type(chart): chart for block in blocks if isinstance(block, Figure) for chart in block.panels}
    assert set(kinds) == set(charts.AnyChart.__args__)
    with browser.new_page() as page:
        page.add_style_tag(path=TEMPLATES / "look.css")
        page.add_script_tag(path=TEMPLATES / "charts.js")
        for chart in kinds.values():
            page.evaluate(DRAW, json.loads(json.dumps(asdict(chart), allow_nan=False)))
            drawn = page.locator("figure").last
            assert chart.title in drawn.inner_text()
            assert not any(fault in drawn.inner_html() for fault in ("NaN", "undefined", "null"))
            tips = " ".join(drawn.locator("[data-tip]").evaluate_all("all => all.map(each => each.dataset.tip)"))
            assert all(each.name in tips for each in chart.series)
            assert all(point.exact in tips for each in chart.series for point in each.points if point)
