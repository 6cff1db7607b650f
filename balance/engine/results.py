"""Each metric in each trial, from the two sides' scores."""

import numpy as np

from balance.dice.codes import PerTrial, is_zero
from balance.engine.metrics import PARTY, Measure, Metric
from balance.engine.per_trial import both, no, one_of, varies
from balance.engine.score import DOWNED_BY_FRIENDS
from balance.engine.side import Side


def read_result(measure: Measure, metric: Metric, party: Side, enemy: Side) -> PerTrial:
    us, them = (party, enemy) if measure.side == PARTY else (enemy, party)
    if measure.fighter:
        return _read_fighters_total(us, measure.fighter, measure.word)
    match measure.word:
        case "p_wipe":
            return _are_all_down(them)
        case "p_win":
            return _has_won(us)
        case "p_loss":
            return _has_won(them)
        case "p_draw":
            return no(one_of(_has_won(us), _has_won(them)))
        case "p_any_fallen":
            return _count_fallen(us) > 0
        case "p_melee":
            return one_of(us.score["p_melee"] > 0, them.score["p_melee"] > 0)
    total = us.score[metric.total or measure.word]
    return _as_number(total) > 0 if metric.probability else total


def _as_number(total: PerTrial) -> PerTrial:
    """A score may be flags, which numpy would widen to 64 bits to compare with a number."""
    return total.view(np.int8) if varies(total) and total.dtype == bool else total


def _count_fallen(side: Side) -> PerTrial:
    by_foes, by_friends = _as_number(side.foes.score["downs"]), _as_number(side.score[DOWNED_BY_FRIENDS])
    return by_foes if is_zero(by_friends) else by_foes + by_friends


def _are_all_down(side: Side) -> PerTrial:
    return _count_fallen(side) == side.count_at_the_start()


def _has_won(side: Side) -> PerTrial:
    """A blast may leave both sides down."""
    won = _are_all_down(side.foes)
    return both(won, no(_are_all_down(side))) if side.on_a_line else won


def _read_fighters_total(side: Side, name: str, metric: str) -> PerTrial:
    places = side.spec.find_places(name)
    of_group = side.score[metric, side.spec.group_at[places.start]]
    by_place = side.score.sum_places(metric, places)
    if is_zero(of_group) or is_zero(by_place):
        return by_place if is_zero(of_group) else of_group
    return np.asarray(by_place, np.int32) + of_group
