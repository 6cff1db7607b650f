"""Whether some figures and the slow simulator's trials could come from one game."""

import math

import numpy as np

# Chance alone passes five standard errors once in 1.7 million comparisons; the tests make a few thousand.
STANDARD_ERRORS = 5
# What one rare event adds to a total that is counted in points or shots. It adds 1 to the others.
LUMP = 30
IN_LUMPS = ("damage", "ammo", "shots_wasted", "defence_penalty")


def disagreements(figures, their_trials, slow_trials):
    """A line for each of the `figures`, by metric, from which the slow trials differ by more than chance."""
    lines = []
    for metric, value in figures.items():
        if metric.endswith("ammo_per_down"):
            continue  # A ratio of two means that are each compared.
        slow = np.array([trial[metric] for trial in slow_trials], dtype=float)
        error = slow.std() * math.sqrt(1 / len(slow) + 1 / their_trials)
        # A small sample may hold too few of a rare event to show its spread, so allow for some more of it.
        one_event = max(np.ptp(slow), LUMP if metric.endswith(IN_LUMPS) else 1) / len(slow)
        allowed = STANDARD_ERRORS * math.hypot(error, 2 * one_event)
        if not abs(value - slow.mean()) <= allowed:
            lines.append(f"{metric}: given {value:.4f}, slow {slow.mean():.4f}, allowed {allowed:.4f}")
    return lines
