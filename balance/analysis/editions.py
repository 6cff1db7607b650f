"""Whether a comparison keeps its order in the other editions of D6."""

from collections.abc import Iterable

from balance.analysis import words
from balance.analysis.comparison import Comparison
from balance.analysis.phrases import EDITION_NAMES, quoted
from balance.analysis.rulings import overtaking
from balance.analysis.worth import tried
from balance.d6.editions import EDITIONS
from balance.study.cell import Cell


def edition_of(cell: Cell) -> str | None:
    """Savage Worlds has none."""
    return getattr(cell.encounter.party.ground, "edition", None)


def changes_of_order(part: Comparison, metric: str, focused: Iterable[Cell]) -> dict[str, dict[str, list[str]]]:
    """For each other edition (of those swept, if any are), the variants that surely overtake others, and whom."""
    cells = part.ranked(focused, metric)
    if len(cells) < 2 or not edition_of(cells[0]) or "edition" in cells[0].shelf.hidden:
        return {}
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
    return "; ".join(
        f"{quoted(riser)} overtakes {words.joined(map(quoted, passed))}" for riser, passed in risers.items()
    )


def summary(order: dict[str, dict[str, list[str]]], metric: str) -> str:
    """Where the order changes, and where it holds."""
    changing = words.joined(EDITION_NAMES[each] for each, risers in order.items() if risers)
    keeping = words.joined((EDITION_NAMES[each] for each, risers in order.items() if not risers), "or")
    by = f"order by {words.noun(metric)}"
    if not changing:
        return f"Nothing surely changes the {by} in {keeping}."
    return f"The {by} changes in {changing}" + f", but not surely in {keeping}" * bool(keeping) + "."
