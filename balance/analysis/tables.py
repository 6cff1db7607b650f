"""The tidy tables, and the wide one that people read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from balance.analysis import words
from balance.analysis.comparison import Comparison, spoken
from balance.analysis.estimate import UNKNOWN
from balance.combat.metrics import THEIRS, metric
from balance.simulate.tally import curve_metrics
from balance.simulate.wilson import wilson
from balance.study.cell import Cell

Row = dict[str, Any]
FIGURES = ("value", "low", "high")
RESULT_COLUMNS = ("metric", *FIGURES, "diff", "diff_low", "diff_high", "note")
MEDIANS = {"rounds_to_down": "Rounds to first down", "rounds_to_wipe": "Rounds to last down"}


def frame(rows: Iterable[Row], columns: Sequence[str]) -> pd.DataFrame:
    """A key's column keeps its whole numbers whole, even where some rows have none."""
    listed = list(rows)

    def column(name: str) -> "pd.Series[Any]":
        values = [row.get(name) for row in listed]
        return pd.Series(values, dtype=object if None in values else None)

    return pd.DataFrame({name: column(name) for name in columns})


def tidy(
    parts: Sequence[Comparison],
    in_parts: bool,
    rows_of: Callable[[Comparison, Cell], Iterable[Row]],
    columns: Sequence[str],
) -> pd.DataFrame:
    swept = list(dict.fromkeys(name for part in parts for name in part.sweep.values))

    def rows() -> Iterator[Row]:
        for part in parts:
            for cell in part.part.cells:
                keys = {name: cell.value(name) for name in part.sweep.values}
                yield from (
                    {"part": part.part.title, "variant": cell.variant, **keys, **row} for row in rows_of(part, cell)
                )

    return frame(rows(), [*(["part"] if in_parts else []), "variant", *swept, *columns])


def result_rows(part: Comparison, cell: Cell) -> Iterator[Row]:
    baseline = part.part.baseline_of(cell)
    for name in cell.setup.metrics:
        own = part.estimate(cell, name)
        note = cell.unavailable and f"unavailable: {cell.unavailable}"
        note = note or (
            "nobody went down" if not own.known else "" if baseline else "no one baseline row to compare with"
        )
        yield {"metric": name, **own.figures(), **(own - part.estimate(baseline, name)).figures("diff"), "note": note}


def curve_rows(part: Comparison, cell: Cell) -> Iterator[Row]:
    baseline = part.part.baseline_of(cell)
    for name in curve_metrics(cell.setup):
        curve = part.curve(cell, name)
        others = [] if baseline is None else curve if baseline.setup == cell.setup else part.curve(baseline, name)
        for number, own in enumerate(curve):
            other = others[number] if number < len(others) else UNKNOWN
            yield {"metric": name, "round": number + 1, **own.figures(), **(own - other).figures("diff")}


def median_rows(part: Comparison, cell: Cell) -> Iterator[Row]:
    if cell.setup.rounds > 1 and not cell.unavailable:
        yield from ({"metric": name, **part.percentile(cell, name, 0.5).figures()} for name in MEDIANS)


def distribution_rows(part: Comparison, cell: Cell) -> Iterator[Row]:
    if cell.unavailable:
        return
    tally = part.tally(cell)
    # Targets in one trial share its luck, so a share of targets gets the interval of one target a trial.
    counts: dict[str, Iterable[tuple[Any, float]]] = {
        "wounds": zip(tally.levels, tally.harm / cell.setup.ours.scenario.targets, strict=True)
    }
    for name in ("damage", "ammo"):
        counts[name] = ((int(total), tally.spreads[name][total]) for total in np.flatnonzero(tally.spreads[name]))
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
    }[part.part.merit]
    return list(dict.fromkeys([part.part.metric, *(name for name in wanted if name in part.part.metrics)]))


def wide(part: Comparison, labelled: bool = False) -> pd.DataFrame:
    """Variants down and the main metrics across, as text, under their keys' names or their labels."""
    lead, fights = part.part.metric, any(cell.setup.rounds > 1 for cell in part.part.cells)

    def row(cell: Cell) -> Row:
        keys = {name: "" if (value := cell.value(name)) is None else spoken(value) for name in part.sweep.values}
        figures = {name: words.figure(part.estimate(cell, name), name) for name in main_metrics(part)}
        difference = part.estimate(cell, lead) - part.estimate(part.part.baseline_of(cell), lead)
        medians = {
            f"median {name}": words.rounds(part.percentile(cell, name, 0.5), cell.setup.rounds)
            for name in MEDIANS
            if fights
        }
        versus = "baseline" if cell.variant == part.part.baseline else words.with_margin(difference, lead, signed=True)
        note = cell.unavailable and f"unavailable: {cell.unavailable}"
        return {"variant": cell.variant, **keys, **figures, **medians, f"{lead} diff": versus, "note": note}

    table = pd.DataFrame([row(cell) for cell in part.part.cells])
    if labelled:
        labels = {name: metric(name).label for name in main_metrics(part)}
        labels |= {f"median {name}": f"Median {label.lower()}" for name, label in MEDIANS.items()}
        table = table.rename(columns={**labels, f"{lead} diff": f"{labels[lead]}, over baseline"})
    return table if table["note"].any() else table.drop(columns="note")


def readable(table: pd.DataFrame) -> Iterator[list[str]]:
    """A tidy table's rows as text, with chances as percentages."""
    for row in table.to_dict("records"):
        chance = "distribution" in row or str(row.get("metric")).removeprefix(THEIRS).startswith("p_")
        yield [
            words.number(value, chance, str(name).startswith("diff"))
            if name in RESULT_COLUMNS and isinstance(value, float)
            else ""
            if value is None
            else spoken(value)
            for name, value in row.items()
        ]
