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
        digest = hashlib.sha256(repr((self._name, purpose)).encode()).digest()
        self._state["state"]["state"] = np.frombuffer(digest, "<u8")
        self._bits.state = self._state
        return self._bits.random_raw((self.size + 1) // 2).view(np.uint32)[: self.size]

    def roll(self, purpose: Purpose, trials: Trials, table: Table, row: PerTrial = 0) -> Array:
        return table.totals(self.draws(purpose)[trials], row)
