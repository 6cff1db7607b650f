"""Common random numbers: a roll's draws depend on the seed and its purpose, never on the variant."""

import hashlib
from functools import cache, lru_cache
from typing import Any, TypeAlias

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.dice.sampler import Sampler
from balance.dice.sobol import DIMENSIONS, scramble_dimension

# Some of a block's trials, in order. A slice stands for all of them, and costs no copy.
Picks: TypeAlias = slice | Array
# Side, round, fighter and action, then what the roll is for. In `RepeatedLuck`, the fighter may be one for each copy.
Purpose: TypeAlias = tuple[str | int | tuple[int, ...], ...]
_FIGHTER = 2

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

    extremes = 0  # how many of the first trials are no part of the run
    copies = 1  # how many times over the block holds the same trials

    def __init__(self, seed: int, start: int, size: int) -> None:
        self.seed, self.start, self.size = seed, start, size
        self._trial_keys: Array | None = None
        self._picked: tuple[Any, Any] = None, None

    def roll(self, purpose: Purpose, trials: Picks, table: Sampler, row: PerTrial = 0) -> Array:
        return table.look_up_totals(self.draw_bits(purpose, trials), row)

    def draw_bits(self, purpose: Purpose, trials: Picks) -> Array:
        """A draw for each trial: an unsigned number, of which the first 32 bits count."""
        if (dimension := _DIMENSION.get(purpose)) is not None:
            draws = scramble_dimension(self.seed, dimension).draw(self.start, self.size)
            return draws if isinstance(trials, slice) else draws.take(trials, mode="wrap")
        # A trial's own random number times the purpose's: multiply-shift hashing, which costs nothing for the trials
        # that are left out.
        if self._trial_keys is None:
            self._trial_keys = _draw_trial_keys(self.seed, self.start, self.size)
        if isinstance(trials, slice):
            return self._trial_keys * _hash_purpose(self.seed, purpose)
        if self._picked[0] is not trials:  # one turn makes several rolls
            self._picked = trials, self._trial_keys.take(trials, mode="wrap")
        return np.asarray(self._picked[1] * _hash_purpose(self.seed, purpose))


class LuckWithExtremes(Luck):
    """A block that starts with 256 extreme trials, in which a one-in-a-billion roll is as likely as one in ten.

    They show what can happen, not how often. A fight of their own would cost as much again as a small block's.
    """

    extremes = 256

    def __init__(self, luck: Luck) -> None:
        super().__init__(luck.seed, luck.start, self.extremes + luck.size)
        self._luck = luck

    def draw_bits(self, purpose: Purpose, trials: Picks) -> Array:
        if isinstance(trials, slice):
            extremes, others = trials, trials
        else:
            if self._picked[0] is not trials:
                first = trials.searchsorted(self.extremes)
                self._picked = trials, (trials[:first], trials[first:] - self.extremes)
            extremes, others = self._picked[1]
        draws = self._luck.draw_bits(purpose, others)
        return np.concatenate((_draw_extremes(purpose, draws.dtype)[extremes], draws))


class RepeatedLuck(Luck):
    """The same trials several times over, one copy after another, so that each cell or policy meets the same dice."""

    def __init__(self, luck: Luck, copies: int) -> None:
        super().__init__(luck.seed, luck.start, luck.size * copies)
        self.extremes, self.copies, self._luck = luck.extremes, copies, luck
        self._originals = np.tile(np.arange(luck.size), copies)

    def draw_bits(self, purpose: Purpose, trials: Picks) -> Array:
        if self._picked[0] is not trials:
            self._picked = trials, self._originals[trials]
        originals: Array = self._picked[1]
        if not isinstance(places := purpose[_FIGHTER], tuple):
            return self._luck.draw_bits(purpose, slice(None)).take(originals, mode="wrap")
        starts = self._luck.size * np.arange(1, self.copies)
        parts = np.split(originals, starts if isinstance(trials, slice) else trials.searchsorted(starts))
        draws = {
            place: self._luck.draw_bits((*purpose[:_FIGHTER], place, *purpose[_FIGHTER + 1 :]), slice(None))
            for place in set(places)
        }
        return np.concatenate([draws[place].take(part) for place, part in zip(places, parts, strict=True)])


@lru_cache(maxsize=1)  # the cells of a small study all have the same one block
def _draw_trial_keys(seed: int, start: int, size: int) -> Array:
    """Return a random 64-bit number for each trial, from which its rolls are hashed."""
    return _make_generator(seed, start).random_raw(size)


def _make_generator(seed: int, start: int) -> np.random.PCG64DXSM:
    generator = np.random.PCG64DXSM([DIMENSIONS, seed])
    generator.advance(start)
    return generator


@lru_cache(maxsize=8192)
def _hash_purpose(seed: int, purpose: Purpose) -> np.uint64:
    words = [word if isinstance(word, str) else int(word) for word in (seed, *purpose)]  # type: ignore[arg-type]
    return np.uint64(int.from_bytes(hashlib.sha256(ascii(words).encode()).digest()[:8]) | 1)


@lru_cache(maxsize=4096)
def _draw_extremes(purpose: Purpose, width: np.dtype[Any]) -> Array:
    """Return a roll's draws for the extreme trials: random, but pushed towards the lowest or the highest."""
    draws = _draw_extreme_keys() * _hash_purpose(0, purpose)
    nearer_an_end: Array = draws.view(np.int64) >> (draws >> 16 & 31).view(np.int64)
    return (nearer_an_end.view(np.uint64) >> 64 - 8 * width.itemsize).astype(width)


@cache
def _draw_extreme_keys() -> Array:
    return _make_generator(0, 0).random_raw(LuckWithExtremes.extremes)
