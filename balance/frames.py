"""Tables as pandas frames: the tidy ones, and the wide one that people read."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from balance.analysis.comparison import Comparison
from balance.analysis.tables import MEDIANS, RESULT_COLUMNS, Row, list_main_metrics
from balance.engine.metrics import PARTY
from balance.english import capitalise, show_value
from balance.study.cell import Cell
from balance.study.metrics import describe_metric, split_metric
from balance.wording import phrases, words
from balance.wording.variants import say_remarks


def make_frame(rows: Iterable[Row], columns: Sequence[str]) -> pd.DataFrame:
    """A key's column keeps its whole numbers whole, even where some rows have none."""
    listed = list(rows)

    def make_column(name: str) -> Any:
        values = [row.get(name) for row in listed]
        return pd.Series(values, dtype=object) if None in values or not values else values

    return pd.DataFrame({name: make_column(name) for name in columns})


def _list_shown_metrics(part: Comparison) -> list[str]:
    """The main ones and, where a party of several is fired on, who falls."""
    falls = [name for name in part.plan.metrics if split_metric(name)[::2] == (PARTY, "p_fallen")]
    return list(
        dict.fromkeys([*list_main_metrics(part), *(falls if falls[1:] and "p_loss" in part.plan.metrics else ())])
    )


def make_wide_frame(part: Comparison, labelled: bool = False) -> pd.DataFrame:
    """Variants down and the main metrics across, as text, under their keys' names or their labels."""
    lead, fights = part.plan.metric, any(cell.encounter.rounds > 1 for cell in part.plan.cells)
    metrics = _list_shown_metrics(part)

    def make_row(cell: Cell) -> Row:
        keys = {
            name: "" if (value := cell.get_value(name)) is None else show_value(value) for name in part.sweep.values
        }
        figures = {name: words.format_figure(part.estimate(cell, name), name) for name in metrics}
        difference = part.estimate(cell, lead) - part.estimate(part.plan.find_baseline(cell), lead)
        medians = {
            f"median {name}": words.format_rounds(part.estimate_percentile(cell, name, 0.5), cell.encounter.rounds)
            for name in MEDIANS
            if fights
        }
        versus = (
            "baseline"
            if cell.variant == part.plan.baseline
            else words.format_with_margin(difference, lead, signed=True)
        )
        note = f"unavailable: {cell.unavailable}" if cell.unavailable else " ".join(say_remarks([cell], sources=False))
        return {"variant": cell.variant, **keys, **figures, **medians, f"{lead} diff": versus, "note": note}

    table = pd.DataFrame([make_row(cell) for cell in part.plan.cells])
    if labelled:
        labels = {name: describe_metric(name).label for name in metrics}
        labels |= {name: capitalise(phrases.name_key(name)) for name in part.sweep.values if "." in name}
        labels |= {f"median {name}": f"Median {label.lower()}" for name, label in MEDIANS.items()}
        table = table.rename(columns={**labels, f"{lead} diff": f"{labels[lead]}, over baseline"})
    return table if table["note"].any() else table.drop(columns="note")


def format_rows(table: pd.DataFrame) -> Iterator[list[str]]:
    """A tidy table's rows as text, with chances as percentages."""
    for row in table.to_dict("records"):
        chance = "distribution" in row or str(row.get("metric")).rpartition(".")[2].startswith("p_")
        yield [
            words.format_number(value, chance, str(name).startswith("diff"))
            if name in RESULT_COLUMNS and isinstance(value, float)
            else ""
            if value is None
            else show_value(value)
            for name, value in row.items()
        ]
