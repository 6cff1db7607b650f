"""Time the package beside its rivals, and make sure that they do the same job."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import balance

REPEATS = 5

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


def in_blocks(block: Callable[[np.random.Generator, int], Mapping[str, ArrayLike]], size: int = 32_768) -> Simulator:
    """A numpy rival gets the package's generator, and blocks that fit the cache."""

    def simulate(trials: int) -> Answer:
        rng = np.random.Generator(np.random.SFC64(2))
        return tally((block(rng, min(size, trials - done)) for done in range(0, trials, size)), trials)

    return simulate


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
