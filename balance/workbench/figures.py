"""What the page shows of a comparison. The sentences, table and verdicts are the reports' own."""

import math
from collections.abc import Iterator
from typing import Any

from balance.analysis import phrases, review, words
from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.analysis.even import headcount_key
from balance.analysis.tactics import list_names
from balance.analysis.verdicts import FAILS, PASSES, judge
from balance.engine.metrics import ENEMY, PARTY, metric
from balance.english import capitalise, show_value
from balance.report import answer, fights, reasons, series, tactics_sections, variants
from balance.report.document import Block, Heading, Listing, Paragraph, Points
from balance.report.looks import MARKERS
from balance.report.series import Series, Where

Data = dict[str, Any]
MOST_CHARTS = 4
MOST_ROWS, MOST_POINTS = 40, 200
_TONES = {PASSES: "good", review.HOLDS: "good", FAILS: "bad"}


def lead(part: Comparison, where: Where, name: str) -> Data:
    """The answer in one situation, which needs only that situation's cells."""
    situation = {**part.plan.focus, **where}
    return {
        "situation": [
            {
                "key": key,
                "label": capitalise(phrases.key_name(key)),
                "values": [{"name": show_value(each), "label": phrases.tick(key, each)} for each in values],
                "value": show_value(situation[key]),
            }
            for key, values in part.sweep.values.items()
            if len(values) > 1
        ],
        "metrics": [{"name": each, "label": metric(each).label} for each in part.plan.metrics],
        "metric": name,
        "variants": part.sweep.variants,
        "sentences": answer.sentences(part, where, name),
        "blocks": answer.main_table(part, where, name),
        "terms": part.sweep.game.terms,
    }


def _point(estimate: Estimate, name: str) -> Data | None:
    if not estimate.known:
        return None
    figures = {end: figure if math.isfinite(figure) else None for end, figure in estimate.figures().items()}
    return {**figures, "text": words.figure(estimate, name), "exact": words.with_margin(estimate, name)}


def _chart(kind: str, name: str, drawn: list[Series], **axis: Any) -> Data:
    lines = [
        {
            "name": each.name,
            "colour": each.look.colour,
            "outline": MARKERS[each.look.marker],
            "points": [_point(figure, name) for figure in each.figures],
        }
        for each in drawn
    ]
    title = metric(name).label + (f", by {axis['axis']}" if axis else "")
    return {"kind": kind, "title": title, "chance": metric(name).probability, "series": lines, **axis}


def charts(part: Comparison, where: Where, name: str) -> Iterator[Data]:
    situation, cells = {**part.plan.focus, **where}, series.drawn_cells(part, where)
    for key in series.axes_of(part)[:MOST_CHARTS]:
        if ranked := series.is_ranked(part, key):
            values, places = series.ranking(part, name, key, where)[:MOST_ROWS], None
        else:
            values, places = series.along(part, key)
            stride = math.ceil(len(values) / MOST_POINTS)
            values, places = values[::stride], places[::stride]
        yield _chart(
            "dots" if ranked else "lines",
            name,
            series.series_along(part, name, key, values, where),
            axis=phrases.key_name(key),
            labels=[phrases.tick(key, value) for value in values],
            places=places,
            current=values.index(situation[key]) if situation[key] in values else -1,
        )
    for each in dict.fromkeys([name, part.plan.merit]):
        curves = [Series(cell.variant, series.look(part, cell.variant), part.curve(cell, each)) for cell in cells]
        if rounds := max((len(curve.figures) for curve in curves), default=0):
            yield _chart("lines", each, curves, axis="round", labels=[str(number + 1) for number in range(rounds)])
            break
    # What a rule gains, beside what it costs.
    for each in dict.fromkeys([name, "ammo"]):
        bars = [Series(cell.variant, series.look(part, cell.variant), [part.estimate(cell, each)]) for cell in cells]
        yield _chart("bars", each, bars)


def details(part: Comparison) -> list[Block]:
    blocks: list[Block] = []
    if key := headcount_key(part):
        blocks += [Heading("An even fight"), *fights.even_table(part, key)]
    if part.plan.cells[0].encounter.named:
        blocks += [
            Heading("Who pays, and who does the work"),
            *fights.by_fighter(part, PARTY),
            *fights.by_fighter(part, ENEMY),
        ]
        blocks += [Heading("The line-up"), *fights.line_up(part)]
    return [*blocks, Heading("What each variant does"), *variants.section(part)]


def play(part: Comparison, where: Where) -> Iterator[Block]:
    """Each fighter's tactics in one situation, with what was found as TOML."""
    cells = series.drawn_cells(part, where)
    every = tactics_sections.of_cells(part, cells)
    found = [each for each in every if each.searched][:MOST_ROWS]
    if found:
        yield from (Heading("Best play"), Points(tactics_sections.findings(part, cells)))
    elif every:
        yield Heading("Tactics")
    yield from tactics_sections.blocks(part, cells)
    if found:
        pasting = 'To play a list, paste it at the end of the text, choose it with tactics, and set play to "listed".'
        lists = zip(found, list_names([part]), strict=False)
        yield Paragraph(f"{tactics_sections.HOW} {pasting}", small=True)
        yield Listing("\n".join(f"# {each.cell.variant}: {each.given.name}\n{each.toml(name)}" for each, name in lists))


def verdicts(part: Comparison) -> Iterator[Data]:
    for check in part.plan.checks:
        verdict = judge(part, check)
        yield _verdict(check.name, verdict.outcome, f"{reasons.reason(verdict)} {reasons.small_print(verdict)}")
    for claim in review.judged_claims([part]):
        yield _verdict(claim.name, claim.standing, " ".join(map(reasons.reason, claim.verdicts)))


def _verdict(name: str, outcome: str, test: str) -> Data:
    return {"name": name, "outcome": outcome, "tone": _TONES.get(outcome, "unsure"), "test": test}


def whole(part: Comparison, name: str) -> Data:
    """What needs every cell."""
    return {
        "overall": [*fights.even_sentence(part), *answer.overall(part, name)],
        "verdicts": list(verdicts(part)),
        "details": details(part),
    }
