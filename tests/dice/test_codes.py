import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from balance import DieCode, InputError
from balance.dice.codes import Code


@pytest.mark.parametrize(
    ("typed", "dice", "pips"),
    [("4D+2", 4, 2), ("4d6 + 2", 4, 2), ("4D +2", 4, 2), (" 4 d ", 4, 0), ("D6", 1, 0), ("4D\u00a0＋2", 4, 2)]
    + [(f"3D{dash}1", 3, -1) for dash in "-‐‑‒–—−"],
)
def test_codes_as_people_type_them(typed, dice, pips):
    assert Code().read(typed) == DieCode(dice, pips)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("4d8", "six-sided"),
        ("12", "dice or pips"),
        (12, "dice or pips"),
        ("+2", "pips alone"),
        ("101D", "limit"),
        ("-2D", "negative"),
        ("", "expected a die code"),
        ("4D+", "expected a die code"),
        (True, "expected a die code"),
    ],
)
def test_refusals_name_the_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        Code().read(typed)


@given(st.integers(-100, 100), st.integers(-300, 300))
def test_a_code_reads_back_from_its_text(dice, pips):
    assert Code(modifier=True, signed=True).read(str(DieCode(dice, pips))) == DieCode(dice, pips)


def test_pips_carry_both_ways():
    assert str((DieCode(5) + DieCode(0, 4)).carry_pips()) == "6D+1"
    assert str(DieCode(4, -1).carry_pips()) == "3D+2"


def test_an_array_times_a_code_is_a_code_for_each_trial():
    code = np.array([0, 2]) * DieCode(1, 1)
    assert code.dice.tolist() == code.pips.tolist() == [0, 2]
