"""Sobol points against scipy's, and the promises that every roll's draws keep."""

import numpy as np
import pytest
from scipy.stats import chisquare, qmc

from balance.dice.luck import EVEN_ROLLS, Luck, LuckWithExtremes
from balance.dice.sobol import DIMENSIONS, GROUPS, compute_directions, scramble_dimension

ALL = slice(None)
PLAIN = [("us", number, 0, 0, "attack") for number in (3, 4, 5)]


def leading(draws, bits):
    return (draws >> (8 * draws.itemsize - bits)).astype(int)


def test_the_points_are_scipys():
    points = (qmc.Sobol(DIMENSIONS, scramble=False, bits=32).random_base2(14) * 2**32).astype(np.uint32)
    numbers = np.arange(len(points))
    numbers ^= numbers >> 1  # scipy lists them in Gray code order
    for dimension in range(DIMENSIONS):
        bits = numbers[:, None] >> np.arange(32) & 1
        assert (np.bitwise_xor.reduce(bits * compute_directions(dimension), axis=1) == points[:, dimension]).all()


@pytest.mark.parametrize("first", [0, 4096, 2**24])
def test_scrambling_leaves_one_point_of_each_group_in_every_box(first):
    across, down = (scramble_dimension(7, dimension).draw(first * GROUPS, 4096 * GROUPS) for dimension in (0, 1))
    for bits in range(1, 12):
        boxes = leading(across, bits) << 12 - bits | leading(down, 12 - bits)
        assert (np.arange(4096) == np.sort(boxes.reshape(-1, GROUPS), axis=0).T).all()


def test_our_scrambles_are_as_even_as_scipys():
    ours = np.stack([scramble_dimension(1, dimension).draw(0, 256 * GROUPS) for dimension in range(6)], axis=1) / 2**32
    mine = np.mean([qmc.discrepancy(ours[group::GROUPS]) for group in range(GROUPS)])
    theirs = np.mean([qmc.discrepancy(qmc.Sobol(6, seed=seed).random_base2(8)) for seed in range(GROUPS)])
    assert mine == pytest.approx(theirs, rel=0.1)


@pytest.mark.parametrize("purpose", [EVEN_ROLLS[0], EVEN_ROLLS[-1], PLAIN[0]])
@pytest.mark.parametrize(("start", "size"), [(0, 100), (1001, 7191), (1001, 7192), (8191, 2), (20_001, 39_999)])
def test_a_trial_gets_the_same_draw_in_any_block_and_any_company(purpose, start, size):
    whole, some = Luck(5, 0, 60_000).draw_bits(purpose, ALL), np.arange(1, size, 7)
    assert (Luck(5, start, size).draw_bits(purpose, ALL) == whole[start : start + size]).all()
    assert (Luck(5, start, size).draw_bits(purpose, some) == whole[start + some]).all()


def test_a_purpose_is_the_same_with_numpys_whole_numbers():
    first = Luck(0, 0, 9).draw_bits(("odd", np.int64(1)), ALL)
    for number in range(9000):  # more than are remembered
        Luck(0, 0, 9).draw_bits(("other", number), ALL)
    assert (first == Luck(0, 0, 9).draw_bits(("odd", 1), ALL)).all()


def test_purposes_and_seeds_are_unrelated():
    draws = [Luck(seed, 0, 100_000).draw_bits(purpose, ALL) for seed in (0, 1) for purpose in (*EVEN_ROLLS, *PLAIN)]
    one_seed = np.corrcoef([leading(each, 16) for each in draws[: len(draws) // 2]])
    assert np.abs(one_seed - np.eye(len(one_seed))).max() < 0.015
    assert len({int(each[0]) for each in draws}) == len(draws)


@pytest.mark.parametrize("seed", range(4))
def test_plain_rolls_are_independent_in_threes(seed):
    first, second, third = (leading(Luck(seed, 0, 200_000).draw_bits(purpose, ALL), 4) for purpose in PLAIN)
    assert 0.001 < chisquare(np.bincount(first << 8 | second << 4 | third)).pvalue < 0.999


def test_extreme_luck_reaches_both_ends_of_two_rolls_at_once():
    first, second = (leading(LuckWithExtremes(Luck(0, 0, 0)).draw_bits(purpose, ALL), 20) for purpose in EVEN_ROLLS[:2])
    assert {(0, 0), (0, 2**20 - 1), (2**20 - 1, 0), (2**20 - 1, 2**20 - 1)} <= set(zip(first, second, strict=True))


@pytest.mark.parametrize("purpose", [EVEN_ROLLS[0], PLAIN[0]])
def test_trials_behind_the_extremes_keep_their_own_luck(purpose):
    luck, some = Luck(3, 0, 1000), np.array([0, 255, 256, 700, 1255])
    every = LuckWithExtremes(luck).draw_bits(purpose, ALL)
    np.testing.assert_equal(every[256:], luck.draw_bits(purpose, ALL))
    np.testing.assert_equal(LuckWithExtremes(luck).draw_bits(purpose, some), every[some])
