"""A slow, obvious fight simulator that rolls every die and imports nothing from the package.

`simulator.simulate` takes a variant's keys and yields the metrics of each trial.
"""
