"""What a report says of a fight: who is in it, how many make it even, and who pays."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.analysis.even import find_even_fight, find_headcount_key
from balance.engine.metrics import ENEMY, PARTY
from balance.english import capitalise, count_things, join_words
from balance.games.common.game import LineupKeys
from balance.report import series
from balance.report.document import Block, Paragraph, Points, TableCell, make_table
from balance.report.figure_tables import (
    MOST_ROWS,
    Rows,
    make_cell_badge,
    make_figure_entry,
    say_held_keys,
    tabulate_panels,
)
from balance.report.series import Series, Where
from balance.study.cell import Cell
from balance.study.metrics import THEIRS
from balance.study.named import LineupEntry, LineupNote, NamedForm
from balance.wording import phrases, words
from balance.wording.even import format_count, format_interval

FIGHTERS_ABREAST, MOST_FIGHTERS, MOST_EVENS = 7, 28, 3
# What is told of each fighter, and the side's total where it is told as a share.
MEASURES = {
    "Chance of falling": ("p_fallen", ""),
    "Chance of falling first": ("p_first_fallen", ""),
    "Share of the enemies put down": ("downs", "downs"),
    "Share of the shots": ("ammo", "ammo"),
    "Chance of being killed": ("p_killed", ""),
    "Points spent": ("points_spent", ""),
}
_UNREMARKABLE = (None, 0, "none", "0D", "character", "bottomless")


def list_entrants(cell: Cell) -> list[LineupEntry]:
    return [each for each in cell.form.lineup if each.character.count] if isinstance(cell.form, NamedForm) else []


def list_fighter_names(cells: Sequence[Cell], side: str) -> list[str]:
    return list(dict.fromkeys(each.name for cell in cells for each in list_entrants(cell) if each.side == side))


def _say_keys(cell: Cell, entrant: LineupEntry, names: Sequence[str]) -> str:
    values = {name: cell.value(f"{entrant.side}.{entrant.name}.{name}") for name in names}
    shown = {
        name: value for name, value in values.items() if value not in _UNREMARKABLE and (name, value) != ("actions", 1)
    }
    return capitalise(phrases.say_situation(shown))


def _make_lineup_row(block: LineupKeys, cell: Cell, entrant: LineupEntry) -> list[TableCell | str]:
    character, values = entrant.character, entrant.character.values
    traits = [f"like {entrant.profile.name}"] if entrant.profile and entrant.profile.name != entrant.name else []
    traits += [mark for flag, mark in block.marks.items() if values[flag]]
    who = TableCell(entrant.name if character.count == 1 else f"{character.count} × {entrant.name}", ", ".join(traits))
    shots = count_things(magazine, "shot") if (magazine := values.get("magazine")) else ""
    gun = ", ".join(filter(None, (entrant.weapon.name if entrant.weapon else "", shots)))
    attack = TableCell(_say_keys(cell, entrant, block.attack), gun) if character.fires else TableCell("Does not fire")
    points = _say_keys(cell, entrant, block.points)
    spent = f"spent on {join_words(values['spend_on'])}" if points and "spend_on" in values else ""
    return [who, attack, _say_keys(cell, entrant, block.defence), TableCell(points or words.MISSING, spent)]


def _join_notes(notes: Iterable[LineupNote]) -> str:
    """One fighter's notes. The rules that he can't use for one reason are named together."""
    barred: dict[str, list[str]] = {}
    told = []
    for note in notes:
        if note.barred_rule:
            barred.setdefault(note.words, []).append(note.barred_rule)
        else:
            told.append(words.strip_backticks(note.words.rstrip(".")))
    told += [f"fires single shots in place of {join_words(rules, 'or')}, which {why}" for why, rules in barred.items()]
    return ". ".join([*told[:1], *map(capitalise, told[1:])])


def _say_notes(part: Comparison) -> Iterator[str]:
    """What was assumed of each fighter, or changed to suit his weapon, anywhere in the sweep."""
    notes: dict[str, dict[LineupNote, None]] = {}
    for entrant in (each for cell in part.plan.cells for each in list_entrants(cell)):
        notes.setdefault(entrant.name, {}).update(dict.fromkeys(entrant.notes))
    alike: dict[str, list[str]] = {}
    for name, his in notes.items():
        alike.setdefault(_join_notes(his), []).append(name)
    alike.pop("", None)
    for text, (name, *others) in alike.items():
        yield f"{name}: {text}." + (f" The same goes for {join_words(others, most=12)}." if others else "")


def build_line_up(part: Comparison) -> Iterator[Block]:
    cell = series.find_cells_at(part)[part.plan.baseline]
    rows: Rows = []
    for side in (PARTY, ENEMY):
        rows.append([TableCell(f"The {side}", span=4)])
        rows += [
            _make_lineup_row(part.sweep.game.lineup_keys, cell, each)
            for each in list_entrants(cell)
            if each.side == side
        ]
    yield make_table({"Fighter": 1.7, "Attack": 3.2, "Defence": 3.6, "Points": 2.3}, rows)
    under = f", under {phrases.quote_variant(cell.variant)}" if len(part.sweep.variants) > 1 else ""
    yield Paragraph(f"In the order that they stand and act{under}.{say_held_keys(part)}", small=True)
    if notes := list(_say_notes(part)):
        yield Points(notes)


def measure_fighter(part: Comparison, cell: Cell, side: str, fighter: str, title: str) -> Estimate:
    word, total = MEASURES[title]
    own = part.estimate(cell, f"{side}.{fighter}.{word}")
    if not total:
        return own
    share = own / part.estimate(cell, total if side == PARTY else THEIRS + total)
    return replace(share, high=min(share.high, 1)) if share.known else share


def list_measures(part: Comparison, side: str) -> dict[str, list[Series]]:
    """Each measure that has something to tell of a side, with a figure for each of its fighters."""
    cells = series.list_drawn_cells(part)
    names = list_fighter_names(cells, side)[:MOST_FIGHTERS]
    found = {
        title: [
            Series(
                cell.variant,
                series.pick_look(part, cell.variant),
                [measure_fighter(part, cell, side, name, title) for name in names],
            )
            for cell in cells
        ]
        for title in MEASURES
        if len(names) > 1 or MEASURES[title][0] in ("p_fallen", "p_killed", "points_spent")
    }
    return {
        title: lines for title, lines in found.items() if any(each.value > 0 for line in lines for each in line.figures)
    }


def pick_format_metric(title: str) -> str:
    """A metric whose figures are written as this measure's are."""
    return "hits" if MEASURES[title][0] == "points_spent" else "p_hit"


def build_by_fighter(part: Comparison, side: str) -> Iterator[Block]:
    names = list_fighter_names(series.list_drawn_cells(part), side)
    if panels := {title: (pick_format_metric(title), lines) for title, lines in list_measures(part, side).items()}:
        heads = dict(enumerate(names[:MOST_FIGHTERS]))
        yield from tabulate_panels(part, f"The {side}", heads, panels, f"The figures for the {side}")
    if len(names) > MOST_FIGHTERS:
        yield Paragraph(f"These are the first {MOST_FIGHTERS} of {len(names)}; the CSV has all.", small=True)


def tabulate_falls(part: Comparison, where: Where) -> Iterator[Block]:
    """Each of the party's chance of falling, where there are few enough for one table."""
    cells = [
        cell for cell in series.find_cells_at(part, where).values() if cell.encounter.two_sided and not cell.unavailable
    ]
    if 1 < len(names := list_fighter_names(cells, PARTY)) <= FIGHTERS_ABREAST and len(cells) <= MOST_ROWS:
        rows: Rows = [
            [
                make_cell_badge(part, cell),
                *(make_figure_entry(part, cell, f"{PARTY}.{name}.p_fallen") for name in names),
            ]
            for cell in cells
        ]
        yield make_table({"Chance of falling": 2}, rows, names)


def find_likeliest(part: Comparison, cell: Cell, word: str) -> tuple[str, Estimate] | None:
    """Who in the party has the highest of some chance, with those too close to tell from him; "" if that is all."""
    chances = {name: part.estimate(cell, f"{PARTY}.{name}.{word}") for name in list_fighter_names([cell], PARTY)}
    if len(chances) < 2 or not (top := max(chances.values(), key=lambda each: each.value)).value > 0:
        return None
    close = [name for name, each in chances.items() if (top - each).sign <= 0]
    return "" if len(close) == len(chances) else join_words(close, "or"), top


def _format_span(chances: Iterable[Estimate]) -> str:
    ordered = sorted(chances, key=lambda each: each.value)
    return " to ".join(dict.fromkeys(words.format_figure(each, "p_hit") for each in (ordered[0], ordered[-1])))


def say_who_pays(part: Comparison, where: Where) -> Iterator[str]:
    cells = [cell for cell in series.find_cells_at(part, where).values() if not cell.unavailable]

    def under(some: Collection[Cell]) -> str:
        named = join_words((phrases.name_option(part, cell) for cell in some), most=3)
        return f" under {'every variant' if len(some) == len(cells) else named}" if len(cells) > 1 else ""

    for word, what in (("p_fallen", "to fall"), ("p_first_fallen", "to fall first")):
        found: dict[str, dict[Cell, Estimate]] = {}
        for cell in cells:
            if top := find_likeliest(part, cell, word):
                found.setdefault(top[0], {})[cell] = top[1]
        level = found.pop("", {})
        told = [
            f"{who}{under(chances)} ({_format_span(chances.values())} of fights)"
            for who, chances in sorted(found.items(), key=lambda item: -len(item[1]))
        ]
        if told:
            yield f"Likeliest {what}: {'; '.join(told)}." + (
                f" It is too close to call{under(level)}." if level else ""
            )
        elif level:
            yield f"Nobody in the party is surely likelier {what} than the others."


def say_even_fight(part: Comparison) -> Iterator[str]:
    if not (key := find_headcount_key(part)):
        return
    evens = {variant: even for variant in series.list_drawn(part) if (even := find_even_fight(part, variant, key))}
    told = {
        variant: f"{format_count(even.count)} with {phrases.quote_variant(variant)}" for variant, even in evens.items()
    }
    what = f"The {phrases.name_key(key)} that makes an even fight, won as often as lost, is"
    if len(told) > MOST_EVENS:  # the section has them all
        first, *others = sorted(told, key=lambda variant: variant != part.plan.baseline)
        others.sort(key=lambda variant: evens[variant].count.size)
        ends = f"from {told[others[0]]} to {told[others[-1]]}"
        yield f"{what} {told[first]}. Under the other variants it runs {ends}.{say_held_keys(part, key)}"
    elif told:
        yield f"{what} {join_words(told.values())}.{say_held_keys(part, key)}"


def tabulate_even_fight(part: Comparison, key: str) -> Iterator[Block]:
    rows: Rows = []
    for variant in series.list_drawn(part):
        if even := find_even_fight(part, variant, key):
            cell = even.nearest
            figures = (make_figure_entry(part, cell, name) for name in ("p_win", "p_loss", "rounds_fought"))
            rows.append(
                [
                    make_cell_badge(part, cell),
                    TableCell(format_count(even.count), format_interval(even)),
                    str(cell.swept[key]),
                    *figures,
                ]
            )
            if top := find_likeliest(part, cell, "p_fallen"):
                rows[-1].append(
                    TableCell(top[0], words.format_with_margin(top[1], "p_hit")) if top[0] else "too close to call"
                )
    heads = {"Variant": 2.5, "Even at": 1, "Nearest count swept": 1, "Chance we win": 1, "Chance we lose": 1}
    heads |= {"Rounds fought": 1, **({"Likeliest to fall": 1.8} if any(len(row) > 6 for row in rows) else {})}
    if rows:
        yield make_table(heads, [[*row, words.MISSING][: len(heads)] for row in rows])
    yield Paragraph(
        f"The {phrases.name_key(key)} at which we would win as often as we lose, read off a straight line between "
        "those swept, with its 95% interval; the other figures are for the nearest count. "
        "Counts at which most fights are unfinished are passed over."
        f"{say_held_keys(part, key)}{series.say_undrawn(part)}",
        small=True,
    )
