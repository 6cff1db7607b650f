"""Sets of places as bits, against plain lists."""

import numpy as np
import pytest

from balance.dice.luck import Luck
from balance.engine.ranks import Ranks, count_places
from balance.engine.trials import Block, Trials

TRIALS = 200
each_size = pytest.mark.parametrize("count", [2, 7, 8, 9, 16, 17, 32, 33, 63, 64, 65, 100])


def some_flags(count, seed=0):
    """From nobody to everybody."""
    return np.random.default_rng([count, seed]).random((count, TRIALS)) < np.linspace(0, 1, TRIALS)


@each_size
def test_the_nth_place_and_how_many_come_before_a_place(count):
    ranks, flags = Ranks(count), some_flags(count)
    places, listed = ranks.collect(flags, TRIALS), [np.flatnonzero(each).tolist() for each in flags.T]
    for rank in range(count):
        assert ranks.find_nth(places, rank).tolist() == [
            each[rank] if rank < len(each) else count - 1 for each in listed
        ]
        assert count_places(places & ranks.make_set_before(rank)).tolist() == flags[:rank].sum(axis=0).tolist()
    last = np.maximum(flags.sum(axis=0) - 1, 0)
    assert ranks.find_nth(places, last).tolist() == [each[-1] if each else count - 1 for each in listed]


@each_size
def test_places_are_put_in_and_taken_out_in_some_trials(count):
    ranks, flags, (inside, some, *_) = Ranks(count), some_flags(count), some_flags(count, 1)
    places, trials = ranks.collect(flags, TRIALS), Trials(Block(Luck(0, 0, TRIALS), None), ()).only(some)
    place, inside = np.arange(trials.size) * 7 % count, inside[some]
    ranks.put(places, trials, place, inside)
    flags[place, trials.numbers] = inside
    ranks.put(places, trials, count - 1, flags[count - 1, trials.numbers] & inside)
    flags[count - 1, trials.numbers] &= inside
    np.testing.assert_equal(places, ranks.collect(flags, TRIALS))
