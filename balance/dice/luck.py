"""Common random numbers: a roll's stream depends on seed, block and purpose, never on the variant."""

import hashlib
from typing import TypeAlias

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.dice.sampler import Table

# Some of a block's trials, in order. A slice stands for all of them, and costs no copy.
Trials: TypeAlias = slice | Array
Purpose: TypeAlias = tuple[str | int, ...]


class Luck:
    """Every roll of one block of trials. Trial i always gets draw i of a stream, whoever else is still fighting."""

    def __init__(self, seed: int, block: int, size: int) -> None:
        self.size = size
        self._name = (seed, block)
        self._bits = np.random.SFC64(0)
        self._state = self._bits.state

    def draws(self, purpose: Purpose) -> Array:
        """The first 16 bits of each trial's draw, which nearly always settle the roll."""
        self._state["state"]["state"] = self._key(purpose)
        self._bits.state = self._state
        return self._bits.random_raw((self.size + 3) // 4).view(np.uint16)[: self.size]

    def roll(self, purpose: Purpose, trials: Trials, table: Table, row: PerTrial = 0) -> Array:
        def trailing(places: Array) -> Array:
            numbers = places if isinstance(trials, slice) else trials[places]
            return _split_mix(self._key((*purpose, "trailing"))[0], numbers)

        draws = self.draws(purpose)
        return table.totals(draws if isinstance(trials, slice) else draws.take(trials), trailing, row)

    def _key(self, purpose: Purpose) -> Array:
        return np.frombuffer(hashlib.sha256(repr((self._name, purpose)).encode()).digest(), "<u8")


def _split_mix(key: int, places: Array) -> Array:
    """16 bits from any places of a SplitMix64 stream, without making those in between."""
    bits = places.astype(np.uint64) * 0x9E3779B97F4A7C15 + key
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    return (bits >> 48).astype(np.int64)
