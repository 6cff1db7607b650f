"""Result CSVs: written so that a spreadsheet keeps text as text, and read back as it may save them."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from balance.errors import InputError, quoted, within
from balance.files import read_rows, read_text
from balance.kinds import slug

MOST_BYTES = 200_000_000
FIGURES = ("value", "low", "high")
# What a spreadsheet would run as a formula. Pips alone, such as +2, are only a number.
_FORMULA = re.compile(r"'*(?![+-]\d+$)[=+\-@]")


def _field(value: Any) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.10g}"
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return "" if value is None else str(value).lower()


def as_csv(rows: Iterable[Mapping[Any, Any]], columns: Sequence[str]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows((_field(row.get(name)) for name in columns) for row in rows)
    return text.getvalue()


def _key(text: str) -> str:
    """A cell that names a row, the same before and after a spreadsheet has had it."""
    if text.startswith("'") and _FORMULA.match(text):
        return text[1:]
    if re.fullmatch(r"[+-]?\d+([.,]\d+)?", text):
        return f"{float(text.replace(',', '.')):.10g}"
    return text.lower() if text.lower() in ("true", "false") else text


def _figure(text: str) -> float:
    return float(text.replace(",", ".").replace("−", "-")) if text else math.nan


def read_results(path: Path) -> dict[tuple[tuple[str, str], ...], tuple[float, ...]]:
    """Each row's value, low and high, by its variant, swept keys and metric."""
    with within(path):
        rows = [
            (number, [" ".join(cell.split()) for cell in row])
            for number, row in enumerate(read_rows(read_text(path, MOST_BYTES)), 1)
        ]
        needed = {"variant", "metric", *FIGURES}
        start = next((place for place, (_, row) in enumerate(rows) if needed <= {cell.lower() for cell in row}), None)
        if start is None:
            raise InputError("this is not a results CSV: it needs the columns variant, metric, value, low and high")
        names, results = [slug(name, "_") for name in rows[start][1]], {}
        key_names = names[: names.index("metric") + 1]  # a column added further right is the reader's own
        for number, row in rows[start + 1 :]:
            cells = {name: cell for name, cell in zip(names, row, strict=False) if name and cell}
            if not cells:
                continue
            keys = tuple(sorted((name, _key(cell)) for name, cell in cells.items() if name in key_names))
            try:
                figures = tuple(_figure(cells.get(name, "")) for name in FIGURES)
            except ValueError:
                raise InputError(
                    f"row {number}: value, low and high must be plain numbers or empty: {quoted(','.join(row))}"
                ) from None
            if not {"variant", "metric"} <= dict(keys).keys() or 0 < sum(map(math.isnan, figures)) < len(FIGURES):
                raise InputError(f"row {number} is incomplete: {quoted(','.join(row))}")
            if keys in results:
                raise InputError(f"row {number} repeats an earlier row's variant, keys and metric")
            results[keys] = figures
    return results
