"""Which sections a report has, and in what order."""

import warnings
from collections.abc import Iterator, Sequence

from balance.analysis import phrases, review
from balance.analysis.comparison import Comparison
from balance.analysis.editions import edition_of
from balance.analysis.even import headcount_key
from balance.analysis.rulings import rulings_that_matter
from balance.analysis.verdicts import judge
from balance.english import join_words
from balance.report import (
    answer,
    chart_sections,
    explorer,
    fights,
    findings,
    fonts,
    inputs,
    judgements,
    series,
    tactics_sections,
    variants,
)
from balance.report.document import Block, Document, Heading, Paragraph, Points, printed
from balance.report.figure_tables import held
from balance.study.rulebook import D6
from balance.study.study import Study


def _sharp_play(part: Comparison) -> list[str]:
    return [each + held(part) for each in tactics_sections.findings(part, series.drawn_cells(part))]


class Composer:
    def __init__(self, study: Study, parts: Sequence[Comparison]) -> None:
        self.study, self.parts = study, parts
        self.checks = [judge(part, check) for part in parts for check in part.plan.checks]
        self.claims = review.judged_claims(parts)
        self.exploits = [review.judged_exploit(part, each) for part in parts for each in part.plan.exploits]
        self.rulings = rulings_that_matter(parts[0], parts[0].plan.metric, findings.ruled_on(parts[0]))

    def document(self) -> Document:
        blocks = [Paragraph(self.study.about)] if self.study.about else []
        body = list(self._review() if self.study.review else self._study())
        summary = next(block.points[0] for block in printed(body) if isinstance(block, Points))
        document = Document(
            self.study.title, self.study.about or summary, [*blocks, *body, *inputs.section(self.study, self.parts)]
        )
        if warning := fonts.warning(repr(document)):
            warnings.warn(f"{self.study.name}: {warning}", stacklevel=1)
        return document

    def _terms(self) -> Paragraph:
        games = {part.sweep.game.name: part.sweep.game.terms for part in self.parts}
        if D6.name in games:
            played = dict.fromkeys(filter(None, (edition_of(cell) for part in self.parts for cell in part.plan.cells)))
            editions = join_words(phrases.EDITION_NAMES[each] for each in played)
            pips = "A pip is +1 on a roll, and three pips count as 1D."
            games[D6.name] = f"Played by the rules of {editions}. {games[D6.name]} {pips}"
        return Paragraph(" ".join(f"{name}: " * (len(games) > 1) + terms for name, terms in games.items()), small=True)

    def _standings(self) -> dict[str, list[tuple[str, str]]]:
        standings = {
            "balance check": [(each.check.name, each.outcome) for each in self.checks],
            "claim": [(each.name, each.standing) for each in self.claims],
            "suspected exploit": [(each.before.check.name, each.standing) for each in self.exploits],
        }
        return {kind: found for kind, found in standings.items() if found}

    def _study(self) -> Iterator[Block]:
        first, *others = self.parts
        yield Heading("The answer", brief=True)
        if others:
            points = [
                f"{part.plan.title}{':' * part.plan.title[-1].isalnum()} {answer.headline(part)}" for part in self.parts
            ]
        else:
            lead = [*tactics_sections.main_ways(first), *fights.even_sentence(first)]
            points = [*answer.overall(first), *_sharp_play(first)]
            if len(first.sweep.variants) == 1:  # with no rival, the question is what the sweep does
                lead, points = [*lead, *points], []
            yield from [Points(lead)] if lead else []
            yield explorer.block(first)
        if points := [*points, *(judgements.tally_by_name(*each) for each in self._standings().items())]:
            yield Points(points)
        yield self._terms()
        for part in self.parts:
            yield from judgements.styles(part, self.study.about)
        for part in self.parts:
            yield from self._chapter(part, level=2 if others else 1)
        yield from judgements.checks(self.checks)
        yield from judgements.scorecard(self.claims)
        yield from judgements.exploits(self.exploits)

    def _chapter(self, part: Comparison, level: int) -> Iterator[Block]:
        if len(self.parts) > 1:
            yield Heading(part.plan.title, brief=True)
            yield from [Paragraph(part.plan.about)] if part.plan.about else []
            yield explorer.block(part)
            yield from (
                [Points(points)]
                if (points := [*fights.even_sentence(part), *answer.overall(part), *_sharp_play(part)])
                else []
            )
        if key := headcount_key(part):
            yield Heading("An even fight", level, brief=True)
            yield from fights.even_table(part, key)
        if "edition" in part.sweep.shared:
            yield from findings.other_editions([part])[1]
        if part.plan.focused()[part.plan.baseline].encounter.named:
            yield Heading("The line-up", level, brief=True)
            yield from fights.line_up(part)
        earlier = self.parts[: self.parts.index(part)]
        if not any(variants.same(part, other) for other in earlier):
            yield Heading("What is compared", level, brief=True)
            yield from variants.section(part, earlier=earlier)
        yield from tactics_sections.section(part, level)
        yield from chart_sections.fighters(part, level)
        sections = [chart_sections.sweeps, chart_sections.rounds]
        for section in sections if series.ranked_key(part) else reversed(sections):
            yield from section(part, level)
        yield from chart_sections.outcomes(part, level)
        yield from findings.what_to_choose(part, level)
        if not earlier:
            yield from findings.worth_of_rules(part, level)
            yield from findings.rulings(part, self.rulings, level)

    def _review(self) -> Iterator[Block]:
        first = self.parts[0]
        tallies = [judgements.tally(kind, [each for _, each in found]) for kind, found in self._standings().items()]
        # The main comparisons are those that say what they measure.
        orders, changes = findings.other_editions([part for part in self.parts if part.plan.names_metric])
        yield Heading("The verdict in brief", brief=True)
        ours = [judgements.OUR_THRESHOLDS] * bool(self.claims)
        ruling = f"{first.plan.title}: " * (len(self.parts) > 1) + findings.ruling_sentence(first, self.rulings)
        yield Points([each for each in (" ".join(tallies + ours), ruling) if each])
        if changes:
            yield Points(["Some rules change places in other editions of D6: see “Other editions”."])
        yield from judgements.failing_claims(self.claims)
        yield from tactics_sections.sharp_use(first)
        yield from judgements.worst_exploits(self.exploits)
        yield self._terms()
        for part in self.parts:
            yield from judgements.styles(part, self.study.about)
        if orders:
            yield from (Heading("Other editions", brief=True), Points(orders), *changes)
        yield Heading("The rules", brief=True)
        yield from variants.section(first, self.parts[1:])
        yield from judgements.scorecard(self.claims)
        yield from judgements.exploits(self.exploits)
        yield from judgements.checks(self.checks)
        maps = {part: list(chart_sections.leader_maps(part)) for part in self.parts if part.plan.names_metric}
        if any(maps.values()):
            yield Heading("Who leads in each situation")
            yield from (
                block for part, found in maps.items() if found for block in (Heading(part.plan.title, 2), *found)
            )
        yield from findings.rulings(first, self.rulings, 1)
        yield from tactics_sections.in_each_fight(self.parts)
        yield from (explorer.block(part, folded=True) for part in self.parts)
