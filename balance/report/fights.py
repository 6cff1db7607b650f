"""What a report says of a fight: who is in it, how many make it even, and who pays."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from balance.analysis import phrases, words
from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.analysis.even import even_fight, headcount_key
from balance.engine.metrics import ENEMY, PARTY, THEIRS
from balance.english import capitalise, count_things, join_words
from balance.report import series
from balance.report.document import Block, Entry, Paragraph, Points, table
from balance.report.figure_tables import MOST_ROWS, Rows, cell_badge, figure_entry, held, of_panels
from balance.report.series import Series, Where
from balance.study.cell import Cell
from balance.study.named import LineupEntry, NamedForm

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
_ATTACK = ("skill", "damage", "ap", "actions", "tactics")
_DEFENCE = ("dodge", "strength", "armour", "toughness", "spirit", "cover", "scale", "resilient")
_POINTS = ("character_points", "force_points", "bennies")
_FALLS_BACK = "fires single shots, since "
_UNREMARKABLE = (None, 0, "none", "0D", "character", "bottomless")


def entrants(cell: Cell) -> list[LineupEntry]:
    return [each for each in cell.form.lineup if each.character.count] if isinstance(cell.form, NamedForm) else []


def fighters(cells: Sequence[Cell], side: str) -> list[str]:
    return list(dict.fromkeys(each.name for cell in cells for each in entrants(cell) if each.side == side))


def _keys(cell: Cell, entrant: LineupEntry, names: Sequence[str]) -> str:
    values = {name: cell.value(f"{entrant.side}.{entrant.name}.{name}") for name in names}
    shown = {
        name: value for name, value in values.items() if value not in _UNREMARKABLE and (name, value) != ("actions", 1)
    }
    return capitalise(phrases.situation(shown))


def _line(cell: Cell, entrant: LineupEntry) -> list[Entry | str]:
    character: Any = entrant.character
    traits = [f"like {entrant.profile.name}"] if entrant.profile and entrant.profile.name != entrant.name else []
    traits += ["Wild Card"] * getattr(character, "wild_card", False) + ["leads"] * getattr(character, "leads", False)
    who = Entry(entrant.name if character.count == 1 else f"{character.count} × {entrant.name}", ", ".join(traits))
    shots = character.magazine and count_things(character.magazine, "shot")
    gun = ", ".join(filter(None, (entrant.weapon.name if entrant.weapon else "", shots)))
    attack = Entry(_keys(cell, entrant, _ATTACK), gun) if character.fires else Entry("Does not fire")
    points = _keys(cell, entrant, _POINTS)
    spent = f"spent on {join_words(character.spend_on)}" * bool(points)
    return [who, attack, _keys(cell, entrant, _DEFENCE), Entry(points or words.MISSING, spent)]


def _sentences(notes: Iterable[str]) -> str:
    """One fighter's notes. The rules that he can't use for one reason are named together."""
    barred: dict[str, list[str]] = {}
    told = []
    for note in notes:
        if note.startswith(_FALLS_BACK):
            rule, _, reason = note.removeprefix(_FALLS_BACK).partition(" ")
            barred.setdefault(reason, []).append(rule)
        else:
            told.append(words.unticked(note.rstrip(".")))
    told += [f"fires single shots in place of {join_words(rules, 'or')}, which {why}" for why, rules in barred.items()]
    return ". ".join([*told[:1], *map(capitalise, told[1:])])


def _notes(part: Comparison) -> Iterator[str]:
    """What was assumed of each fighter, or changed to suit his weapon, anywhere in the sweep."""
    notes: dict[str, dict[str, None]] = {}
    for entrant in (each for cell in part.plan.cells for each in entrants(cell)):
        notes.setdefault(entrant.name, {}).update(dict.fromkeys(entrant.notes))
    alike: dict[str, list[str]] = {}
    for name, his in notes.items():
        alike.setdefault(_sentences(his), []).append(name)
    alike.pop("", None)
    for text, (name, *others) in alike.items():
        yield f"{name}: {text}." + f" The same goes for {join_words(others, most=12)}." * bool(others)


def line_up(part: Comparison) -> Iterator[Block]:
    cell = series.cells_at(part)[part.plan.baseline]
    rows: Rows = []
    for side in (PARTY, ENEMY):
        rows.append([Entry(f"The {side}", span=4)])
        rows += [_line(cell, each) for each in entrants(cell) if each.side == side]
    yield table({"Fighter": 1.7, "Attack": 3.2, "Defence": 3.6, "Points": 2.3}, rows)
    under = f", under {phrases.quoted(cell.variant)}" * (len(part.sweep.variants) > 1)
    yield Paragraph(f"In the order that they stand and act{under}.{held(part)}", small=True)
    if notes := list(_notes(part)):
        yield Points(notes)


def measured(part: Comparison, cell: Cell, side: str, fighter: str, title: str) -> Estimate:
    word, total = MEASURES[title]
    own = part.estimate(cell, f"{side}.{fighter}.{word}")
    if not total:
        return own
    share = own / part.estimate(cell, total if side == PARTY else THEIRS + total)
    return replace(share, high=min(share.high, 1)) if share.known else share


def measures(part: Comparison, side: str) -> dict[str, list[Series]]:
    """Each measure that has something to tell of a side, with a figure for each of its fighters."""
    cells = series.drawn_cells(part)
    names = fighters(cells, side)[:MOST_FIGHTERS]
    found = {
        title: [
            Series(
                cell.variant,
                series.look(part, cell.variant),
                [measured(part, cell, side, name, title) for name in names],
            )
            for cell in cells
        ]
        for title in MEASURES
        if len(names) > 1 or MEASURES[title][0] in ("p_fallen", "p_killed", "points_spent")
    }
    return {
        title: lines for title, lines in found.items() if any(each.value > 0 for line in lines for each in line.figures)
    }


def shown_as(title: str) -> str:
    """A metric whose figures are written as this measure's are."""
    return "hits" if MEASURES[title][0] == "points_spent" else "p_hit"


def by_fighter(part: Comparison, side: str) -> Iterator[Block]:
    names = fighters(series.drawn_cells(part), side)
    if panels := {title: (shown_as(title), lines) for title, lines in measures(part, side).items()}:
        heads = dict(enumerate(names[:MOST_FIGHTERS]))
        yield from of_panels(part, f"The {side}", heads, panels, f"The figures for the {side}")
    if len(names) > MOST_FIGHTERS:
        yield Paragraph(f"These are the first {MOST_FIGHTERS} of {len(names)}; the CSV has all.", small=True)


def falls_table(part: Comparison, where: Where) -> Iterator[Block]:
    """Each of the party's chance of falling, where there are few enough for one table."""
    cells = [
        cell for cell in series.cells_at(part, where).values() if cell.encounter.two_sided and not cell.unavailable
    ]
    if 1 < len(names := fighters(cells, PARTY)) <= FIGHTERS_ABREAST and len(cells) <= MOST_ROWS:
        rows: Rows = [
            [cell_badge(part, cell), *(figure_entry(part, cell, f"{PARTY}.{name}.p_fallen") for name in names)]
            for cell in cells
        ]
        yield table({"Chance of falling": 2}, rows, names)


def likeliest(part: Comparison, cell: Cell, word: str) -> tuple[str, Estimate] | None:
    """Who in the party has the highest of some chance, with those too close to tell from him; "" if that is all."""
    chances = {name: part.estimate(cell, f"{PARTY}.{name}.{word}") for name in fighters([cell], PARTY)}
    if len(chances) < 2 or not (top := max(chances.values(), key=lambda each: each.value)).value > 0:
        return None
    close = [name for name, each in chances.items() if (top - each).sign <= 0]
    return "" if len(close) == len(chances) else join_words(close, "or"), top


def _span(chances: Iterable[Estimate]) -> str:
    ordered = sorted(chances, key=lambda each: each.value)
    return " to ".join(dict.fromkeys(words.figure(each, "p_hit") for each in (ordered[0], ordered[-1])))


def who_pays(part: Comparison, where: Where) -> Iterator[str]:
    cells = [cell for cell in series.cells_at(part, where).values() if not cell.unavailable]

    def under(some: Collection[Cell]) -> str:
        named = join_words((phrases.option(part, cell) for cell in some), most=3)
        return f" under {'every variant' if len(some) == len(cells) else named}" * (len(cells) > 1)

    for word, what in (("p_fallen", "to fall"), ("p_first_fallen", "to fall first")):
        found: dict[str, dict[Cell, Estimate]] = {}
        for cell in cells:
            if top := likeliest(part, cell, word):
                found.setdefault(top[0], {})[cell] = top[1]
        level = found.pop("", {})
        told = [
            f"{who}{under(chances)} ({_span(chances.values())} of fights)"
            for who, chances in sorted(found.items(), key=lambda item: -len(item[1]))
        ]
        if told:
            yield f"Likeliest {what}: {'; '.join(told)}." + f" It is too close to call{under(level)}." * bool(level)
        elif level:
            yield f"Nobody in the party is surely likelier {what} than the others."


def even_sentence(part: Comparison) -> Iterator[str]:
    if not (key := headcount_key(part)):
        return
    evens = {variant: even for variant in series.drawn(part) if (even := even_fight(part, variant, key))}
    told = {variant: f"{even.count} with {phrases.quoted(variant)}" for variant, even in evens.items()}
    what = f"The {phrases.key_name(key)} that makes an even fight, won as often as lost, is"
    if len(told) > MOST_EVENS:  # the section has them all
        first, *others = sorted(told, key=lambda variant: variant != part.plan.baseline)
        others.sort(key=lambda variant: evens[variant].size)
        ends = f"from {told[others[0]]} to {told[others[-1]]}"
        yield f"{what} {told[first]}. Under the other variants it runs {ends}.{held(part, key)}"
    elif told:
        yield f"{what} {join_words(told.values())}.{held(part, key)}"


def even_table(part: Comparison, key: str) -> Iterator[Block]:
    rows: Rows = []
    for variant in series.drawn(part):
        if even := even_fight(part, variant, key):
            cell = even.nearest
            figures = (figure_entry(part, cell, name) for name in ("p_win", "p_loss", "rounds_fought"))
            rows.append([cell_badge(part, cell), Entry(even.count, even.interval), str(cell.swept[key]), *figures])
            if top := likeliest(part, cell, "p_fallen"):
                rows[-1].append(Entry(top[0], words.with_margin(top[1], "p_hit")) if top[0] else "too close to call")
    heads = {"Variant": 2.5, "Even at": 1, "Nearest count swept": 1, "Chance we win": 1, "Chance we lose": 1}
    heads |= {"Rounds fought": 1, **({"Likeliest to fall": 1.8} if any(len(row) > 6 for row in rows) else {})}
    if rows:
        yield table(heads, [[*row, words.MISSING][: len(heads)] for row in rows])
    yield Paragraph(
        f"The {phrases.key_name(key)} at which we would win as often as we lose, read off a straight line between "
        "those swept, with its 95% interval; the other figures are for the nearest count. "
        "Counts at which most fights are unfinished are passed over."
        f"{held(part, key)}{series.undrawn(part)}",
        small=True,
    )
