"""What changed between two result CSVs, in Markdown."""

import re
from collections.abc import Iterable, Iterator
from os import PathLike

from balance.analysis.changes import Changes, find_changes
from balance.analysis.csv_file import Keys, read_results
from balance.analysis.matching import Results
from balance.paths import expand_path
from balance.wording import words

MOST_ROWS = 100


def _escape(value: str) -> str:
    """Markdown that shows the text as it is, and mentions nobody."""
    escaped = re.sub(r"([\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(value.split()))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("@", "@&#8203;")


def _name_variant(keys: Keys) -> str:
    return " / ".join(value for name, value in keys if name in ("part", "variant"))


def _name_variants(rows: Iterable[Keys]) -> dict[str, None]:
    return dict.fromkeys(map(_name_variant, rows))


def _format_row(was: Keys, now: Keys, old: float, new: float) -> str:
    before, metric = dict(was), dict(now)["metric"]
    where = {
        name: value if before.get(name, value) == value else f"{before[name]} → {value}"
        for name, value in now
        if name not in ("part", "variant", "metric")
    }
    chance = metric.rpartition(".")[2].startswith("p_") or "outcome" in where
    figures = (
        words.format_number(old, chance),
        words.format_number(new, chance),
        words.format_number(new - old, chance, signed=True),
    )
    return f"| {' | '.join(map(_escape, (_name_variant(now), words.format_keys(where), metric, *figures)))} |"


def _say_unmatched(verb: str, these: Results, those: Results, matched: set[Keys]) -> Iterator[str]:
    known = _name_variants(those) | _name_variants(matched)
    left = [keys for keys in these if keys not in matched]
    if lone := [name for name in _name_variants(left) if name not in known]:
        yield f"Variants {verb}: {', '.join(map(_escape, lone))}\n"
    if rows := [keys for keys in left if _name_variant(keys) in known]:
        kept = ", ".join(map(_escape, _name_variants(rows)))
        yield f"Rows {verb}, as the sweep or the metrics changed: {len(rows):,} ({kept})\n"


def _write_lines(changes: Changes) -> Iterator[str]:
    old, new, pairs, moved = changes
    yield "## Balance changes\n"
    count = f"{len(moved) or 'None'} of {len(pairs):,} figures moved by more than their noise.\n"
    yield count if pairs else "No figure is in both files, so nothing could be compared.\n"
    yield from _say_unmatched("added", new, old, {keys for _, news in pairs for keys in news})
    yield from _say_unmatched("removed", old, new, {keys for olds, _ in pairs for keys in olds})
    if moved:
        yield "| Variant | Where | Metric | Old | New | Change |\n|---|---|---|--:|--:|--:|"
        yield from (_format_row(was, now, old[was][0], new[now][0]) for was, now in moved[:MOST_ROWS])
    if rest := [now for _, now in moved[MOST_ROWS:]]:
        yield f"\n{len(rest):,} less certain moves are not listed, in: {', '.join(map(_escape, _name_variants(rest)))}"


def diff(old: str | PathLike[str], new: str | PathLike[str]) -> str:
    """The figures that moved by more than their noise, and the variants added or removed, as Markdown."""
    changes = find_changes(read_results(expand_path(old)), read_results(expand_path(new)))
    return "\n".join(_write_lines(changes)).rstrip() + "\n"
