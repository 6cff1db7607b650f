"""Which variant comes nearest a figure that a designer asks for."""

from collections.abc import Iterator, Sequence

from balance.analysis.comparison import Comparison
from balance.analysis.gaps import find_nearest
from balance.study.cell import Cell
from balance.study.metrics import describe_metric
from balance.wording import words
from balance.wording.variants import name_variants, say_left_out, say_shots


def _say_wanted(part: Comparison, name: str, target: float, base: Cell | None) -> str:
    noun, chance = words.name_metric(name), describe_metric(name).probability
    if not base:
        return f"You asked for {words.format_number(target, chance)} as {noun}."
    unit = part.estimate(base, name)
    goal = "over 100%" if chance and target * unit.value > 1 else words.format_number(target * unit.value, chance)
    return f"With {name_variants([base])}, {noun} is {words.format_figure(unit, name)}, so you asked for {goal}."


def say_nearest(part: Comparison, name: str, cells: Sequence[Cell], target: float, base: Cell | None) -> Iterator[str]:
    """With `base`, the target is a multiple of its figure."""
    if base and not part.estimate(base, name).value > 0:
        noun = words.name_metric(name)
        yield f"No rule can be measured against {name_variants([base])}, with which {noun} came to nothing."
    elif nearest := find_nearest(part, name, cells, target, base):
        names = name_variants(nearest.figures)
        yield (
            f"Nearest are {names}: it is too close to call." if len(nearest.figures) > 1 else f"The nearest is {names}."
        )
        wanted = _say_wanted(part, name, target, base)
        if nearest.all_fall_short:
            wanted += " Every rule falls short of that."
        if nearest.all_go_past:
            wanted += " Every rule goes past that."
        yield wanted
        for cell, ratio in nearest.figures.items():
            figure = words.format_figure(part.estimate(cell, name), name)
            times = f", or {ratio.value:.2f} times as much," if base else ""
            yield f"{name_variants([cell])} gives {figure}{times} for {say_shots(part, cell)}."
    else:
        yield "There is no rule to choose from."
    yield from say_left_out(cells)
