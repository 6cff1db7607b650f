"""Exact distributions against Icepool, and the sampler against the exact distributions."""

import icepool
import numpy as np
import pytest
from scipy.stats import chisquare

from balance.dice.luck import Luck
from balance.dice.pools import compute_d6_pools, compute_exploding_die
from balance.dice.sampler import Sampler
from balance.games.savage.dice import SIDES


def icepool_pool(dice, wild_die):
    if wild_die == "off":
        return dice @ icepool.d6
    wild, others = icepool.d6.explode(depth=16), (dice - 1) @ icepool.d6
    if wild_die == "add":
        return wild + others
    dropped = icepool.d6.lowest(dice - 1, dice - 2) if dice > 2 else icepool.Die([0])
    return wild.map(lambda first: dropped if first == 1 else others + first)


def assert_same(chances, die):
    assert chances.sum() == pytest.approx(1, abs=2**-36)
    assert chances == pytest.approx([float(die.probability(total)) for total in range(len(chances))], abs=2**-36)


@pytest.mark.parametrize("wild_die", ["add", "drop", "off"])
@pytest.mark.parametrize("dice", [1, 2, 3, 6, 13, 30])
def test_d6_pools(dice, wild_die):
    assert_same(compute_d6_pools(wild_die, dice + 1)[dice], icepool_pool(dice, wild_die))


@pytest.mark.parametrize("sides", SIDES)
def test_acing_dice(sides):
    assert_same(compute_exploding_die(sides), icepool.d(sides).explode(depth=22))


@pytest.mark.parametrize("wild_die", ["add", "drop", "off"])
def test_the_table_is_the_inverse_cdf_on_both_sides_of_every_edge(wild_die):
    pools = compute_d6_pools(wild_die, 40)
    table = Sampler(pools)
    for dice, pool in enumerate(pools):
        edges = np.rint(np.cumsum(pool / pool.sum()) * 2**32).astype(np.int64)
        anywhere = np.random.default_rng(dice).integers(0, 2**32, 2000)
        draws = np.concatenate([edges - 1, edges, anywhere]).clip(0, 2**32 - 1)
        for row in (dice, np.full(len(draws), dice)):
            for given in (draws.astype(np.uint32), draws.astype(np.uint64) << 32 | 0xFFFFFFFF):
                assert (table.look_up_totals(given, row) == np.searchsorted(edges, draws, "right")).all()


def test_rolls_follow_the_pool_far_into_its_tail():
    pool, trials = compute_d6_pools("add", 4)[3], 8_000_000
    counts = np.bincount(Luck(0, 0, trials).roll(("test",), slice(None), Sampler([pool])).clip(3, 55))[3:]
    expected = np.append(pool[3:55], pool[55:].sum())
    assert expected[-1] < 2**-16  # finer than a cell of the table
    assert chisquare(counts, trials * expected / expected.sum()).pvalue > 0.001
