"""Student's t, for intervals taken from a few groups of trials."""

import math
from functools import cache


def _compute_coverage(angle: float, freedom: int) -> float:
    """The chance that |t| is under sqrt(freedom) * tan(angle). For whole degrees of freedom it is a finite sum."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, total = cosine**odd, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total


@cache
def find_t_critical(freedom: int, miss: float = 0.05) -> float:
    """How many standard errors either way make an interval that misses this often."""
    low, high = 0.0, math.pi / 2
    for _ in range(55):
        middle = (low + high) / 2
        low, high = (middle, high) if _compute_coverage(middle, freedom) < 1 - miss else (low, middle)
    return math.sqrt(freedom) * math.tan(high)
