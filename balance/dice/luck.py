"""Common random numbers: a roll's stream depends on the seed and its purpose, never on the variant."""

import hashlib
from functools import partial
from typing import TypeAlias

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.dice.sampler import Table

# Some of a block's trials, in order. A slice stands for all of them, and costs no copy.
Trials: TypeAlias = slice | Array
Purpose: TypeAlias = tuple[str | int, ...]

_ANY_SEED = np.random.SeedSequence(0)  # each roll sets the generator's whole state
_STEP = 0x9E3779B97F4A7C15
_MIXES = np.array([(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)], np.uint64)


class Luck:
    """Every roll of a block of trials that begins at `start`.

    Trial i always gets draw i of a stream, however the trials are cut into blocks and whoever else is still fighting.
    """

    def __init__(self, seed: int, start: int, size: int) -> None:
        self.seed, self.start, self.size = seed, start, size
        self._bits = np.random.PCG64DXSM(_ANY_SEED)

    def draws(self, purpose: Purpose) -> tuple[Array, int]:
        """The first 16 bits of each trial's draw, which nearly always settle the roll, and the key to the rest."""
        digest = hashlib.sha512(repr((self.seed, purpose)).encode()).digest()
        state, step, key = (int.from_bytes(digest[place : place + 16]) for place in (0, 16, 32))
        self._bits.state = {
            "bit_generator": "PCG64DXSM",
            "state": {"state": state, "inc": step | 1},
            "has_uint32": 0,
            "uinteger": 0,
        }
        words, spare = divmod(self.start, 4)
        self._bits.advance(words)
        leading = self._bits.random_raw((spare + self.size + 3) // 4).view(np.uint16)[spare : spare + self.size]
        return leading, (key + self.start * _STEP) % 2**64

    def roll(self, purpose: Purpose, trials: Trials, table: Table, row: PerTrial = 0) -> Array:
        leading, key = self.draws(purpose)
        if isinstance(trials, slice):
            return table.totals(leading, partial(_split_mix, key), row)
        return table.totals(leading.take(trials), lambda places: _split_mix(key, trials[places]), row)


def _split_mix(key: int, places: Array) -> Array:
    """16 bits from any places of a SplitMix64 stream, without making those in between."""
    bits = places.astype(np.uint64) * _STEP + key
    for shift, factor in _MIXES:
        bits ^= bits >> shift
        bits *= factor
    return (bits >> 48).view(np.int64)
