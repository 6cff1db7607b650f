"""The section of a report that says what is compared: each variant, and each rule with its chart."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from balance.analysis.comparison import Comparison
from balance.engine.character import Matchup
from balance.engine.metrics import ENEMY
from balance.engine.rule import AttackRule, ExampleTable
from balance.english import capitalise, count_things, join_words
from balance.errors import InputError
from balance.games.common.game import Game
from balance.report import series
from balance.report.document import Block, Listing, Paragraph, Table, TableCell, make_table
from balance.report.figure_tables import Rows, make_cell_badge
from balance.report.rule_words import list_terms, say_starting_point
from balance.study.cell import Cell
from balance.study.keypaths import drop_markers, split_path
from balance.wording import phrases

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
                matchup = encounter.match(side, group)
                rules = (line.rule for line in (group.usual, *group.lines) if line.rule)
                yield from (Use(rule, matchup, cell, theirs, group.name) for rule in rules)


def _say_who_fires_how(cell: Cell) -> str:
    told = []
    for side, band in cell.encounter.sides.items():
        by_rule: dict[str, list[str]] = {}
        for group in band.groups:
            if group.count and (usual := group.usual.rule):
                by_rule.setdefault("single shots" if usual.is_plain else usual.name, []).append(group.name)
        ways = [f"{rule} ({join_words(names)})" if len(by_rule) > 1 else rule for rule, names in by_rule.items()]
        told.append(f"The {side} {f'uses {join_words(ways)}' if ways else 'does not fire'}.")
    return " ".join(told)


def _say_own_keys(cell: Cell, cells: Sequence[Cell]) -> str:
    """What is given for this variant alone, apart from what its sentence says."""
    if cell.encounter.named:
        told = {path for path in cell.given if split_path(path)[2] == "rule"}
    else:
        told = {"rule", *(rule.declared_keys if (rule := cell.encounter.rule) else ())}
    own = {
        name: value
        for name in drop_markers(cell.given)
        if name not in told and (value := cell.value(name)) is not None
        if any(name not in other.given or other.value(name) not in (value, None) for other in cells)
    }
    fires_by = {line.rule.name for line in cell.encounter.party.groups[0].lines if line.rule}
    others = sorted(fires_by - {cell.value("rule")}) if not cell.encounter.named else []
    switching = f" Its tactics may switch to {join_words(others, 'or')}." if others else ""
    return (f" With {phrases.say_situation(own)}." if own else "") + switching


def _say_variant(cell: Cell) -> str:
    rule = cell.encounter.rule
    return rule.describe() if rule and not cell.encounter.named else _say_who_fires_how(cell)


def describe_variant(part: Comparison, variant: str) -> str:
    """A variant in a sentence or two, in the study's focus."""
    cells = series.find_cells_at(part)
    return _say_variant(cells[variant]) + _say_own_keys(cells[variant], list(cells.values()))


def has_same_descriptions(part: Comparison, other: Comparison) -> bool:
    """Whether one part's descriptions do for another."""
    names = part.sweep.variants
    return names == other.sweep.variants and all(
        describe_variant(part, name) == describe_variant(other, name) for name in names
    )


def _make_variant_rows(part: Comparison, cells: Sequence[Cell]) -> Iterator[list[TableCell | str]]:
    first: dict[str, tuple[Cell, str]] = {}
    for cell in cells[:MOST_DESCRIBED]:
        text, start, rule = _say_variant(cell), "", cell.encounter.rule
        if rule and not cell.encounter.named:
            start = say_starting_point(part.sweep.game, rule, cell.given, cell.variant)
            twin, twins_start = first.setdefault(text, (cell, start))
            if twin is not cell:
                own = {name: cell.value(name) for name in rule.declared_keys if cell.value(name) != twin.value(name)}
                text = f"Fires as “{twin.variant}” does{f', but with {phrases.say_situation(own)}' if own else ''}."
                start *= start != twins_start
        yield [make_cell_badge(part, cell), TableCell(text + _say_own_keys(cell, cells), start)]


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
    cells = list(series.find_cells_at(part).values())
    uses = list(_list_uses(cells[:MOST_DESCRIBED]))
    known = list(_list_uses([cell for each in earlier for cell in series.find_cells_at(each).values()]))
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
