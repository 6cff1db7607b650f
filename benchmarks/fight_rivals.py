"""The hero's fight as somebody would write it for that one question: a plain loop, and the same loop under numba."""

import random
from collections.abc import Callable
from functools import cache
from typing import Any

from .race import Answer, answer

METRICS = ("p_win", "p_loss", "rounds_fought", "ammo", "downs")
TROOPERS, ROUNDS, MAGAZINE, NUMBER = 4, 10, 30, 15


def _fights(compiled: Callable[[Any], Any]) -> Callable[[int], list[list[int]]]:
    chance = random.random

    @compiled
    def plain(dice):
        total = dice
        for _ in range(dice):
            total += int(chance() * 6)
        return total

    @compiled
    def roll(dice):
        if dice <= 0:
            return 0
        total, face = plain(dice - 1), 6
        while face == 6:
            face = int(chance() * 6) + 1
            total += face
        return total

    @compiled
    def fight():
        """The hero is fighter 0, and shoots the first trooper standing."""
        wounds, stuns = [0] * (TROOPERS + 1), [0] * (TROOPERS + 1)
        stunned_until, wounded_in = [0] * (TROOPERS + 1), [0] * (TROOPERS + 1)
        front, loaded, ammo = 1, MAGAZINE, 0
        for now in range(1, ROUNDS + 1):
            dodge, penalty, leads = -1, 0, chance() < 0.5
            for turn in range(0 if leads else 1, TROOPERS + (1 if leads else 2)):
                who = turn % (TROOPERS + 1)
                if who == 0 and loaded == 0:
                    loaded = MAGAZINE
                    continue
                if 0 < who < front or wounded_in[who] == now:
                    continue
                lost = wounds[who] + (stunned_until[who] >= now)
                if who == 0:
                    total = roll(5 - lost)
                    steps = 0 if total <= 15 else 1 if total <= 20 else 2 if total <= 30 else (total - 16) // 5
                    shots = min(max(plain(steps), 1), loaded)
                    loaded, ammo, penalty = loaded - shots, ammo + shots, steps
                    dodge, target, hits = -1 if steps else dodge, front, total >= NUMBER
                else:
                    if dodge < 0:
                        dice = 4 - wounds[0] - (stunned_until[0] >= now)
                        dodge = max(roll(dice) - penalty, 1)
                    steps, target, hits = 0, 0, roll(3 - lost) >= dodge
                if not hits or (net := roll(5) + steps - roll(3)) < 0:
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
    def many(trials):
        sums = [[0, 0] for _ in range(5)]
        for _ in range(trials):
            outcome = fight()
            for place in range(5):
                sums[place][0] += outcome[place]
                sums[place][1] += outcome[place] ** 2
        return sums

    return many


def in_plain_python(trials: int) -> Answer:
    random.seed(2)
    return answer(METRICS, _fights(lambda function: function)(trials), trials)


@cache
def _compiled() -> Callable[[int], list[list[int]]]:
    import numba

    numba.njit(lambda: random.seed(2))()
    return _fights(numba.njit)


def with_numba(trials: int) -> Answer:
    return answer(METRICS, _compiled()(trials), trials)
