"""Each metric in each trial, from the two sides' scores."""

import numpy as np

from balance.dice.codes import PerTrial, is_zero
from balance.engine.metrics import PARTY, Measure, Metric
from balance.engine.per_trial import no, one_of, varies
from balance.engine.side import Side


def read_result(measure: Measure, metric: Metric, party: Side, enemy: Side) -> PerTrial:
    us, them = (party, enemy) if measure.side == PARTY else (enemy, party)
    if measure.fighter:
        return _read_fighters_total(us, measure.fighter, measure.word)
    match measure.word:
        case "p_win" | "p_wipe":
            return _has_won(us, them)
        case "p_loss":
            return _has_won(them, us)
        case "p_draw":
            return no(one_of(_has_won(us, them), _has_won(them, us)))
    total = us.score[metric.total or measure.word]
    return _as_number(total) > 0 if metric.probability else total


def _as_number(total: PerTrial) -> PerTrial:
    """A score may be flags, which numpy would widen to 64 bits to compare with a number."""
    return total.view(np.int8) if varies(total) and total.dtype == bool else total


def _has_won(us: Side, them: Side) -> PerTrial:
    won: PerTrial = _as_number(us.score["downs"]) == them.count_at_the_start()
    return won


def _read_fighters_total(side: Side, name: str, metric: str) -> PerTrial:
    places = side.spec.find_places(name)
    of_group = side.score[metric, side.spec.group_at[places.start]]
    by_place = side.score.sum_places(metric, places)
    if is_zero(of_group) or is_zero(by_place):
        return by_place if is_zero(of_group) else of_group
    return np.asarray(by_place, np.int32) + of_group
