"""What changed between two result CSVs, in Markdown."""

import math
import re
from collections.abc import Iterable, Iterator
from os import PathLike

from balance.analysis import words
from balance.analysis.csv_file import Figures, Keys, read_results
from balance.analysis.matching import Results, matches, respelled
from balance.dice.sobol import GROUPS
from balance.paths import users_path
from balance.simulate.student import student
from balance.simulate.wilson import Z

FALSE_ALARM = 0.02  # the chance that two seeds of one study list anything at all
MOST_ROWS = 100


def _text(value: str) -> str:
    """Markdown that shows the text as it is, and mentions nobody."""
    escaped = re.sub(r"([\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(value.split()))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("@", "@&#8203;")


def _sigmas(old: Figures, new: Figures) -> float:
    """How far a figure moved, in standard errors. Each interval counts on the side that faces the other."""
    if math.isnan(old[0]) or math.isnan(new[0]):
        return 0 if math.isnan(old[0]) and math.isnan(new[0]) else math.inf
    (lower, _, top), (higher, bottom, _) = sorted((old, new))
    if math.isinf(higher):  # a median that was cut off: only its lower bound is known
        return math.inf if top < bottom else 0
    noise = math.hypot(top - lower, higher - bottom) / Z
    return (higher - lower) / max(noise, 1e-8 * abs(higher), 1e-12)


def _is_luck(was: Keys, now: Keys, old: Results, new: Results, limit: float) -> bool:
    def downs(keys: Keys) -> Keys:
        return tuple(
            (name, value.replace("ammo_per_down", "downs") if name == "metric" else value) for name, value in keys
        )

    if downs(was) in old and downs(now) in new and math.isnan(old[was][0] + new[now][0]):
        was, now = downs(was), downs(now)  # shots per down comes and goes with a single lucky down
    return _sigmas(old[was], new[now]) <= limit


def _variant(keys: Keys) -> str:
    return " / ".join(value for name, value in keys if name in ("part", "variant"))


def _variants(rows: Iterable[Keys]) -> dict[str, None]:
    return dict.fromkeys(map(_variant, rows))


def _row(was: Keys, now: Keys, old: float, new: float) -> str:
    before, metric = dict(was), dict(now)["metric"]
    where = {
        name: value if before.get(name, value) == value else f"{before[name]} → {value}"
        for name, value in now
        if name not in ("part", "variant", "metric")
    }
    chance = metric.rpartition(".")[2].startswith("p_") or "outcome" in where
    figures = (words.number(old, chance), words.number(new, chance), words.number(new - old, chance, signed=True))
    return f"| {' | '.join(map(_text, (_variant(now), words.setting(where), metric, *figures)))} |"


def _unmatched(verb: str, these: Results, those: Results, matched: set[Keys]) -> Iterator[str]:
    known = _variants(those) | _variants(matched)
    left = [keys for keys in these if keys not in matched]
    if lone := [name for name in _variants(left) if name not in known]:
        yield f"Variants {verb}: {', '.join(map(_text, lone))}\n"
    if rows := [keys for keys in left if _variant(keys) in known]:
        kept = ", ".join(map(_text, _variants(rows)))
        yield f"Rows {verb}, as the sweep or the metrics changed: {len(rows):,} ({kept})\n"


def _lines(old: Results, new: Results) -> Iterator[str]:
    old = respelled(old, new)
    pairs = matches(old, new)
    shared = [(olds[0], news[0]) for olds, news in pairs]
    limit = student(GROUPS - 1, FALSE_ALARM / max(len(shared), 1))
    moved = [(was, now) for was, now in shared if not _is_luck(was, now, old, new, limit)]
    moved.sort(key=lambda pair: -_sigmas(old[pair[0]], new[pair[1]]))
    yield "## Balance changes\n"
    count = f"{len(moved) or 'None'} of {len(shared):,} figures moved by more than their noise.\n"
    yield count if shared else "No figure is in both files, so nothing could be compared.\n"
    yield from _unmatched("added", new, old, {keys for _, news in pairs for keys in news})
    yield from _unmatched("removed", old, new, {keys for olds, _ in pairs for keys in olds})
    if moved:
        yield "| Variant | Where | Metric | Old | New | Change |\n|---|---|---|--:|--:|--:|"
        yield from (_row(was, now, old[was][0], new[now][0]) for was, now in moved[:MOST_ROWS])
    if rest := [now for _, now in moved[MOST_ROWS:]]:
        yield f"\n{len(rest):,} less certain moves are not listed, in: {', '.join(map(_text, _variants(rest)))}"


def diff(old: str | PathLike[str], new: str | PathLike[str]) -> str:
    """The figures that moved by more than their noise, and the variants added or removed, as Markdown."""
    return "\n".join(_lines(read_results(users_path(old)), read_results(users_path(new)))).rstrip() + "\n"
