"""Common random numbers: a roll's draws depend on the seed and its purpose, never on the variant."""

import hashlib
from functools import cache, lru_cache
from typing import Any, TypeAlias

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.dice.sampler import Table
from balance.dice.sobol import DIMENSIONS, scrambled

# Some of a block's trials, in order. A slice stands for all of them, and costs no copy.
Trials: TypeAlias = slice | Array
# Side, round, fighter and action, then what the roll is for.
Purpose: TypeAlias = tuple[str | int, ...]

_OURS, _THEIRS, _SECOND_ROUND = ("us", 1, 0, 0), ("them", 1, 0, 0), ("us", 2, 0, 0)
# The rolls that decide the most are spread evenly, each along its own dimension. The first are the most even.
EVEN_ROLLS: tuple[Purpose, ...] = (
    (*_OURS, "damage", 0),
    (*_OURS, "resistance", 0),
    (*_OURS, "attack"),
    (*_OURS, "Shooting", 0),
    (*_OURS, "Shooting Wild Die", 0),
    (*_OURS, "dodge", 0),
    (*_OURS, "plain", "ammunition"),
    (*_OURS, "cover", 0),
    (*_OURS, "plain", "the Autofire specialisation"),
    (*_OURS, "to hold fire", 0),
    (*_OURS, "to hold fire Wild Die", 0),
    *((*_OURS, what, rank) for rank in (1, 2) for what in ("damage", "resistance", "Shooting", "dodge")),
    ("both", 1, 0, 0, "initiative"),
    *((*turn, "attack") for turn in (_THEIRS, _SECOND_ROUND)),
    *((*turn, what, 0) for turn in (_THEIRS, _SECOND_ROUND) for what in ("damage", "resistance", "Shooting", "dodge")),
    (*_OURS, "damage", 3),
    (*_OURS, "resistance", 3),
)
_DIMENSION = dict(zip(EVEN_ROLLS, range(DIMENSIONS), strict=True))
# The games never meet, so the two dice of a Savage Worlds test of nerve can use the dimensions of D6 rolls.
_DIMENSION[*_OURS, "for the survivors", 0] = _DIMENSION[*_OURS, "dodge", 0]
_DIMENSION[*_OURS, "for the survivors Wild Die", 0] = _DIMENSION[*_OURS, "cover", 0]


class Luck:
    """Every roll of a block of trials that begins at `start`.

    Trial i always gets the same draws, however the trials are cut into blocks and whoever else is still fighting.
    """

    freaks = 0  # how many of the block's first trials are no part of the run

    def __init__(self, seed: int, start: int, size: int) -> None:
        self.seed, self.start, self.size = seed, start, size
        self._fates: Array | None = None
        self._picked: tuple[Any, Any] = None, None

    def roll(self, purpose: Purpose, trials: Trials, table: Table, row: PerTrial = 0) -> Array:
        return table.totals(self.bits(purpose, trials), row)

    def bits(self, purpose: Purpose, trials: Trials) -> Array:
        """A draw for each trial: an unsigned number, of which the first 32 bits count."""
        if (dimension := _DIMENSION.get(purpose)) is not None:
            draws = scrambled(self.seed, dimension).draws(self.start, self.size)
            return draws if isinstance(trials, slice) else draws.take(trials, mode="wrap")
        # A trial's own random number times the purpose's: multiply-shift hashing, which costs nothing for the trials
        # that are left out.
        if self._fates is None:
            self._fates = _fates(self.seed, self.start, self.size)
        if isinstance(trials, slice):
            return self._fates * _multiplier(self.seed, purpose)
        if self._picked[0] is not trials:  # one turn makes several rolls
            self._picked = trials, self._fates.take(trials, mode="wrap")
        return np.asarray(self._picked[1] * _multiplier(self.seed, purpose))


class AfterFreaks(Luck):
    """A block behind some trials in which one roll in a billion is as likely as one in ten.

    They show what can happen, not how often. A fight of their own would cost as much again as a small block's.
    """

    freaks = 256

    def __init__(self, luck: Luck) -> None:
        super().__init__(luck.seed, luck.start, self.freaks + luck.size)
        self._luck = luck

    def bits(self, purpose: Purpose, trials: Trials) -> Array:
        if isinstance(trials, slice):
            freaks, others = trials, trials
        else:
            if self._picked[0] is not trials:
                first = trials.searchsorted(self.freaks)
                self._picked = trials, (trials[:first], trials[first:] - self.freaks)
            freaks, others = self._picked[1]
        draws = self._luck.bits(purpose, others)
        return np.concatenate((_freaks(purpose, draws.dtype)[freaks], draws))


@lru_cache(maxsize=1)  # the cells of a small study all have the same one block
def _fates(seed: int, start: int, size: int) -> Array:
    return _generator(seed, start).random_raw(size)


def _generator(seed: int, start: int) -> np.random.PCG64DXSM:
    generator = np.random.PCG64DXSM([DIMENSIONS, seed])
    generator.advance(start)
    return generator


@lru_cache(maxsize=8192)
def _multiplier(seed: int, purpose: Purpose) -> np.uint64:
    words = [word if isinstance(word, str) else int(word) for word in (seed, *purpose)]
    return np.uint64(int.from_bytes(hashlib.sha256(ascii(words).encode()).digest()[:8]) | 1)


@lru_cache(maxsize=4096)
def _freaks(purpose: Purpose, width: np.dtype[Any]) -> Array:
    draws = _freak_fates() * _multiplier(0, purpose)
    nearer_an_end: Array = draws.view(np.int64) >> (draws >> 16 & 31).view(np.int64)
    return (nearer_an_end.view(np.uint64) >> 64 - 8 * width.itemsize).astype(width)


@cache
def _freak_fates() -> Array:
    return _generator(0, 0).random_raw(AfterFreaks.freaks)
