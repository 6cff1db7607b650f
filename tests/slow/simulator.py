"""From a variant's keys to the metrics of each trial."""

import random

from . import d6, savage
from .fight import Fight
from .line_up import line_up


def simulate(keys, trials, seed, tactics=None, traits=None):
    """`tactics` and `traits` are the study's own. Raises `line_up.Unavailable` for an attack that can't be made."""
    game = savage if keys["rule"] == "rapid-fire" else d6
    party, enemy = line_up(game, keys, tactics or {}, traits or {})
    rng = random.Random(seed)
    return [Fight(game.Fighter, party, enemy, rng).play() for _ in range(trials)]
