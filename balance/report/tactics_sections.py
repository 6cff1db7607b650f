"""The sections on tactics and best play. They need only numpy."""

from collections.abc import Iterable, Iterator, Sequence

from balance.analysis import best_play_findings, phrases, words
from balance.analysis.comparison import Comparison
from balance.analysis.tactics import Tactics, list_names, never_used, roll_rivals, tactics_in
from balance.engine.metrics import PARTY
from balance.english import capitalise
from balance.report import series
from balance.report.document import Block, Entry, Heading, Listing, Paragraph, Points, Table, table
from balance.report.figure_tables import Rows, badge, entry, held
from balance.study.cell import Cell
from balance.wording.tactics import sentence

MOST_ROWS, MOST_WAYS = 40, 8
SELDOM = 0.005
SHARES = "In brackets is each line's share of his rounds."
HOW = (
    "Best play was searched for on other dice than those of these figures. It is good play, and there may be better. "
    "The other figures are for him alone playing differently: taking his best one option whenever he can, or playing "
    "as the study lists."
)


def of_cells(part: Comparison, cells: Iterable[Cell]) -> list[Tactics]:
    return [each for cell in cells for each in tactics_in(part, cell)]


def _who(tactics: Tactics, among: Sequence[Tactics]) -> Entry:
    """The variant, and whatever else tells this row from the others."""
    cell = tactics.cell
    keys = {name: value for name, value in cell.swept.items() if any(each.cell.value(name) != value for each in among)}
    several = cell.encounter.named or any(each.side != PARTY for each in among)
    name = tactics.given.name if cell.encounter.named else "We" if tactics.side == PARTY else "They"
    detail = ": ".join(filter(None, (name * several, phrases.situation(keys))))
    if detail and _one_variant(among):
        return Entry(capitalise(detail))
    return badge(tactics.part, cell.variant, detail)


def _one_variant(every: Sequence[Tactics]) -> str:
    """The variant that the rows don't name, as they all share it."""
    variant, *others = dict.fromkeys(each.cell.variant for each in every)
    return "" if others or not every[1:] else phrases.quoted(variant)


def _heading(every: Sequence[Tactics]) -> str:
    return "Who, and where" if _one_variant(every) else "Variant"


def _small_print(every: Sequence[Tactics], *notes: str) -> Paragraph:
    variant = _one_variant(every)
    return Paragraph(" ".join(filter(None, (variant and f"All under {variant}.", *notes, SHARES))), small=True)


def _lines(tactics: Tactics) -> str:
    return sentence(tactics.character, tactics.shares) + "."


def _found(found: Sequence[Tactics]) -> Iterator[Paragraph | Table]:
    every = [each for each in found if each.side == PARTY or each.given.lines or not each.plays_as_usual] or found
    roll_rivals(every)
    goals = {each.goal.metric for each in every}
    if goals == {"p_win", "p_loss"}:
        figures = "The figures are his own side's chance of winning."
    else:
        figures = "" if len(goals) > 1 else f"The figures are {words.noun(min(goals))}."
    rows: Rows = [
        [
            _who(each, every),
            Entry(_lines(each), "" if figures else f"He plays for {words.noun(each.goal.metric)}."),
            *(entry(each.figure(fight), each.goal.metric) for fight in (None, each.with_single_option, each.as_listed)),
        ]
        for each in every
    ]
    heads = {"Best play": 0.9, "Best single option": 0.9, "As listed": 0.9}
    yield table({_heading(every): 2.6, "How he plays": 5, **heads}, rows)
    left_out = "For an enemy who is left out, nothing was found to beat his own keys." * (len(every) < len(found))
    yield _small_print(every, figures, left_out)


def _listed(every: Sequence[Tactics]) -> Iterator[Paragraph | Table]:
    rows: Rows = [[_who(each, every), str(each.given.tactics), Entry(_lines(each), never_used(each))] for each in every]
    yield table({_heading(every): 2, "Tactics": 1.3, "How he plays": 6}, rows)
    yield _small_print(every)


def _ways(every: Sequence[Tactics]) -> Iterator[Paragraph | Table]:
    """Where he may switch between rules, how much he uses each."""
    switching = [each for each in every if best_play_findings.switches(each)]
    shares = [best_play_findings.ways(each) for each in switching]
    ways = list(dict.fromkeys(way for own in shares for way, share in own.items() if share >= SELDOM))
    if len(switching) > 1 and len(ways) <= MOST_WAYS:
        rows: Rows = [
            [
                _who(each, switching),
                *(f"{own[way]:.0%}" if own.get(way, 0) >= SELDOM else words.MISSING for way in ways),
            ]
            for each, own in zip(switching, shares, strict=True)
        ]
        yield Paragraph("The share of his rounds that goes on each way of firing:")
        yield table({_heading(switching): 2.8}, rows, [capitalise(way) for way in ways])


def _by_fighter(every: Iterable[Tactics]) -> list[list[Tactics]]:
    """Each variant's each fighter who plays his best, over the situations."""
    groups: dict[tuple[str, str, int], list[Tactics]] = {}
    for each in (each for each in every if each.searched):
        groups.setdefault((each.cell.variant, each.side, each.group), []).append(each)
    return list(groups.values())


def main_ways(part: Comparison) -> list[str]:
    ours = (
        each for each in of_cells(part, part.plan.cells) if each.side == PARTY and best_play_findings.switches(each)
    )
    fighters = [own for own in _by_fighter(ours) if own[1:]]
    return best_play_findings.main_ways(fighters[0]) if len(fighters) == 1 else []  # several are left to the table


def _traps(every: Sequence[Tactics]) -> Iterator[str]:
    for own in _by_fighter(every):
        variant, side = own[0].cell.variant, own[0].side
        if traps := best_play_findings.traps(own):
            who = own[0].given.name if own[0].cell.encounter.named else "best play" if side == PARTY else "the enemy"
            where = {1: "", 2: " and in both situations"}.get(len(own), f" and in all {len(own)} situations")
            worse = f"{':' * (len(traps) > 1)} {'; '.join(traps)}"
            yield f"Under {phrases.quoted(variant)}{where}, {who} never takes, and does worse if held to{worse}."


def findings(part: Comparison, cells: Iterable[Cell]) -> list[str]:
    """What our side's best play gains."""
    ours = [each for each in of_cells(part, cells) if each.searched and each.side == PARTY]
    return best_play_findings.gains(ours)


def blocks(part: Comparison, cells: Sequence[Cell]) -> Iterator[Paragraph | Points | Table]:
    """Everybody's tactics in some cells or, where those are too many, in the focus."""
    every = of_cells(part, cells)
    shown = every if len(every) <= MOST_ROWS else of_cells(part, series.drawn_cells(part))[:MOST_ROWS]
    found, listed = ([each for each in shown if each.searched == wanted] for wanted in (True, False))
    traps = list(_traps(every))
    traps[MOST_ROWS:] = [f"{len(traps) - MOST_ROWS} more have such traps."] * (len(traps) > MOST_ROWS)
    yield from [Points(traps)] * bool(traps)
    yield from _ways(found)
    yield from _found(found) if found else ()
    yield from _listed(listed) if listed else ()
    if len(shown) < len(every):
        yield Paragraph(
            f"{len(every) - len(shown):,} more are left to the command balance tactics.{held(part)}", small=True
        )


def section(part: Comparison, level: int) -> Iterator[Block]:
    if not (every := of_cells(part, part.plan.cells)):
        return
    searched = any(each.searched for each in every)
    yield Heading("Best play" if searched else "Tactics", level, brief=True)
    yield from [Paragraph(HOW)] * searched
    yield from blocks(part, part.plan.cells)
    if focused := [each for each in of_cells(part, series.drawn_cells(part)) if each.searched][:MOST_ROWS]:
        yield Paragraph(
            'To play a list, paste it at the end of the study, choose it with tactics, and set play = "listed". '
            f"It then gives the same figures.{held(part)}"
        )
        lists = zip(focused, list_names([part]), strict=False)
        yield Listing("\n".join(f"# {each.cell.variant}: {each.given.name}\n{each.toml(name)}" for each, name in lists))


def sharp_use(part: Comparison) -> Iterator[Block]:
    """For a review's first page: each rule at its best, against its obvious use."""
    cells = series.drawn_cells(part)
    if not (ours := [each for each in of_cells(part, cells) if each.searched and each.side == PARTY]):
        return
    roll_rivals(ours)

    def row(each: Tactics) -> list[Entry | str]:
        name, traps = each.goal.metric, "; ".join(best_play_findings.traps([each]))
        figures = (entry(each.figure(fight), name) for fight in (each.as_listed, None))
        gain = entry(each.gain_over(each.as_listed), name, signed=True)
        return [_who(each, ours), Entry(f"{each.words}.", traps and f"Traps: {traps}."), *figures, gain]

    yield Heading("How a sharp player uses each rule", brief=True)
    yield Points(findings(part, cells))
    yield table(
        {"Rule": 1.9, "Its sharp use": 6, "Obvious use": 0.9, "At its best": 0.9, "Gain": 0.9}, [*map(row, ours)]
    )
    yield Paragraph(
        f"{part.plan.title}; the figures are {words.noun(ours[0].goal.metric)}. The obvious use is the rule's plain "
        "attack, once a round, against the same enemy. "
        "A trap is a choice that he never takes, and that does measurably worse in this fight when he is held to it.",
        small=True,
    )


def in_each_fight(parts: Sequence[Comparison]) -> Iterator[Block]:
    """For a review: the play behind its verdicts. In one round there is little to tell."""
    fights = [
        part
        for part in parts
        if any(cell.encounter.searchers and cell.encounter.rounds > 1 for cell in part.plan.cells)
    ]
    if fights:
        yield from (Heading("Best play in each fight"), Paragraph(HOW))
    for part in fights:
        yield Heading(part.plan.title, 2)
        yield from blocks(part, part.plan.cells)
