"""The section of a report that says what is compared: each variant, and each rule with its chart."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from balance.analysis import phrases
from balance.analysis.comparison import Comparison
from balance.engine.character import BaseRule
from balance.engine.scenario import Scenario
from balance.english import capitalise, count_things, join_words
from balance.errors import InputError
from balance.games.d6.firearms import Chart
from balance.games.d6.ladder import Ladder
from balance.games.d6.scenario import D6Scenario
from balance.house.worked import ExampleTable, worked
from balance.keys import keys_of
from balance.report import rule_words, series
from balance.report.document import Block, Entry, Listing, Paragraph, Table, table
from balance.report.figure_tables import Rows, cell_badge
from balance.report.rule_words import is_plain, rule_sentence, starting_point
from balance.study.cell import Cell
from balance.study.keypaths import keys_only, split

MOST_DESCRIBED, MOST_WORKED = 30, 6
LEVELS = ("Very Easy", "Easy", "Moderate", "Difficult", "Very Difficult", "Heroic", "Heroic +1")


class Use(NamedTuple):
    """A rule as somebody fires by it."""

    rule: BaseRule
    scenario: Scenario
    cell: Cell
    theirs: bool  # the flat form's return fire
    fighter: str

    @property
    def given(self) -> set[str]:
        """The words of the keys that the study gives for it."""
        return {word for side, _, word in map(split, self.cell.given) if (side == "return_fire") == self.theirs}

    @property
    def is_the_variant(self) -> bool:
        return not self.cell.encounter.named and self.rule is self.cell.encounter.rule


def _uses(cells: Sequence[Cell]) -> Iterator[Use]:
    for cell in cells:
        encounter = cell.encounter
        for band, foes in ((encounter.party, encounter.enemy), (encounter.enemy, encounter.party)):
            theirs = band is encounter.enemy and not encounter.named
            for group in (group for group in band.groups if group.fires and group.count):
                settings = band.settings
                scenario = encounter.game.scenario.between(
                    group, foes.members[0], settings, foes.layout, settings.distance
                )
                rules = (line.rule for line in (group.usual, *group.lines) if line.rule)
                yield from (Use(rule, scenario, cell, theirs, group.name) for rule in rules)


def _who_fires_how(cell: Cell) -> str:
    told = []
    for side, band in cell.encounter.sides.items():
        by_rule: dict[str, list[str]] = {}
        for group in band.groups:
            if group.count and (usual := group.usual.rule):
                by_rule.setdefault("single shots" if is_plain(usual) else usual.name, []).append(group.name)
        ways = [f"{rule} ({join_words(names)})" if len(by_rule) > 1 else rule for rule, names in by_rule.items()]
        told.append(f"The {side} {f'uses {join_words(ways)}' if ways else 'does not fire'}.")
    return " ".join(told)


def _setting(cell: Cell, cells: Sequence[Cell]) -> str:
    """What is given for this variant alone, apart from what its sentence says."""
    if cell.encounter.named:
        told = {path for path in cell.given if split(path)[2] == "rule"}
    else:
        told = {"rule", *keys_of(type(cell.encounter.rule))}
    own = {
        name: value
        for name in keys_only(cell.given)
        if name not in told and (value := cell.value(name)) is not None
        if any(name not in other.given or other.value(name) not in (value, None) for other in cells)
    }
    fires_by = {line.rule.name for line in cell.encounter.party.groups[0].lines if line.rule}
    others = sorted(fires_by - {cell.value("rule")}) if not cell.encounter.named else []
    switching = f" Its tactics may switch to {join_words(others, 'or')}." * bool(others)
    return f" With {phrases.situation(own)}." * bool(own) + switching


def _sentence(cell: Cell) -> str:
    rule = cell.encounter.rule
    return rule_sentence(rule) if rule and not cell.encounter.named else _who_fires_how(cell)


def described(part: Comparison, variant: str) -> str:
    """A variant in a sentence or two, in the study's focus."""
    cells = series.cells_at(part)
    return _sentence(cells[variant]) + _setting(cells[variant], list(cells.values()))


def same(part: Comparison, other: Comparison) -> bool:
    """Whether one part's descriptions do for another."""
    names = part.sweep.variants
    return names == other.sweep.variants and all(described(part, name) == described(other, name) for name in names)


def _variant_rows(part: Comparison, cells: Sequence[Cell]) -> Iterator[list[Entry | str]]:
    first: dict[str, tuple[Cell, str]] = {}
    for cell in cells[:MOST_DESCRIBED]:
        text, start, rule = _sentence(cell), "", cell.encounter.rule
        if rule and not cell.encounter.named:
            start = starting_point(rule, cell.given, cell.variant)
            twin, twins_start = first.setdefault(text, (cell, start))
            if twin is not cell:
                own = {name: cell.value(name) for name in keys_of(type(rule)) if cell.value(name) != twin.value(name)}
                text = f"Fires as “{twin.variant}” does{f', but with {phrases.situation(own)}' * bool(own)}."
                start *= start != twins_start
        yield [cell_badge(part, cell), Entry(text + _setting(cell, cells), start)]


def _charts(part: Comparison, uses: Sequence[Use]) -> Iterator[Block]:
    """The autofire charts as the book prints them, one table for each number to hit."""
    tables: dict[tuple[Ladder, int], dict[tuple[Entry, ...], None]] = {}
    for use in uses:
        rule, scenario = use.rule, use.scenario
        if isinstance(rule, Chart) and rule_words.source(rule) is Chart and isinstance(scenario, D6Scenario):
            name = cell_badge(part, use.cell) if use.is_the_variant else Entry(rule.name)
            entries = (rule_words.level_entry(rule, scenario, level) for level in range(len(LEVELS)))
            tables.setdefault((scenario.levels, scenario.number), {})[name, *entries] = None
    for (ladder, number), rows in tables.items():
        totals = [f"{ladder.top(level - 1) + 1}–{ladder.top(level)}" for level in range(len(LEVELS))]
        lines: Rows = [["Attack roll", *totals]]
        lines += [[*row] for row in rows]
        yield Paragraph(f"The bonus and its price by attack roll, when nobody dodges and a roll under {number} misses:")
        yield table({"Level": 2, **dict.fromkeys(LEVELS, 1)}, lines)


def _written(uses: Sequence[Use], known: Sequence[Use]) -> Iterator[Block]:
    """Each written rule as its author wrote it, and worked through, so that a slip is seen."""
    found: dict[BaseRule, ExampleTable] = {}
    for use in uses:
        if use.rule not in found and all(use.rule != each.rule for each in known):
            try:
                if done := worked(use.rule, use.scenario):
                    found[use.rule] = done
            except InputError as error:  # at a margin that the study's own rolls never reached
                yield Paragraph(f"There is no worked table for {error}", small=True)
    for name in dict.fromkeys(each.name for each in found.values()):
        own = (each for each in found.values() if each.name == name)
        tables = list({(each.caption, str(each.rows)): each for each in own}.values())
        yield Paragraph(f"The rule {name}, as its author wrote it:")
        yield Listing(tables[0].text.strip())
        for each in tables[:MOST_WORKED]:
            yield Paragraph(each.caption)
            longest = [max(map(len, column)) for column in zip(*each.rows, strict=True)]
            widths = [1.2, *(max(letters / 12, 1) for letters in longest[1:])]
            yield Table(list(map(capitalise, each.columns)), [list(map(Entry, row)) for row in each.rows], widths)
        if tables[MOST_WORKED:]:
            yield Paragraph(f"{len(tables) - MOST_WORKED} more settings of its keys are not worked.", small=True)


def _rule_rows(uses: Sequence[Use], every: Sequence[Use]) -> Iterator[list[Entry | str]]:
    """Fighters' settings of a rule say whose they are. Of the many that tactics may offer, one shows the rest."""
    for name in dict.fromkeys(use.rule.name for use in uses):
        settings = {rule_sentence(use.rule): use for use in uses if use.rule.name == name}
        firers = {
            text: tuple(dict.fromkeys(each.fighter for each in every if each.rule == use.rule))
            for text, use in settings.items()
        }
        options = (
            len(settings) > 2 and len(set(firers.values())) == 1 and len({use.cell for use in settings.values()}) == 1
        )
        for text, use in list(settings.items())[: 1 if options else None]:
            whose = join_words(firers[text]) * (use.cell.encounter.named and len(settings) > 1)
            # The variant's own setting is described above, but he may choose it too.
            his = (each.rule for each in every if (each.cell, each.fighter) == (use.cell, use.fighter))
            choices = len({*settings, *(rule_sentence(rule) for rule in his if rule.name == name)})
            detail = f"one of {count_things(choices, 'setting')} to choose from" if options else whose
            start = starting_point(use.rule, use.given, name)
            yield [Entry(name, detail or "as they fire it" * use.theirs), Entry(text, start)]


def _sweeps_rules(cell: Cell) -> bool:
    return any(split(key)[2] in ("rule", "tactics") for key in cell.swept)


def section(part: Comparison, others: Sequence[Comparison] = (), earlier: Sequence[Comparison] = ()) -> Iterator[Block]:
    """A part's variants, then any further rules that it or `others` use. What `earlier` parts explain is left."""
    cells = list(series.cells_at(part).values())
    uses = list(_uses(cells[:MOST_DESCRIBED]))
    known = list(_uses([cell for each in earlier for cell in series.cells_at(each).values()]))
    further = {use.rule: use for use in uses if not use.is_the_variant and not is_plain(use.rule)}
    names = {use.rule.name for use in uses}
    for use in _uses(
        [cell for each in (part, *others) for cell in each.plan.cells if _sweeps_rules(cell) or each is not part]
    ):
        if use.rule.name not in names:
            names.add(use.rule.name)
            further[use.rule] = use
    every = [*uses, *further.values()]
    told = rule_words.terms([use.rule for use in known])
    if terms := [term for term in rule_words.terms([use.rule for use in every]) if term not in told]:
        yield Paragraph(" ".join(terms))
    yield table({"Variant": 2, "What it does": 6}, list(_variant_rows(part, cells)))
    if cells[MOST_DESCRIBED:]:
        yield Paragraph(f"The other {len(cells) - MOST_DESCRIBED} are in the study's text, at the end.", small=True)
    described_above = [use.rule for use in uses if use.is_the_variant]
    if rows := list(_rule_rows([use for rule, use in further.items() if rule not in described_above], every)):
        yield table({"Rule": 2, "What it does": 6}, rows)
    yield from _charts(part, uses)
    yield from _written(every, known)
