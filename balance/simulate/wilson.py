"""The Wilson interval for a chance: never certain, even when nothing was seen."""

import math

Z = 1.959963984540054  # 95%


def compute_wilson_interval(count: float, trials: int) -> tuple[float, float]:
    middle = (count + Z**2 / 2) / (trials + Z**2)
    half = Z * math.sqrt(count * (trials - count) / trials + Z**2 / 4) / (trials + Z**2)
    return (middle - half if count else 0.0), (middle + half if count < trials else 1.0)
