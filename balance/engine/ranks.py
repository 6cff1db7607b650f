"""Sets of places in a row, one for each trial, as bits, so that a target is found without a look along the row.

A set is an array with a column for each trial, and a row for each 64 places.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.engine.per_trial import smaller, varies
from balance.engine.trials import Trials

_WORD = 64
# Where the first, second... bit of each byte is. Past the last of them it is 7.
_NTH_BIT = np.array([([bit for bit in range(8) if byte >> bit & 1] + [7] * 9)[:9] for byte in range(256)], np.int16).T


class Ranks:
    """For a row of `count` places."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._word = np.min_scalar_type(2 ** min(count, _WORD) - 1)
        self._nth_bit = np.minimum(_NTH_BIT, count - 1, order="C")
        self._before = np.hstack([self.make_set(range(place)) for place in range(count + 1)])
        self._at = np.hstack([self.make_set([place]) for place in range(count)])

    def make_set(self, places: Iterable[int]) -> Array:
        """The same set in every trial."""
        bits = sum(1 << place for place in places)
        return np.array([[bits >> start & 2**_WORD - 1] for start in range(0, self.count, _WORD)], self._word)

    def make_set_before(self, place: PerTrial) -> Array:
        return self._before.take(place if varies(place) else [place], axis=1)

    def collect(self, flags: Iterable[PerTrial], width: int) -> Array:
        """From whether each place in turn is in the set."""
        places = np.zeros((len(self._at), width), self._word)
        for place, flag in enumerate(flags):
            places[place // _WORD] |= self._at[place // _WORD, place] * flag
        return places

    def put(self, places: Array, trials: Trials, place: PerTrial, inside: PerTrial) -> None:
        """Put a place into the set where `inside`, and take it out elsewhere."""
        for word, bit in zip(places, self._at.take(place, axis=1), strict=True):
            word[trials.picks] = trials.take(word) & ~bit | bit * inside

    def find_nth(self, places: Array, rank: PerTrial) -> Array:
        """The first, second... place of a set, by halves. A rank past the last gives the end of the row."""
        word, bits = places[0], 8 * places.itemsize
        if bits == 8:
            return self._find_in_byte(word, rank)
        rank = np.asarray(rank).astype(np.uint8)
        start: PerTrial = 0
        if len(places) > 1:
            past, rank = _split_rank(word, rank)
            word, start = word ^ (word ^ places[1]) * past, past * np.uint8(_WORD)
        while (bits := bits // 2) >= 8:
            past, rank = _split_rank(word.astype(half := f"u{bits // 8}"), rank)
            word, start = (word >> (past := past * np.uint8(bits))).astype(half), start + past
        return np.asarray(smaller(self._find_in_byte(word, rank) + start, self.count - 1))

    def _find_in_byte(self, byte: Array, rank: PerTrial) -> Array:
        place: Array
        if varies(rank):  # past the table's end is its last entry, which is the end of the row
            place = self._nth_bit.take((np.left_shift(rank, 8, dtype=np.int16) + byte).astype(np.intp), mode="clip")
        else:
            place = self._nth_bit[min(rank, 8)].take(byte.astype(np.intp))
        return place


def _split_rank(half: Array, rank: Array) -> tuple[Array, Array]:
    """Whether a rank lies past the first half of a set, and the rank within the half that it does lie in."""
    there = np.bitwise_count(half)
    past = (rank >= there).view(np.uint8)
    return past, rank - there * past


def count_places(places: Array) -> Array:
    first, *rest = np.bitwise_count(places).view(np.int8)
    size: Array = sum(rest, first)
    return size


get_ranks = cache(Ranks)
