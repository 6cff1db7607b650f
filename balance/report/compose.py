"""Which sections a report has, and in what order."""

from collections.abc import Iterator, Sequence

from balance import __version__
from balance.analysis import review, words
from balance.analysis.comparison import Comparison, spoken
from balance.analysis.rulings import rulings_that_matter
from balance.analysis.verdicts import judge
from balance.combat.metrics import THEIRS, metric
from balance.report import answer, chart_sections, explorer, findings, series
from balance.report.document import Block, Document, Entry, Heading, Listing, Paragraph, Points, printed, table
from balance.study.rulebook import D6
from balance.study.study import Study

WORST_EXPLOITS = 3
MOST_WARNINGS = 30


class Composer:
    def __init__(self, study: Study, parts: Sequence[Comparison]) -> None:
        self.study, self.parts = study, parts
        self.checks = [judge(part, check) for part in parts for check in part.plan.checks]
        self.claims = review.judged_claims(parts)
        self.exploits = [review.judged_exploit(part, each) for part in parts for each in part.plan.exploits]
        self.rulings = rulings_that_matter(parts[0], parts[0].plan.metric, series.drawn_cells(parts[0]))

    def document(self) -> Document:
        blocks = [Paragraph(self.study.about)] if self.study.about else []
        body = list(self._review() if self.study.review else self._study())
        summary = next(block.points[0] for block in printed(body) if isinstance(block, Points))
        return Document(self.study.title, self.study.about or summary, [*blocks, *body, *self._inputs()])

    def _terms(self) -> Paragraph:
        games = {part.sweep.game.name: part.sweep.game.terms for part in self.parts}
        return Paragraph(" ".join(f"{name}: " * (len(games) > 1) + terms for name, terms in games.items()), small=True)

    def _tallies(self) -> Iterator[str]:
        standings = {
            "balance check": [each.outcome for each in self.checks],
            "claim": [each.standing for each in self.claims],
            "suspected exploit": [each.standing for each in self.exploits],
        }
        yield from (findings.tally(kind, found) for kind, found in standings.items() if found)

    def _study(self) -> Iterator[Block]:
        first, *others = self.parts
        yield Heading("The answer", brief=True)
        if others:
            points = [f"{part.plan.title} {answer.sentences(part)[0]}" for part in self.parts]
        else:
            yield explorer.block(first)
            points = answer.overall(first)
        if points := [*points, *self._tallies()]:
            yield Points(points)
        yield self._terms()
        yield from self._styles()
        for part in self.parts:
            yield from self._chapter(part, level=2 if others else 1)
        yield from findings.checks(self.checks)
        yield from findings.scorecard(self.claims)
        yield from findings.exploits(self.exploits)

    def _chapter(self, part: Comparison, level: int) -> Iterator[Block]:
        if len(self.parts) > 1:
            yield Heading(part.plan.title, brief=True)
            yield from [Paragraph(part.plan.about)] if part.plan.about else []
            yield explorer.block(part)
            yield from [Points(points)] if (points := answer.overall(part)) else []
        sections = (
            (chart_sections.sweeps, chart_sections.rounds)
            if answer.ranked_key(part)
            else (chart_sections.rounds, chart_sections.sweeps)
        )
        yield from (block for section in sections for block in section(part, level))
        yield from chart_sections.outcomes(part, level)
        yield from findings.what_to_choose(part, level)
        if part is self.parts[0]:
            yield from findings.worth_of_rules(part, level)
            yield from findings.rulings(part, self.rulings, level)

    def _styles(self) -> Iterator[Block]:
        for part in (part for part in self.parts if part.plan.styles):
            rows: list[list[Entry | str]] = []
            for style in part.plan.styles:
                near = review.nearest(part, style)
                names = [part.option(cell, style.where or ()) for cell in near]
                target = words.number(style.target, metric(style.metric).probability)
                pick = (
                    answer.badge(part, near[0].variant)
                    if len(near) == 1 and names == [near[0].variant]
                    else words.joined(names, "or")
                )
                figure = (
                    words.with_margin(part.estimate(near[0], style.metric), style.metric) if near else words.MISSING
                )
                rows.append([style.name, pick, f"{metric(style.metric).label} nearest {target}", figure])
            yield Heading("Which rule to play", brief=True)
            yield table({"Game": 1.1, "Rule": 2.2, "Measure": 2.6, "It gives": 1}, rows)
            yield chart_sections.side_by_side(
                part, part.plan.styles[0].metric, f"{part.plan.about} {answer.scenario(part)}".strip()
            )

    def _review(self) -> Iterator[Block]:
        yield from self._styles()
        confirmed = [each for each in self.exploits if each.standing == "confirmed"]
        if worst := sorted(confirmed, key=lambda each: -abs(each.downs_moved))[:WORST_EXPLOITS]:
            yield Heading("The worst exploits", brief=True)
            yield Points([_exploit_sentence(each) for each in worst])
            yield Paragraph("Ranked by how far the fix moves the number of targets down.", small=True)
        yield Heading("The verdict in brief", brief=True)
        yield Points([findings.ruling_sentence(self.parts[0], self.rulings), *self._tallies()])
        yield self._terms()
        yield from findings.scorecard(self.claims, new_page=True)
        yield from findings.exploits(self.exploits)
        yield from findings.checks(self.checks)
        if maps := [
            (part, found)
            for part in self.parts
            if part.plan.names_metric and (found := list(chart_sections.best_maps(part)))
        ]:
            yield Heading("The best choice in each situation", new_page=True)
            for part, found in maps:
                yield from (Heading(part.plan.title, 2), *found)
        yield from findings.rulings(self.parts[0], self.rulings, 1)
        yield from (explorer.block(part, folded=True) for part in self.parts)

    def _inputs(self) -> Iterator[Block]:
        study, cells = self.study, [cell for part in self.parts for cell in part.plan.cells]
        yield Heading("How this was run", new_page=True)
        efforts = dict.fromkeys(
            f"until every chance is known to ±{effort.precision:g}"
            if effort.precision
            else f"for {effort.trials:,} trials"
            for effort in (part.effort for part in self.parts)
        )
        yield Paragraph(
            f"balance {__version__}, seed {study.seed}. Each of the {len(cells):,} cells (a variant in one combination "
            f"of the sweep) was run {' or '.join(efforts)}, and every variant met the same dice."
        )
        if notes := [*study.warnings, *_weapon_notes(self.parts), *_unavailable(self.parts)]:
            yield Points(
                notes
                if len(notes) <= MOST_WARNINGS
                else [*notes[:MOST_WARNINGS], f"And {len(notes) - MOST_WARNINGS:,} more."]
            )
        yield Heading("Rulings in force", 2)
        rows: list[list[Entry | str]] = []
        for name, each in {
            name: each for part in self.parts for name, each in part.sweep.keys.items() if each.ruling
        }.items():
            values = dict.fromkeys(spoken(value) for cell in cells if (value := cell.value(name)) is not None)
            if not name.startswith(THEIRS) or any(name in cell.given for cell in cells):
                rows.append([name, ", ".join(values), each.help])
        yield table({"Ruling": 2, "In force": 1.6, "Meaning": 6}, rows)
        yield Heading("The study", 2)
        yield Paragraph(
            f"To run it again, save this text as {study.name}.toml, then: balance report {study.name}.toml{study.flags}"
        )
        yield Listing(study.text.strip(), file=f"{study.name}.toml")


def _exploit_sentence(exploit: review.JudgedExploit) -> str:
    before, after = exploit.before, exploit.after
    now = before.number(before.telling.figure.value)
    fix = (
        f"With {findings.fix_of(exploit)} it is {after.number(after.telling.figure.value)}."
        if after
        else "No fix tried removes it."
    )
    return f"{before.check.name}. {before.subject} comes to {now}, where we allow {before.limits}. {fix}"


def _weapon_notes(parts: Sequence[Comparison]) -> Iterator[str]:
    silent = {
        weapon: None
        for part in parts
        for cell in part.plan.cells
        for key in ("weapon", THEIRS + "weapon")
        if (weapon := cell.value(key)) not in (None, "none")
        and cell.armoury.find(weapon).fire is None
        and cell.encounter.game is D6
    }
    if silent:
        yield f"The sheet gives no fire mode for {words.joined(silent)}, so the study's key “automatic” decides."


def _unavailable(parts: Sequence[Comparison]) -> Iterator[str]:
    reasons: dict[str, list[str]] = {}
    for cell in (cell for part in parts for cell in part.plan.cells if cell.unavailable):
        reasons.setdefault(cell.variant, []).append(cell.unavailable)
    for variant, found in reasons.items():
        yield f"{variant} is unavailable in {len(found):,} of its cells: {words.joined(dict.fromkeys(found), 'or', 3)}."
