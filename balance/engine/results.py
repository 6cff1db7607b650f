"""Each metric, from the two sides' scores."""

import numpy as np

from balance.dice.codes import PerTrial, is_zero
from balance.engine.metrics import PARTY, THEIRS, of_a_fighter
from balance.engine.per_trial import no, one_of, varies
from balance.engine.side import Side

_AT_LEAST_ONE = {"p_hit": "hits", "p_down": "downs", "p_kill": "kills"}


def _number(total: PerTrial) -> PerTrial:
    """A score may be flags, which numpy would widen to 64 bits to compare with a number."""
    return total.view(np.int8) if varies(total) and total.dtype == bool else total


def made_from(metric: str) -> str:
    """The total that a metric needs, on either side."""
    word = of_a_fighter(metric)[2].removeprefix(THEIRS)
    return "downs" if word in ("p_win", "p_wipe", "p_loss", "p_draw") else _AT_LEAST_ONE.get(word, word)


def result(metric: str, us: Side, them: Side) -> PerTrial:
    side, name, own = of_a_fighter(metric)
    if side:
        return _of_a_fighter(us if side == PARTY else them, name, own)
    match metric:
        case "p_win" | "p_wipe":
            return _number(us.score["downs"]) == them.count
        case "p_loss":
            return result("p_wipe", them, us)
        case "p_draw":
            return no(one_of(result("p_win", us, them), result("p_loss", us, them)))
    if metric.startswith(THEIRS):
        return result(metric.removeprefix(THEIRS), them, us)
    total = us.score[_AT_LEAST_ONE.get(metric, metric)]
    return _number(total) > 0 if metric.startswith("p_") else total


def _of_a_fighter(side: Side, name: str, metric: str) -> PerTrial:
    places = side.spec.places(name)
    as_one, by_place = side.score[metric, side.spec.group_at[places.start]], side.score.of_places(metric, places)
    return by_place if is_zero(as_one) else as_one if is_zero(by_place) else by_place.astype(np.int32) + as_one
