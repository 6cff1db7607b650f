"""Sets of places as bits, against plain lists."""

import numpy as np
import pytest

from balance.dice.luck import Luck
from balance.engine.ranks import Ranks, size_of
from balance.engine.turn import Block, Turn

TRIALS = 200
each_size = pytest.mark.parametrize("count", [2, 7, 8, 9, 16, 17, 32, 33, 63, 64, 65, 100])


def some_flags(count, seed=0):
    """From nobody to everybody."""
    return np.random.default_rng([count, seed]).random((count, TRIALS)) < np.linspace(0, 1, TRIALS)


@each_size
def test_the_nth_place_and_how_many_come_before_a_place(count):
    ranks, flags = Ranks(count), some_flags(count)
    places, listed = ranks.of(flags, TRIALS), [np.flatnonzero(each).tolist() for each in flags.T]
    for rank in range(count):
        assert ranks.nth(places, rank).tolist() == [each[rank] if rank < len(each) else count - 1 for each in listed]
        assert size_of(places & ranks.before(rank)).tolist() == flags[:rank].sum(axis=0).tolist()
    last = np.maximum(flags.sum(axis=0) - 1, 0)
    assert ranks.nth(places, last).tolist() == [each[-1] if each else count - 1 for each in listed]


@each_size
def test_places_are_put_in_and_taken_out_in_some_trials(count):
    ranks, flags, (inside, some, *_) = Ranks(count), some_flags(count), some_flags(count, 1)
    places, turn = ranks.of(flags, TRIALS), Turn(Block(Luck(0, 0, TRIALS), None), ()).only(some)
    place, inside = np.arange(turn.size) * 7 % count, inside[some]
    ranks.put(places, turn, place, inside)
    flags[place, turn.trials] = inside
    ranks.put(places, turn, count - 1, flags[count - 1, turn.trials] & inside)
    flags[count - 1, turn.trials] &= inside
    np.testing.assert_equal(places, ranks.of(flags, TRIALS))
