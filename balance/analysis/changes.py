"""What changed between two result CSVs, in Markdown."""

import math
import re
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from balance.analysis import words
from balance.analysis.csv_file import read_results
from balance.dice.sobol import GROUPS
from balance.simulate.student import student
from balance.simulate.wilson import Z

Keys = tuple[tuple[str, str], ...]
FALSE_ALARM = 0.02  # the chance that two seeds of one study list anything at all
MOST_ROWS = 100


def _text(value: str) -> str:
    """Markdown that shows the text as it is, and mentions nobody."""
    escaped = re.sub(r"([\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(value.split()))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("@", "@&#8203;")


def _sigmas(old: tuple[float, ...], new: tuple[float, ...]) -> float:
    """How far a figure moved, in standard errors. Each interval counts on the side that faces the other."""
    if math.isnan(old[0]) or math.isnan(new[0]):
        return 0 if math.isnan(old[0]) and math.isnan(new[0]) else math.inf
    (lower, _, top), (higher, bottom, _) = sorted((old, new))
    noise = math.hypot(top - lower, higher - bottom) / Z
    return (higher - lower) / max(noise, 1e-8 * abs(higher), 1e-12)


def _is_luck(keys: Keys, old: dict[Keys, tuple[float, ...]], new: dict[Keys, tuple[float, ...]], limit: float) -> bool:
    metric = dict(keys)["metric"]
    downs = tuple(
        (name, metric.replace("ammo_per_down", "downs") if name == "metric" else value) for name, value in keys
    )
    if downs != keys and downs in old and downs in new and math.isnan(old[keys][0] + new[keys][0]):
        keys = downs  # shots per down comes and goes with a single lucky down
    return _sigmas(old[keys], new[keys]) <= limit


def _variants(results: Iterable[Keys]) -> dict[str, None]:
    return dict.fromkeys(" / ".join(value for name, value in keys if name in ("part", "variant")) for keys in results)


def _row(keys: Keys, old: float, new: float) -> str:
    named = dict(keys)
    variant, metric = next(iter(_variants([keys]))), named["metric"]
    where = words.setting({name: value for name, value in keys if name not in ("part", "variant", "metric")})
    chance = metric.removeprefix("return_fire.").startswith("p_")
    figures = (words.number(old, chance), words.number(new, chance), words.number(new - old, chance, signed=True))
    return f"| {' | '.join(map(_text, (variant, where, metric, *figures)))} |"


def _lines(old: dict[Keys, tuple[float, ...]], new: dict[Keys, tuple[float, ...]]) -> Iterator[str]:
    shared = [keys for keys in new if keys in old]
    limit = student(GROUPS - 1, FALSE_ALARM / max(len(shared), 1))
    moved = [keys for keys in shared if not _is_luck(keys, old, new, limit)]
    moved.sort(key=lambda keys: -_sigmas(old[keys], new[keys]))
    yield "## Balance changes\n"
    count = f"{len(moved) or 'None'} of {len(shared):,} figures moved by more than their noise.\n"
    yield count if shared else "No figure is in both files, so nothing could be compared.\n"
    for verb, these, those in (("added", new, old), ("removed", old, new)):
        known = _variants(those)
        lone = {name: None for name in _variants(these) if name not in known}
        if lone:
            yield f"Variants {verb}: {', '.join(map(_text, lone))}\n"
        if rows := [keys for keys in these if keys not in those and not _variants([keys]).keys() & lone.keys()]:
            kept = ", ".join(map(_text, _variants(rows)))
            yield f"Rows {verb}, as the sweep or the metrics changed: {len(rows):,} ({kept})\n"
    if moved:
        yield "| Variant | Where | Metric | Old | New | Change |\n|---|---|---|--:|--:|--:|"
        yield from (_row(keys, old[keys][0], new[keys][0]) for keys in moved[:MOST_ROWS])
    if rest := moved[MOST_ROWS:]:
        yield f"\n{len(rest):,} less certain moves are not listed, in: {', '.join(map(_text, _variants(rest)))}"


def diff(old: str | PathLike[str], new: str | PathLike[str]) -> str:
    """The figures that moved by more than their noise, and the variants added or removed, as Markdown."""
    return "\n".join(_lines(read_results(Path(old)), read_results(Path(new)))).rstrip() + "\n"
