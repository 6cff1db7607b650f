"""A study as a document: its answer, the sections of each comparison, its verdicts and its inputs."""

import warnings
from collections.abc import Iterator, Sequence

from balance.analysis import review
from balance.analysis.comparison import Comparison
from balance.analysis.editions import get_edition
from balance.analysis.rulings import try_rulings
from balance.analysis.situations import list_drawn_cells
from balance.analysis.verdicts import judge
from balance.english import join_words
from balance.report import (
    chart_sections,
    explorer,
    findings,
    fonts,
    inputs,
    judgements,
    tactics_sections,
    variants,
)
from balance.report.document import Block, Document, Heading, Paragraph, Points, flatten_for_print
from balance.report.section import Medium, SectionContext
from balance.report.sections import build_sections
from balance.study.study import Study
from balance.wording import answer
from balance.wording.even import say_even_fight
from balance.wording.review import OUR_THRESHOLDS, say_tally, say_tally_by_name
from balance.wording.rulings import say_top_ruling
from balance.wording.situations import say_held_keys


def _say_best_play_gains(part: Comparison) -> list[str]:
    return [each + say_held_keys(part) for each in tactics_sections.say_gains(part, list_drawn_cells(part))]


class Composer:
    def __init__(self, study: Study, parts: Sequence[Comparison]) -> None:
        self.study, self.parts = study, parts
        self.checks = [judge(part, check) for part in parts for check in part.plan.checks]
        self.claims = review.judge_claims(parts)
        self.exploits = [review.judge_exploit(part, each) for part in parts for each in part.plan.exploits]

    def make_document(self) -> Document:
        blocks = [Paragraph(self.study.about)] if self.study.about else []
        body = list(self._build_review() if self.study.review else self._build_study())
        summary = next(block.points[0] for block in flatten_for_print(body) if isinstance(block, Points))
        document = Document(
            self.study.title,
            self.study.about or summary,
            [*blocks, *body, *inputs.build_section(self.study, self.parts)],
        )
        if warning := fonts.warn_of_missing_characters(repr(document)):
            warnings.warn(f"{self.study.name}: {warning}", stacklevel=1)
        return document

    def _explain_terms(self) -> Paragraph:
        games = {}
        for game in dict.fromkeys(part.sweep.game for part in self.parts):
            cells = (cell for part in self.parts if part.sweep.game == game for cell in part.plan.cells)
            editions = [game.editions[each].title for each in dict.fromkeys(filter(None, map(get_edition, cells)))]
            played = f"Played by the rules of {join_words(editions)}." if editions else ""
            games[game.name] = " ".join(filter(None, [played, game.terms, game.units]))
        return Paragraph(
            " ".join(f"{name}: {terms}" if len(games) > 1 else terms for name, terms in games.items()), small=True
        )

    def _list_standings(self) -> dict[str, list[tuple[str, str]]]:
        standings = {
            "balance check": [(each.check.name, each.outcome) for each in self.checks],
            "claim": [(each.name, each.standing) for each in self.claims],
            "suspected exploit": [(each.before.check.name, each.standing) for each in self.exploits],
        }
        return {kind: found for kind, found in standings.items() if found}

    def _build_study(self) -> Iterator[Block]:
        first, *others = self.parts
        yield Heading("The answer", brief=True)
        if others:
            points = [
                f"{part.plan.title}{':' if part.plan.title[-1].isalnum() else ''} {answer.say_headline(part)}"
                for part in self.parts
            ]
        else:
            lead = [*tactics_sections.say_main_ways(first), *say_even_fight(first)]
            points = [*answer.say_overall(first), *_say_best_play_gains(first)]
            if len(first.sweep.variants) == 1:  # with no rival, the question is what the sweep does
                lead, points = [*lead, *points], []
            if lead:
                yield Points(lead)
            yield explorer.make_explorer(first)
        if points := [*points, *(say_tally_by_name(*each) for each in self._list_standings().items())]:
            yield Points(points)
        yield self._explain_terms()
        for part in self.parts:
            yield from judgements.build_styles(part, self.study.about)
        for part in self.parts:
            yield from self._build_chapter(part, level=2 if others else 1)
        yield from judgements.build_checks(self.checks)
        yield from judgements.build_scorecard(self.claims)
        yield from judgements.build_exploits(self.exploits)

    def _build_chapter(self, part: Comparison, level: int) -> Iterator[Block]:
        if len(self.parts) > 1:
            yield Heading(part.plan.title, brief=True)
            if part.plan.about:
                yield Paragraph(part.plan.about)
            yield explorer.make_explorer(part)
            if points := [*say_even_fight(part), *answer.say_overall(part), *_say_best_play_gains(part)]:
                yield Points(points)
        earlier = self.parts[: self.parts.index(part)]
        yield from build_sections(SectionContext(part, Medium.REPORT, level, earlier=earlier))

    def _build_review(self) -> Iterator[Block]:
        first = self.parts[0]
        rulings = try_rulings(first, first.plan.metric, findings.pick_cells_for_rulings(first))
        tallies = [say_tally(kind, [each for _, each in found]) for kind, found in self._list_standings().items()]
        # The main comparisons are those that say what they measure.
        orders, changes = findings.build_other_editions([part for part in self.parts if part.plan.names_metric])
        yield Heading("The verdict in brief", brief=True)
        ours = [OUR_THRESHOLDS] if self.claims else []
        ruling = say_top_ruling(first, rulings)
        if len(self.parts) > 1:
            ruling = f"{first.plan.title}: {ruling}"
        yield Points([each for each in (" ".join(tallies + ours), ruling) if each])
        if changes:
            yield Points(
                [f"Some rules change places in other editions of {first.sweep.game.name}: see “Other editions”."]
            )
        yield from judgements.build_failing_claims(self.claims)
        yield from tactics_sections.build_sharp_use(first)
        yield from judgements.build_worst_exploits(self.exploits)
        yield self._explain_terms()
        for part in self.parts:
            yield from judgements.build_styles(part, self.study.about)
        if orders:
            yield from (Heading("Other editions", brief=True), Points(orders), *changes)
        yield Heading("The rules", brief=True)
        yield from variants.build_section(first, self.parts[1:])
        yield from judgements.build_scorecard(self.claims)
        yield from judgements.build_exploits(self.exploits)
        yield from judgements.build_checks(self.checks)
        maps = {part: list(chart_sections.build_leader_maps(part)) for part in self.parts if part.plan.names_metric}
        if any(maps.values()):
            yield Heading("Who leads in each situation")
            yield from (
                block for part, found in maps.items() if found for block in (Heading(part.plan.title, 2), *found)
            )
        yield from findings.build_rulings(first, rulings, 1)
        yield from tactics_sections.build_each_fight(self.parts)
        yield from (explorer.make_explorer(part, folded=True) for part in self.parts)
