"""Which option to take: the best in each situation, the frontier, dead options and diminishing returns."""

from collections.abc import Iterator, Sequence
from typing import Any

from balance.analysis.comparison import Comparison
from balance.analysis.tables import Row
from balance.errors import named
from balance.keys import keys_of
from balance.study.cell import Cell

# An option is dead only if another is no worse in all of these too.
_ALSO_WEIGHED = ("ammo", "defence_penalty", "pinned", "p_scatter")
# The keys by which a shooter spends more shots.
SPENDING = ("shots", "max_steps", "burst_size", "rof")
NEGLIGIBLE_GAIN = 0.01


def best_choices(part: Comparison, metric: str, among: str = "variant") -> Iterator[Row]:
    """The best variant in each situation or, with a swept key as `among`, each variant's best value of it."""
    among = named(among, ["variant", *part.sweep.values], "swept key")
    keys = [name for name in part.sweep.shared if name != among]
    for situation, cells in part.situations(keys).items():
        if among == "variant":
            contests = {"": cells}
        else:
            sweeping = [cell for cell in cells if among in cell.swept and among in part.sweep.keys_of(cell.variant)]
            contests = {cell.variant: [each for each in sweeping if each.variant == cell.variant] for cell in sweeping}
        for variant, options in contests.items():
            leaders = part.leaders(options, metric)
            names = [cell.swept[among] if variant else part.option(cell, keys) for cell in leaders]
            yield {
                **({"variant": variant} if variant else {}),
                **dict(zip(keys, situation, strict=True)),
                "best": tuple(dict.fromkeys(names)),
                "tie": len(set(names)) > 1,
                **part.estimate(leaders[0] if leaders else None, metric).figures(),
            }


def circumstances(part: Comparison) -> list[str]:
    """The swept keys that happen to a shooter, as against those that a shooter chooses."""
    rules = {type(cell.encounter.rule) for cell in part.plan.cells}
    chosen = {"rule", *(name for rule in rules for name, each in keys_of(rule).items() if not each.ruling)}
    return [name for name in part.sweep.shared if name not in chosen]


def _beaten_by(part: Comparison, cell: Cell, options: Sequence[Cell], metrics: Sequence[str]) -> Cell | None:
    """An option that is surely better in one of the metrics and surely no worse in the rest."""
    for other in options:
        leads = [part.lead(other, cell, name) for name in metrics]
        if all(lead.value == 0 or lead.low >= 0 for lead in leads) and any(lead.sign > 0 for lead in leads):
            return other
    return None


def frontier(part: Comparison, where: dict[str, Any]) -> list[tuple[Cell, Cell | None]]:
    """Each option in one situation, fewest shots first, with one that downs more for no more shots, if any does."""
    keys = circumstances(part)
    cells = part.situations(keys)[tuple(where.get(name, part.plan.focus[name]) for name in keys)]
    options = part.ranked(cells, "ammo")
    return [(cell, _beaten_by(part, cell, options, ("downs", "ammo"))) for cell in options]


def frontier_rows(part: Comparison, where: dict[str, Any]) -> Iterator[Row]:
    keys = circumstances(part)
    for cell, rival in frontier(part, where):
        figures = part.estimate(cell, "downs").figures("downs") | part.estimate(cell, "ammo").figures("ammo")
        beaten_by = rival and part.option(rival, keys)
        yield {"option": part.option(cell, keys), **figures, "on_frontier": rival is None, "beaten_by": beaten_by}


def never_worth(part: Comparison) -> Iterator[Row]:
    """The options that another beats, at no greater cost, in every situation where they can be used."""
    keys, merit = circumstances(part), part.plan.merit
    metrics = [merit, *(name for name in _ALSO_WEIGHED if name in part.plan.metrics)]
    rivals: dict[str, list[str]] = {}
    alive: set[str] = set()
    for cells in part.situations(keys).values():
        options = part.ranked(cells, merit)
        for cell in options:
            name = part.option(cell, keys)
            if name not in alive and (rival := _beaten_by(part, cell, options, metrics)):
                rivals.setdefault(name, []).append(part.option(rival, keys))
            else:
                alive.add(name)
    yield from (
        {"option": name, "beaten_by": tuple(dict.fromkeys(by))} for name, by in rivals.items() if name not in alive
    )


def plateaus(part: Comparison, key: str, metric: str) -> Iterator[Row]:
    """The least value of a key past which no swept value gains as much as 1%. None while the last still may."""
    key = named(key, part.sweep.values, "swept key")
    lines: dict[tuple[Any, ...], list[Cell]] = {}
    for cell in part.plan.cells:
        if key in cell.swept and key in part.sweep.keys_of(cell.variant) and part.estimate(cell, metric).known:
            others = tuple((name, value) for name, value in cell.swept.items() if name != key)
            lines.setdefault((("variant", cell.variant), *others), []).append(cell)
    for place, line in lines.items():
        cells = sorted(line, key=lambda cell: part.sweep.size_of(key, cell.swept[key]) or 0)
        enough = NEGLIGIBLE_GAIN * max(part.estimate(cell, metric).value for cell in cells)
        flat = (
            cell
            for index, cell in enumerate(cells[:-1])
            if all(part.lead(later, cell, metric).high <= enough for later in cells[index + 1 :])
        )
        found = next(flat, None)
        yield {**dict(place), key: found and found.swept[key], **part.estimate(found or cells[-1], metric).figures()}
