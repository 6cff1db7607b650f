"""Whether the package's figures and a slow simulator's trials could come from one game."""

import math

import numpy as np

# Chance alone passes five standard errors once in 1.7 million comparisons; the tests make a few thousand.
STANDARD_ERRORS = 5


def disagreements(table, table_trials, slow_trials):
    """A line for each metric of the results `table` on which the slow trials differ by more than chance."""
    lines = []
    for row in table.itertuples():
        if row.metric.endswith("ammo_per_down"):
            continue  # A ratio of two means that are each compared.
        slow = np.array([trial[row.metric] for trial in slow_trials], dtype=float)
        # The wider of the two spreads, since a small sample may hold none of a rare event.
        spread = max(slow.std(), (row.high - row.low) / (2 * 1.96) * math.sqrt(table_trials))
        allowed = STANDARD_ERRORS * spread * math.sqrt(1 / len(slow) + 1 / table_trials)
        if not abs(row.value - slow.mean()) <= allowed + 1e-9:
            lines.append(f"{row.metric}: package {row.value:.4f}, slow {slow.mean():.4f}, allowed {allowed:.4f}")
    return lines
