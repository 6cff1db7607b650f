"""Three ways to roll every die of the benchmark's attack, as somebody might write them for that attack alone.

With one target, hits, downs and kills are their own probabilities, so each is tallied once.
"""

import d20
import numba
import numpy as np
from numpy.typing import NDArray

from .numpy_dice import Dice, Totals
from .race import Answer, answer, tally

SKILL, DAMAGE, STRENGTH, NUMBER = 6, 5, 3, 15
DOWN, KILLED = 9, 16
METRICS = ("p_hit", "p_down", "p_kill", "damage", "net_damage", "ammo", "defence_penalty")
# The steps that each attack total earns at medium range: 16-20, 21-30, then every 5.
STEPS = np.searchsorted([15, 20, *range(30, 400, 5)], np.arange(400)).astype(np.int16)


def with_numpy(roll: Dice, trials: int) -> dict[str, NDArray]:
    def pool(dice: int) -> Totals:
        return roll.plain(dice - 1, trials) + roll.acing(6, trials)

    total = pool(SKILL)
    hit, steps = total >= NUMBER, STEPS[total]
    damage = (pool(DAMAGE) + roll.plain(steps, trials)) * hit
    net = np.maximum(damage - pool(STRENGTH), 0)
    ammo = np.maximum(roll.plain(steps, trials), 1)
    return dict(zip(METRICS, (hit, net >= DOWN, net >= KILLED, damage, net, ammo, 3 * steps), strict=True))


@numba.njit
def plain(rng: np.random.Generator, dice: int) -> int:
    total = 0
    for _ in range(dice):
        total += int(rng.random() * 6) + 1  # Under numba this is far quicker than rng.integers.
    return total


@numba.njit
def wild(rng: np.random.Generator, dice: int) -> int:
    total, face = plain(rng, dice - 1), 6
    while face == 6:
        face = plain(rng, 1)
        total += face
    return total


@numba.njit
def loop(rng: np.random.Generator, trials: int) -> NDArray[np.int64]:
    sums = np.zeros((len(METRICS), 2), np.int64)
    for _ in range(trials):
        total = wild(rng, SKILL)
        hit, steps = total >= NUMBER, int(STEPS[total])
        damage = wild(rng, DAMAGE + steps) if hit else 0
        net = max(damage - wild(rng, STRENGTH), 0) if hit else 0
        ammo = max(plain(rng, steps), 1)
        for metric, value in enumerate((hit + 0, (net >= DOWN) + 0, (net >= KILLED) + 0, damage, net, ammo, 3 * steps)):
            sums[metric, 0] += value
            sums[metric, 1] += value * value
    return sums


def with_numba(trials: int) -> Answer:
    return answer(METRICS, loop(np.random.Generator(np.random.SFC64(2)), trials), trials)


def with_d20(trials: int) -> Answer:
    def pool(dice: int) -> int:
        return d20.roll(f"1d6e6+{dice - 1}d6").total

    def attack() -> tuple[int, ...]:
        total = pool(SKILL)
        hit, steps = total >= NUMBER, int(STEPS[total])
        damage = pool(DAMAGE + steps) if hit else 0
        net = max(damage - pool(STRENGTH), 0) if hit else 0
        ammo = d20.roll(f"{steps}d6").total if steps else 1
        return hit, net >= DOWN, net >= KILLED, damage, net, ammo, 3 * steps

    columns = zip(*(attack() for _ in range(trials)), strict=True)
    return tally([dict(zip(METRICS, columns, strict=True))], trials)
