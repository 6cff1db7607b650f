"""One Savage Worlds volley: the package against numpy rolling and re-rolling each die."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .growth import tenfold_trials
from .lines import at_least, speed
from .numpy_dice import Dice, Totals
from .race import PLAIN, TUNED, check, numpy_rivals, package, race

TITLE = "A ROF 3 volley at six Extras: a Wild Card with d8 Shooting, 2d8 against Toughness 5"
VOLLEY = {
    "rule": "rapid-fire",
    "max_rof": 3,
    "mounted": True,
    "targets": 6,
    "skill": "d8",
    "damage": "2d8",
    "toughness": 5,
}
TRIALS = 4_000_000


def with_numpy(roll: Dice, trials: int) -> dict[str, NDArray]:
    """Three dice never reach the same target twice, so their order and being Shaken do not matter."""

    def dice(count: int, sides: int) -> Totals:
        return roll.acing(sides, count * trials).reshape(count, trials)

    shooting, wild = dice(3, 8), dice(1, 6)[0]
    fumbled = (wild == 1) & ((shooting == 1).sum(axis=0) >= 2)
    for die in shooting:  # Each die keeps the better of itself and what is passed on, so the lowest drops out.
        die[:], wild = np.maximum(die, wild), np.minimum(die, wild)
    hit = (shooting >= 4) & ~fumbled
    damage = (dice(3, 8) + dice(3, 8) + dice(3, 6) * (shooting >= 8)) * hit
    hits, downs = hit.sum(axis=0), (damage >= 5 + 4).sum(axis=0)
    return {
        "p_hit": hits > 0,
        "p_down": downs > 0,
        "hits": hits,
        "downs": downs,
        "damage": damage.sum(axis=0),
        "p_scatter": dice(2, 6).max(axis=0) < 4,
    }


def lines() -> Iterator[str]:
    rates, answers = race({"balance": (package(**VOLLEY), TRIALS), **numpy_rivals(with_numpy)})
    check(answers, PLAIN, TUNED)
    for name, rate in rates.items():
        yield speed(name, rate, "volleys")
    for rival in (PLAIN, TUNED):
        yield at_least(f"against {rival}", rates["balance"] / rates[rival], 3)
    yield from tenfold_trials(VOLLEY, TRIALS)
