"""Whether a comparison keeps its order in the other editions of D6."""

from collections.abc import Iterable

from balance.analysis import words
from balance.analysis.comparison import Comparison
from balance.analysis.phrases import EDITION_NAMES, quoted
from balance.analysis.rulings import overtaking
from balance.analysis.tactics import settled
from balance.analysis.worth import tried
from balance.english import join_words, spell_number
from balance.games.d6.editions import EDITIONS
from balance.study.cell import Cell


def edition_of(cell: Cell) -> str | None:
    """Savage Worlds has none."""
    return getattr(cell.encounter.party.settings, "edition", None)


def changes_of_order(part: Comparison, metric: str, focused: Iterable[Cell]) -> dict[str, dict[str, list[str]]]:
    """For each other edition (of those swept, if any are), the variants that surely overtake others, and whom."""
    cells = part.ranked(focused, metric)
    if len(cells) < 2 or not edition_of(cells[0]) or "edition" in cells[0].catalogue.hidden:
        return {}
    if "edition" not in part.sweep.values:  # a sweep has searched each edition already
        cells = [settled(part, cell) for cell in cells]
    others = [each for each in part.sweep.values.get("edition", EDITIONS) if each != edition_of(cells[0])]
    changed = {each: [tried(cell, {"edition": each}) for cell in cells] for each in others}
    playable = {each: [cell for cell in found if cell] for each, found in changed.items() if all(found)}
    part.simulate(cell for found in playable.values() for cell in found)
    order: dict[str, dict[str, list[str]]] = {each: {} for each in playable}
    for edition, found in playable.items():
        for riser, passed in overtaking(part, metric, cells, found):
            order[edition].setdefault(riser.variant, []).append(passed.variant)
    return order


def overtakes(risers: dict[str, list[str]]) -> str:
    """Those that pass the same others are named together."""
    alike: dict[str, list[str]] = {}
    for riser, passed in risers.items():
        alike.setdefault(join_words(map(quoted, passed)), []).append(quoted(riser))
    return "; ".join(f"{join_words(who)} overtake{'s' * (len(who) == 1)} {whom}" for whom, who in alike.items())


def summary(order: dict[str, dict[str, list[str]]], metric: str, home: str = "") -> str:
    """Where the order changes from that of the `home` edition, and where it holds."""
    changing = [EDITION_NAMES[each] for each, risers in order.items() if risers]
    keeping = [EDITION_NAMES[each] for each, risers in order.items() if not risers]
    every = f"of the {spell_number(len(order))} other editions"
    if not changing:
        found = f"No variant surely changes places in {f'any {every}' if keeping[1:] else keeping[0]}"
    elif not keeping:
        found = f"Some variants change places in {f'each {every}' if changing[1:] else changing[0]}"
    else:
        found = f"Some variants change places in {join_words(changing)}"
        found += f", but none surely does in {join_words(keeping, 'or')}"
    return f"{found} (ranked by {words.noun(metric)}{f', against {home}' * bool(home)})."
