"""Slow, obvious fight simulators that roll every die and import nothing from the package.

`d6.simulate` and `savage.simulate` take the keys of `balance.compare` and yield the metrics of each trial.
"""
