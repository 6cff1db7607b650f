"""What changed between two result CSVs."""

import math
from typing import NamedTuple

from balance.analysis.csv_file import Figures, Keys
from balance.analysis.matching import Results, match_rows, respell
from balance.dice.sobol import GROUPS
from balance.simulate.student import find_t_critical
from balance.simulate.wilson import Z

FALSE_ALARM = 0.02  # the chance that two seeds of one study list anything at all


def _measure_move(old: Figures, new: Figures) -> float:
    """How far a figure moved, in standard errors. Each interval counts on the side that faces the other."""
    if math.isnan(old[0]) or math.isnan(new[0]):
        return 0 if math.isnan(old[0]) and math.isnan(new[0]) else math.inf
    (lower, _, top), (higher, bottom, _) = sorted((old, new))
    if math.isinf(higher):  # a median that was cut off: only its lower bound is known
        return math.inf if top < bottom else 0
    noise = math.hypot(top - lower, higher - bottom) / Z
    return (higher - lower) / max(noise, 1e-8 * abs(higher), 1e-12)


def _is_luck(was: Keys, now: Keys, old: Results, new: Results, limit: float) -> bool:
    def rename_to_downs(keys: Keys) -> Keys:
        return tuple(
            (name, value.replace("ammo_per_down", "downs") if name == "metric" else value) for name, value in keys
        )

    if rename_to_downs(was) in old and rename_to_downs(now) in new and math.isnan(old[was][0] + new[now][0]):
        was, now = rename_to_downs(was), rename_to_downs(now)  # shots per down comes and goes with a single lucky down
    return _measure_move(old[was], new[now]) <= limit


class Changes(NamedTuple):
    old: Results  # spelt as the new file spells its numbers
    new: Results
    pairs: list[tuple[list[Keys], list[Keys]]]  # the old rows and the new rows of each figure that is in both
    moved: list[tuple[Keys, Keys]]  # by more than their noise, the surest first


def find_changes(old: Results, new: Results) -> Changes:
    old = respell(old, new)
    pairs = match_rows(old, new)
    shared = [(olds[0], news[0]) for olds, news in pairs]
    limit = find_t_critical(GROUPS - 1, FALSE_ALARM / max(len(shared), 1))
    moved = [(was, now) for was, now in shared if not _is_luck(was, now, old, new, limit)]
    moved.sort(key=lambda pair: -_measure_move(old[pair[0]], new[pair[1]]))
    return Changes(old, new, pairs, moved)
