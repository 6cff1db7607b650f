"""Trials in blocks over workers, reduced to integer tallies."""
