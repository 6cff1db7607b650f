"""The section of a report that says what is compared: each variant, and each rule with its chart."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from balance.analysis.comparison import Comparison
from balance.analysis.situations import find_cells_at
from balance.engine.character import Matchup
from balance.engine.metrics import ENEMY
from balance.engine.rule import AttackRule, ExampleTable
from balance.english import capitalise, count_things, join_words
from balance.errors import InputError
from balance.games.common.game import Game
from balance.report.document import Block, Listing, Paragraph, Table, TableCell, make_table
from balance.report.figure_tables import Rows, make_cell_badge
from balance.study.cell import Cell
from balance.study.keypaths import split_path
from balance.wording import phrases
from balance.wording.rules import list_terms, say_starting_point
from balance.wording.variants import describe_variant, say_own_keys, say_variant

MOST_DESCRIBED, MOST_WORKED = 30, 6


class Use(NamedTuple):
    """A rule as somebody fires by it."""

    rule: AttackRule
    matchup: Matchup
    cell: Cell
    theirs: bool  # the flat form's return fire
    fighter: str

    @property
    def given(self) -> set[str]:
        """The words of the keys that the study gives for it."""
        return {word for side, _, word in map(split_path, self.cell.given) if (side == "return_fire") == self.theirs}

    @property
    def is_the_variant(self) -> bool:
        return not self.cell.encounter.named and self.rule is self.cell.encounter.rule


def _list_uses(cells: Sequence[Cell]) -> Iterator[Use]:
    for cell in cells:
        encounter = cell.encounter
        for side, spec in encounter.sides.items():
            theirs = side == ENEMY and not encounter.named
            for group in (group for group in spec.groups if group.fires and group.count):
                for plan in (each for line in (group.usual, *group.lines) for each in line.with_each_weapon):
                    if plan.rule:
                        yield Use(plan.rule, encounter.match(side, group.holding(plan.hand)), cell, theirs, group.name)


def has_same_descriptions(part: Comparison, other: Comparison) -> bool:
    """Whether one part's descriptions do for another."""
    names = part.sweep.variants
    return names == other.sweep.variants and all(
        describe_variant(part, name) == describe_variant(other, name) for name in names
    )


def _make_variant_rows(part: Comparison, cells: Sequence[Cell]) -> Iterator[list[TableCell | str]]:
    first: dict[str, tuple[Cell, str]] = {}
    for cell in cells[:MOST_DESCRIBED]:
        text, start, rule = say_variant(cell), "", cell.encounter.rule
        if rule and not cell.encounter.named:
            start = say_starting_point(part.sweep.game, rule, cell.given, cell.variant)
            twin, twins_start = first.setdefault(text, (cell, start))
            if twin is not cell:
                own = {
                    name: cell.get_value(name)
                    for name in rule.declared_keys
                    if cell.get_value(name) != twin.get_value(name)
                }
                text = f"Fires as “{twin.variant}” does{f', but with {phrases.say_situation(own)}' if own else ''}."
                start = "" if start == twins_start else start
        yield [make_cell_badge(part, cell), TableCell(text + say_own_keys(cell, cells), start)]


def _build_rule_charts(part: Comparison, uses: Sequence[Use]) -> Iterator[Block]:
    """The rules' charts as the book prints them, one table for each number to hit."""
    tables: dict[tuple[str, tuple[tuple[str, str], ...]], dict[tuple[TableCell, ...], None]] = {}
    for use in uses:
        if chart := use.rule.make_chart_row(use.matchup):
            name = make_cell_badge(part, use.cell) if use.is_the_variant else TableCell(use.rule.name)
            entries = (TableCell(gain, cost) for gain, cost in chart.cells)
            tables.setdefault((chart.caption, chart.totals), {})[name, *entries] = None
    for (caption, totals), rows in tables.items():
        lines: Rows = [["Attack roll", *(rolls for _, rolls in totals)]]
        lines += [[*row] for row in rows]
        yield Paragraph(caption)
        yield make_table({"Level": 2, **{heading: 1 for heading, _ in totals}}, lines)


def _build_written_rules(uses: Sequence[Use], known: Sequence[Use]) -> Iterator[Block]:
    """Each written rule as its author wrote it, and worked through, so that a slip is seen."""
    found: dict[AttackRule, ExampleTable] = {}
    for use in uses:
        if use.rule not in found and all(use.rule != each.rule for each in known):
            try:
                if done := use.rule.work_example(use.matchup):
                    found[use.rule] = done
            except InputError as error:  # at a margin that the study's own rolls never reached
                yield Paragraph(f"There is no worked table for {error}", small=True)
    for name, text in {rule.name: rule.text for rule in found}.items():
        own = (each for rule, each in found.items() if rule.name == name)
        tables = list({(each.caption, str(each.rows)): each for each in own}.values())
        yield Paragraph(f"The rule {name}, as its author wrote it:")
        yield Listing(text.strip())
        for each in tables[:MOST_WORKED]:
            yield Paragraph(each.caption)
            longest = [max(map(len, column)) for column in zip(*each.rows, strict=True)]
            widths = [1.2, *(max(letters / 12, 1) for letters in longest[1:])]
            yield Table(list(map(capitalise, each.columns)), [list(map(TableCell, row)) for row in each.rows], widths)
        if tables[MOST_WORKED:]:
            yield Paragraph(f"{len(tables) - MOST_WORKED} more settings of its keys are not worked.", small=True)


def _make_rule_rows(game: Game, uses: Sequence[Use], every: Sequence[Use]) -> Iterator[list[TableCell | str]]:
    """Fighters' settings of a rule say whose they are. Of the many that tactics may offer, one shows the rest."""
    for name in dict.fromkeys(use.rule.name for use in uses):
        settings = {use.rule.describe(): use for use in uses if use.rule.name == name}
        firers = {
            text: tuple(dict.fromkeys(each.fighter for each in every if each.rule == use.rule))
            for text, use in settings.items()
        }
        options = (
            len(settings) > 2 and len(set(firers.values())) == 1 and len({use.cell for use in settings.values()}) == 1
        )
        for text, use in list(settings.items())[: 1 if options else None]:
            whose = join_words(firers[text]) if use.cell.encounter.named and len(settings) > 1 else ""
            # The variant's own setting is described above, but he may choose it too.
            his = (each.rule for each in every if (each.cell, each.fighter) == (use.cell, use.fighter))
            choices = len({*settings, *(rule.describe() for rule in his if rule.name == name)})
            detail = f"one of {count_things(choices, 'setting')} to choose from" if options else whose
            start = say_starting_point(game, use.rule, use.given, name)
            yield [TableCell(name, detail or ("as they fire it" if use.theirs else "")), TableCell(text, start)]


def _sweeps_rules(cell: Cell) -> bool:
    return any(split_path(key)[2] in ("rule", "tactics") for key in cell.swept)


def build_section(
    part: Comparison, others: Sequence[Comparison] = (), earlier: Sequence[Comparison] = ()
) -> Iterator[Block]:
    """A part's variants, then any further rules that it or `others` use. What `earlier` parts explain is left."""
    cells = list(find_cells_at(part).values())
    uses = list(_list_uses(cells[:MOST_DESCRIBED]))
    known = list(_list_uses([cell for each in earlier for cell in find_cells_at(each).values()]))
    further = {use.rule: use for use in uses if not use.is_the_variant and not use.rule.is_plain}
    names = {use.rule.name for use in uses}
    for use in _list_uses(
        [cell for each in (part, *others) for cell in each.plan.cells if _sweeps_rules(cell) or each is not part]
    ):
        if use.rule.name not in names:
            names.add(use.rule.name)
            further[use.rule] = use
    every = [*uses, *further.values()]
    told = list_terms(use.rule for use in known)
    if terms := [term for term in list_terms(use.rule for use in every) if term not in told]:
        yield Paragraph(" ".join(terms))
    yield make_table({"Variant": 2, "What it does": 6}, list(_make_variant_rows(part, cells)))
    if cells[MOST_DESCRIBED:]:
        yield Paragraph(f"The other {len(cells) - MOST_DESCRIBED} are in the study's text, at the end.", small=True)
    described_above = [use.rule for use in uses if use.is_the_variant]
    undescribed = [use for rule, use in further.items() if rule not in described_above]
    if rows := list(_make_rule_rows(part.sweep.game, undescribed, every)):
        yield make_table({"Rule": 2, "What it does": 6}, rows)
    yield from _build_rule_charts(part, uses)
    yield from _build_written_rules(every, known)
