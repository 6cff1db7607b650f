"""From tallies to estimates, tables and verdicts."""
