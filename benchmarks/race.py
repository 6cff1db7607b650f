"""Time the package beside its rivals, and make sure that they do the same job."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import balance

from .numpy_dice import Dice

REPEATS = 5
PLAIN, TUNED = "plain numpy", "hand-tuned numpy"

# Each metric's mean and its standard error.
Answer = dict[str, tuple[float, float]]
Simulator = Callable[[int], Answer]


def package(rule: str, **keys: Any) -> Simulator:
    def simulate(trials: int) -> Answer:
        table = balance.compare(rule, **keys, trials=trials, seed=1, workers=1).table
        return {row.metric: (row.value, (row.high - row.low) / (2 * 1.96)) for row in table.itertuples()}

    return simulate


def answer(names: Iterable[str], sums: Iterable[ArrayLike], trials: int) -> Answer:
    """From each metric's sum and sum of squares."""
    means = np.array(list(sums)) / trials
    return {
        name: (mean, math.sqrt(max(square - mean**2, 0) / trials))
        for name, (mean, square) in zip(names, means, strict=True)
    }


def tally(blocks: Iterable[Mapping[str, ArrayLike]], trials: int) -> Answer:
    sums: dict[str, Any] = {}
    for block in blocks:
        for name, outcomes in block.items():
            values = np.asarray(outcomes)
            total = np.count_nonzero(values) if values.dtype == bool else values.sum()
            squares = total if values.dtype == bool else np.square(values, dtype=np.int32).sum()
            sums[name] = sums.get(name, 0) + np.array([total, squares])
    return answer(sums, sums.values(), trials)


def numpy_rivals(block: Callable[[Dice, int], Mapping[str, ArrayLike]]) -> dict[str, tuple[Simulator, int]]:
    """The same code twice: with numpy's defaults, a million trials at a time, and with the package's own tricks."""

    def simulate(trials: int, bits: type[np.random.BitGenerator], dtype: type[np.integer], size: int) -> Answer:
        dice = Dice(np.random.Generator(bits(2)), dtype)
        return tally((block(dice, min(size, trials - done)) for done in range(0, trials, size)), trials)

    return {
        PLAIN: (partial(simulate, bits=np.random.PCG64, dtype=np.int64, size=1_000_000), 2_000_000),
        TUNED: (partial(simulate, bits=np.random.SFC64, dtype=np.int16, size=32_768), 2_000_000),
    }


def race(runners: Mapping[str, tuple[Simulator, int]]) -> tuple[dict[str, float], dict[str, Answer]]:
    """Each runner's best trials a second, and its answer. They take turns, so that a busy spell slows all alike."""
    rates = dict.fromkeys(runners, 0.0)
    answers = {name: simulate(1000) for name, (simulate, _) in runners.items()}  # Imports, tables, compiling.
    for _ in range(REPEATS):
        for name, (simulate, trials) in runners.items():
            start = time.process_time()
            answers[name] = simulate(trials)
            rates[name] = max(rates[name], trials / (time.process_time() - start))
    return rates, answers


def check(answers: Mapping[str, Answer], *rivals: str) -> None:
    """Stop if a rival's answer is not the package's: its time would mean nothing."""
    for rival in rivals:
        for metric in answers["balance"].keys() & answers[rival].keys():
            (ours, our_error), (theirs, their_error) = answers["balance"][metric], answers[rival][metric]
            if not abs(ours - theirs) <= 5 * math.hypot(our_error, their_error) + 1e-9:
                raise SystemExit(f"{rival} gives {metric} as {theirs:.5f}, but balance gives {ours:.5f}.")
