"""Tables as pandas frames: the tidy ones, and the wide one that people read."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from balance.analysis import phrases, words
from balance.analysis.comparison import Comparison
from balance.analysis.gaps import remarks
from balance.analysis.tables import MEDIANS, RESULT_COLUMNS, Row, main_metrics
from balance.engine.metrics import PARTY, metric, of_a_fighter
from balance.english import capitalise, show_value
from balance.study.cell import Cell


def frame(rows: Iterable[Row], columns: Sequence[str]) -> pd.DataFrame:
    """A key's column keeps its whole numbers whole, even where some rows have none."""
    listed = list(rows)

    def column(name: str) -> Any:
        values = [row.get(name) for row in listed]
        return pd.Series(values, dtype=object) if None in values or not values else values

    return pd.DataFrame({name: column(name) for name in columns})


def _shown_metrics(part: Comparison) -> list[str]:
    """The main ones and, where a party of several is fired on, who falls."""
    falls = [name for name in part.plan.metrics if of_a_fighter(name)[::2] == (PARTY, "p_fallen")]
    return list(dict.fromkeys([*main_metrics(part), *(falls if falls[1:] and "p_loss" in part.plan.metrics else ())]))


def wide(part: Comparison, labelled: bool = False) -> pd.DataFrame:
    """Variants down and the main metrics across, as text, under their keys' names or their labels."""
    lead, fights = part.plan.metric, any(cell.encounter.rounds > 1 for cell in part.plan.cells)
    metrics = _shown_metrics(part)

    def row(cell: Cell) -> Row:
        keys = {name: "" if (value := cell.value(name)) is None else show_value(value) for name in part.sweep.values}
        figures = {name: words.figure(part.estimate(cell, name), name) for name in metrics}
        difference = part.estimate(cell, lead) - part.estimate(part.plan.baseline_of(cell), lead)
        medians = {
            f"median {name}": words.rounds(part.percentile(cell, name, 0.5), cell.encounter.rounds)
            for name in MEDIANS
            if fights
        }
        versus = "baseline" if cell.variant == part.plan.baseline else words.with_margin(difference, lead, signed=True)
        note = f"unavailable: {cell.unavailable}" if cell.unavailable else " ".join(remarks([cell], sources=False))
        return {"variant": cell.variant, **keys, **figures, **medians, f"{lead} diff": versus, "note": note}

    table = pd.DataFrame([row(cell) for cell in part.plan.cells])
    if labelled:
        labels = {name: metric(name).label for name in metrics}
        labels |= {name: capitalise(phrases.key_name(name)) for name in part.sweep.values if "." in name}
        labels |= {f"median {name}": f"Median {label.lower()}" for name, label in MEDIANS.items()}
        table = table.rename(columns={**labels, f"{lead} diff": f"{labels[lead]}, over baseline"})
    return table if table["note"].any() else table.drop(columns="note")


def readable(table: pd.DataFrame) -> Iterator[list[str]]:
    """A tidy table's rows as text, with chances as percentages."""
    for row in table.to_dict("records"):
        chance = "distribution" in row or str(row.get("metric")).rpartition(".")[2].startswith("p_")
        yield [
            words.number(value, chance, str(name).startswith("diff"))
            if name in RESULT_COLUMNS and isinstance(value, float)
            else ""
            if value is None
            else show_value(value)
            for name, value in row.items()
        ]
