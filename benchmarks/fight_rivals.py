"""The hero's fight as somebody would write it for that one question: a plain loop, and the same loop under numba."""

import random
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from .race import Answer, answer

METRICS = ("p_win", "p_loss", "rounds_fought", "ammo", "downs")
TROOPERS, ROUNDS, MAGAZINE, NUMBER = 4, 10, 30, 15
FIGHTERS = TROOPERS + 1


def _fights(compiled: Callable[..., Any], zeros: Callable[[int], Any]) -> Any:
    """Each gets what is fastest for it: Python the `random` module and lists, and numba a generator and arrays."""

    @compiled
    def plain(rng, dice):
        total = dice
        for _ in range(dice):
            total += int(rng.random() * 6)
        return total

    @compiled
    def roll(rng, dice):
        if dice <= 0:
            return 0
        total, face = plain(rng, dice - 1), 6
        while face == 6:
            face = int(rng.random() * 6) + 1
            total += face
        return total

    @compiled
    def fight(rng, wounds, stuns, stunned_until, wounded_in):
        """The hero is fighter 0, and shoots the first trooper standing."""
        for who in range(FIGHTERS):
            wounds[who] = stuns[who] = stunned_until[who] = wounded_in[who] = 0
        front, loaded, ammo = 1, MAGAZINE, 0
        for now in range(1, ROUNDS + 1):
            dodge, penalty, leads = -1, 0, rng.random() < 0.5
            for turn in range(0 if leads else 1, TROOPERS + (1 if leads else 2)):
                who = turn % FIGHTERS
                if who == 0 and loaded == 0:
                    loaded = MAGAZINE
                    continue
                if 0 < who < front or wounded_in[who] == now:
                    continue
                lost = wounds[who] + (stunned_until[who] >= now)
                if who == 0:
                    total = roll(rng, 5 - lost)
                    steps = 0 if total <= 15 else 1 if total <= 20 else 2 if total <= 30 else (total - 16) // 5
                    shots = min(max(plain(rng, steps), 1), loaded)
                    loaded, ammo, penalty = loaded - shots, ammo + shots, steps
                    dodge, target, hits = -1 if steps else dodge, front, total >= NUMBER
                else:
                    if dodge < 0:
                        dice = 4 - wounds[0] - (stunned_until[0] >= now)
                        dodge = max(roll(rng, dice) - penalty, 1)
                    steps, target, hits = 0, 0, roll(rng, 3 - lost) >= dodge
                net = roll(rng, 5) + steps - roll(rng, 3) if hits else -1
                if net < 0:
                    continue
                if net < 4:
                    dodge = -1 if target == 0 and stunned_until[0] < now else dodge
                    stuns[target], stunned_until[target] = stuns[target] + 1, now + 1
                else:
                    dodge = -1 if target == 0 else dodge
                    wounds[target], wounded_in[target] = wounds[target] + (1 if net < 9 else 3), now
                if wounds[target] >= 3 or stuns[target] >= (2 if target else 3):
                    front += target > 0
                    if target == 0 or front > TROOPERS:
                        return int(target > 0), int(target == 0), now, ammo, front - 1
        return 0, 0, ROUNDS, ammo, front - 1

    @compiled
    def many(rng, trials):
        sums, squares = zeros(len(METRICS)), zeros(len(METRICS))
        wounds, stuns, stunned_until, wounded_in = zeros(FIGHTERS), zeros(FIGHTERS), zeros(FIGHTERS), zeros(FIGHTERS)
        for _ in range(trials):
            for place, value in enumerate(fight(rng, wounds, stuns, stunned_until, wounded_in)):
                sums[place] += value
                squares[place] += value * value
        return list(zip(sums, squares))  # noqa: B905 (numba has no `strict`)

    return many


def in_plain_python(trials: int) -> Answer:
    many = _fights(lambda function: function, lambda count: [0] * count)
    random.seed(2)
    return answer(METRICS, many(random, trials), trials)


_COMPILED = _fights(numba.njit, numba.njit(lambda count: np.zeros(count, np.int64)))


def with_numba(trials: int) -> Answer:
    return answer(METRICS, _COMPILED(np.random.Generator(np.random.SFC64(2)), trials), trials)
