"""The tidy tables, as plain rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from balance.analysis.comparison import Comparison
from balance.analysis.estimate import UNKNOWN
from balance.simulate.tally import LARGEST_SPREAD, Spread, curve_metrics
from balance.simulate.wilson import wilson
from balance.study.cell import Cell

Row = dict[str, Any]
FIGURES = ("value", "low", "high")
RESULT_COLUMNS = ("metric", *FIGURES, "diff", "diff_low", "diff_high", "note")
MEDIANS = {"rounds_to_down": "Rounds to first down", "rounds_to_wipe": "Rounds to last down"}


class Tidy(NamedTuple):
    rows: Iterable[Row]
    columns: Sequence[str]


def tidy(
    parts: Sequence[Comparison],
    in_parts: bool,
    rows_of: Callable[[Comparison, Cell], Iterable[Row]],
    columns: Sequence[str],
) -> Tidy:
    swept = list(dict.fromkeys(name for part in parts for name in part.sweep.values))

    def rows() -> Iterator[Row]:
        for part in parts:
            for cell in part.plan.cells:
                keys = {name: cell.value(name) for name in part.sweep.values}
                yield from (
                    {"part": part.plan.title, "variant": cell.variant, **keys, **row} for row in rows_of(part, cell)
                )

    return Tidy(rows(), [*(["part"] if in_parts else []), "variant", *swept, *columns])


def result_rows(part: Comparison, cell: Cell) -> Iterator[Row]:
    baseline = part.plan.baseline_of(cell)
    for name in cell.encounter.metrics:
        own = part.estimate(cell, name)
        note = cell.unavailable and f"unavailable: {cell.unavailable}"
        note = note or (
            "nobody went down" if not own.known else "" if baseline else "no one baseline row to compare with"
        )
        yield {"metric": name, **own.figures(), **(own - part.estimate(baseline, name)).figures("diff"), "note": note}


def curve_rows(part: Comparison, cell: Cell) -> Iterator[Row]:
    baseline = part.plan.baseline_of(cell)
    for name in curve_metrics(cell.encounter):
        others = part.curve(baseline, name) if baseline else []
        for number, own in enumerate(part.curve(cell, name)):
            other = others[number] if number < len(others) else UNKNOWN
            yield {"metric": name, "round": number + 1, **own.figures(), **(own - other).figures("diff")}


def median_rows(part: Comparison, cell: Cell) -> Iterator[Row]:
    if cell.encounter.rounds > 1 and not cell.unavailable:
        yield from ({"metric": name, **part.percentile(cell, name, 0.5).figures()} for name in MEDIANS)


def _totals(spread: Spread) -> Iterator[tuple[int | str, float]]:
    for total in np.flatnonzero(spread.counts).tolist():
        yield f"{total} or more" if total == LARGEST_SPREAD < spread.most else total, spread.counts[total]


def distribution_rows(part: Comparison, cell: Cell) -> Iterator[Row]:
    if cell.unavailable:
        return
    tally = part.tally(cell)
    # Targets in one trial share its luck, so a share of targets gets the interval of one target a trial.
    counts: dict[str, Iterable[tuple[Any, float]]] = {
        "wounds": zip(tally.levels, tally.harm / cell.encounter.targets, strict=True)
    }
    for name in ("damage", "ammo"):
        counts[name] = _totals(tally.spreads[name])
    for name, outcomes in counts.items():
        for outcome, count in outcomes:
            figures = dict(zip(FIGURES, (count / tally.trials, *wilson(count, tally.trials)), strict=True))
            yield {"distribution": name, "outcome": outcome, **figures}


def main_metrics(part: Comparison) -> list[str]:
    """The few that answer most questions about this kind of study, led by the study's own."""
    wanted = {
        "p_win": ("p_win", "p_loss", "p_draw", "downs", "ammo"),
        "downs": ("downs", "p_wipe", "p_hit", "p_scatter", "damage", "ammo", "ammo_per_down"),
        "p_down": ("p_down", "p_kill", "p_hit", "damage", "ammo", "ammo_per_down"),
    }[part.plan.merit]
    return list(dict.fromkeys([part.plan.metric, *(name for name in wanted if name in part.plan.metrics)]))
