"""Reports, notebooks and the workbench draw on one list of sections, whose charts are data."""

import io
from dataclasses import replace

import matplotlib
import numpy as np
import pytest
from pypdf import PdfReader

import balance
from balance.analysis.situations import list_drawn_cells
from balance.report import charts, looks, sections, series
from balance.report.document import Figure, Heading, make_table
from balance.report.section import Medium, Section
from tests.workbench.conftest import Caller

STUDY = """\
trials = 300
variant = [{ rule = "single" }, { rule = "burst" }]
scenario = { skill = ["4D", "6D"], rounds = 2 }
"""
TITLE, COLUMN, CHART = "Hits landed", "Hits in thousandths", "Hits drawn as bars"


def build(context):
    part = context.part
    hits = {cell.variant: part.estimate(cell, "hits") for cell in list_drawn_cells(part, context.where)}
    bars = [series.Series(variant, series.pick_look(part, variant), [figure]) for variant, figure in hits.items()]
    yield Heading(TITLE, context.level, brief=True)
    yield make_table(
        {"Variant": 2, COLUMN: 1}, [[variant, f"{1000 * each.value:.0f}‰"] for variant, each in hits.items()]
    )
    yield Figure("", "", [charts.make_bar_chart("hits", bars, title=CHART)])


@pytest.fixture
def add(monkeypatch):
    return lambda section: monkeypatch.setattr(sections, "SECTIONS", [*sections.SECTIONS, section])


@pytest.fixture
def results(study):
    return balance.run(study(STUDY), workers=1)


def workbench_blocks(folder, slot, **view):
    return Caller(folder / "files").open(STUDY, **view).figures()[slot]


def burst_hits(results, skill):
    return results.table.query("metric == 'hits' and variant == 'burst' and skill == @skill").value.item()


def test_a_new_section_shows_in_a_report_a_notebook_and_the_workbench(add, results, tmp_path):
    add(Section(build))
    hits = burst_hits(results, str(results._parts[0].plan.focus["skill"]))
    figure = f"{1000 * hits:.0f}‰"

    page, pdf, markdown, _ = results.report(tmp_path / "report", "html,pdf,md")
    printed = " ".join(" ".join(each.extract_text().split()) for each in PdfReader(io.BytesIO(pdf.read_bytes())).pages)
    for text in (page.read_text(encoding="utf-8"), printed, results._repr_html_()):
        assert all(wanted in text for wanted in (TITLE, COLUMN, figure, CHART))
    assert f"| burst | {figure} |" in markdown.read_text(encoding="utf-8")

    heading, listed, drawn = workbench_blocks(tmp_path, "details")[-3:]
    assert (heading["text"], listed["rows"][1][1]["text"]) == (TITLE, figure)
    (chart,) = drawn["panels"]
    assert (chart["kind"], chart["title"]) == ("bars", CHART)
    assert chart["series"][1]["points"][0]["value"] == pytest.approx(hits)


@pytest.mark.parametrize("skill", ["4D", "6D"])
def test_a_section_follows_the_situation_picked_in_the_workbench(add, results, tmp_path, skill):
    add(Section(build, one_situation=True))
    (chart,) = workbench_blocks(tmp_path, "play", where={"skill": skill})[-1]["panels"]
    assert chart["series"][1]["points"][0]["value"] == pytest.approx(burst_hits(results, skill))


@pytest.mark.parametrize("limit", [{"shows_in": Medium.REPORT}, {"applies": lambda context: False}])
def test_a_section_stays_out_of_where_it_does_not_belong(add, results, tmp_path, limit):
    add(replace(Section(build), **limit))
    assert TITLE not in results._repr_html_()
    assert TITLE not in str(workbench_blocks(tmp_path, "details"))


@pytest.mark.parametrize(("scale", "name"), [(looks.BLUES, "Blues"), (looks.ORANGES, "Oranges")])
def test_shades_are_matplotlibs(scale, name):
    for share in np.linspace(0.1, 1, 19):
        expected = 255 * np.array(matplotlib.colormaps[name](share)[:3])
        assert list(bytes.fromhex(looks.pick_shade(scale, share)[1:])) == pytest.approx(expected, abs=0.501)
