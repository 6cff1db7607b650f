import pickle
import random
import time

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from balance.dice.codes import DieCode
from balance.errors import InputError
from balance.formula import OF_AN_ATTACK, Formula, FormulaError, Sort
from tests.formula.plain import as_code, plain_value, random_formula, random_spreadsheet_formula

NAMES = {"margin": Sort.NUMBER, "roll": Sort.NUMBER, "rank": Sort.NUMBER, "most": Sort.NUMBER, "aimed": Sort.FLAG}
NAMES |= {"skill": Sort.CODE, "bonus": Sort.CODE}
ONE = {"margin": -7, "roll": 13, "rank": 1, "most": 3, "aimed": True, "skill": DieCode(4, 5), "bonus": DieCode(0, 1)}


def first_row(value):
    return value[0] if np.ndim(value) == 2 else value


class Engaged:
    """Dice that always show 4."""

    def __init__(self, standing):
        self.standing = standing

    def rolled(self, code, place):
        return 4 * first_row(code.dice) + first_row(code.pips)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("margin // 2", -4),
        ("7 // 0", 0),
        ("-3 <= Margin < 9 or ROLL == 13", True),
        ("roll and 5", True),
        ("aimed + aimed", 2),
        ("not margin", False),
        ("2 * 1D+1", DieCode(2, 1)),
        ("2 * (1d6+1)", DieCode(2, 2)),
        ("1D if margin > 0 else 2", DieCode(0, 2)),
        ("dice(skill)", 4),
        ("pips(skill)", 17),
        ("dice(7)", 0),
        ("1 if roll < 5 else 2 if roll < 15 else 3", 2),
        ("roll\u00a0− 2 × most ≥ 7", True),
        ("min(roll,\n  most)", 3),
        ("+2", 2),
        (-1, -1),
        (False, False),
    ],
)
def test_values(text, value):
    found = Formula.read(text, NAMES)(ONE)
    assert (found, type(found)) == (value, type(value))


def test_a_value_comes_as_the_sort_that_is_wanted():
    assert Formula.read("margin", NAMES, Sort.FLAG)(ONE) is True
    assert Formula.read("aimed", NAMES, Sort.CODE)(ONE) == DieCode(0, 1)


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("1 + margn", "margn", 'Did you mean "margin"'),
        ("margin / 2", "/", "//, which rounds down"),
        ("margin * 1.5", "1.5", "whole numbers"),
        ("if margin > 0", "if", "A if TEST else B"),
        ("1 if aimed", "", "expected else"),
        ("abs(skill + 1)", "skill + 1", "is a die code, where a number belongs"),
        ("min(skill + 1, 3)", "min(skill + 1, 3)", "is a die code, where a number belongs"),
        ("skill * bonus", "bonus", "is a die code"),
        ("skill >= 4D", "skill", "pips("),
        ("1 + (2D)", "1 + (2D)", "is a die code"),
        ("2d8", "2d8", "six-sided"),
        ("d6", "d6", "1D"),
        ("101D", "101D", "limit of 100 dice"),
        ("9" * 400, "9" * 400, "limit"),
        ("1 + 99999 * 99999", "99999 * 99999", "limit"),
        ("(1 + (2)", "(", "never closed"),
        ("1)", ")", "never opened"),
        ("2 margin", "margin", "expected an operator"),
        ("", "", "expected a number"),
        ("mn(1, 2)", "mn", 'Did you mean "min"'),
        ("min(1)", "min(1)", "two or more"),
        ("abs(1, 2)", "abs(1, 2)", "one value"),
        ("rolled(1D)", "rolled", "can't be used here"),
        ("wild == 1", "wild", '"wild" comes later'),
        ("roll.real", ".", "no meaning"),
        ("__import__('os')", "'", "no meaning"),
        ("roll\u200b", "\u200b", "U+200B"),
        ("(" * 200 + "1" + ")" * 200, "(", "nested"),
        ("-" * 499 + "1", "-", "nested"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, marked, words):
    with pytest.raises(FormulaError) as caught:
        Formula.read(text, NAMES, Sort.NUMBER, withheld={"wild": "comes later"})
    # Once Dask is imported, a traceback would be pickled too.
    error = pickle.loads(pickle.dumps(caught.value.with_traceback(None)))
    assert text[error.start : error.end] == marked
    assert words in str(error)
    assert (f"character {error.start + 1} " if marked else "the end") in str(error)


def test_a_name_typed_with_a_hyphen_is_pointed_out():
    with pytest.raises(FormulaError, match="write per_hit"):
        Formula.read("2 * per-hit + 1", {"per_hit": Sort.NUMBER})


def test_a_long_text_is_refused_unread():
    started = time.process_time()
    with pytest.raises(FormulaError, match="limit of 500") as caught:
        Formula.read("(" * 10**7, NAMES)
    assert len(str(caught.value)) < 300
    assert time.process_time() - started < 0.5


def test_the_longest_and_the_deepest_can_be_worked_out():
    assert Formula.read("+".join("a" * 250), {"a": Sort.NUMBER})({"a": 2}) == 500
    assert Formula.read("abs(" * 30 + "margin" + ")" * 30, NAMES)(ONE) == 7


@pytest.mark.parametrize("text", ["roll * roll", "roll * 20000 + roll * 20000", "total(roll * 20000)", "roll * skill"])
@pytest.mark.parametrize("roll", [50_000, np.array([1, -50_000], np.int32)])
def test_nothing_overflows_in_silence(text, roll):
    formula = Formula.read(text, NAMES, granted=OF_AN_ATTACK)
    with pytest.raises(FormulaError, match="limit of 1,000,000,000"):
        formula({"roll": roll, "skill": DieCode(0, 50_000)}, Engaged(np.ones((5, 1), bool)))


def test_narrow_arrays_do_not_wrap():
    values = {"roll": np.array([100, 3], np.uint8), "most": np.int8(100)}
    assert Formula.read("most + most - 3 * roll", NAMES)(values).tolist() == [-100, 191]


def test_a_formula_is_a_value():
    formula = Formula.read("min(margin, most)", NAMES)
    assert formula(ONE) == -7
    copy = pickle.loads(pickle.dumps(formula))
    assert {copy, formula} == {Formula.read("min(margin, most)", NAMES)}
    assert (copy(ONE), copy.names) == (-7, ("margin", "most"))


@pytest.mark.parametrize("make_formula", [random_formula, random_spreadsheet_formula])
def test_arrays_agree_with_one_trial_at_a_time(make_formula):
    luck, generator, trials, compared = random.Random(12), np.random.default_rng(12), 8, 0
    for _ in range(700):
        text = make_formula(
            luck, ["margin", "roll", "rank", "most", "aimed"], ["skill", "bonus"], 4, luck.random() < 0.3
        )
        try:
            formula = Formula.read(text, NAMES, granted=OF_AN_ATTACK)
        except InputError:
            continue
        left = generator.integers(1, 4, trials)
        values = {
            "margin": generator.integers(-6, 7, (3, trials), np.int8),
            "roll": generator.integers(0, 4, trials, np.uint8),
            "rank": np.arange(1, 4)[:, None],
            "most": luck.randint(-1, 2),
            "aimed": generator.random(trials) < 0.5,
            "skill": DieCode(luck.randint(0, 3), luck.randint(0, 4)),
            "bonus": DieCode(generator.integers(-1, 3, (3, trials)), generator.integers(0, 3, trials)),
        }
        found = formula(values, Engaged(values["rank"] <= left))
        for trial in range(trials):
            targets = [{name: one(each, at, trial) for name, each in values.items()} for at in range(left[trial])]
            for at, own in enumerate(targets):
                expected = as_code(plain_value(text, targets, at, lambda dice, pips: 4 * dice + pips))
                assert as_code(one(found, at, trial)) == expected, text
                if not formula.calls & set(OF_AN_ATTACK) and not trial:
                    plain = {name: DieCode(*each) if isinstance(each, tuple) else each for name, each in own.items()}
                    assert as_code(one(formula(plain), 0, 0)) == expected, text
        compared += 1
    assert compared > 450


def one(value, at, trial):
    if isinstance(value, DieCode):
        return one(value.dice, at, trial), one(value.pips, at, trial)
    return np.broadcast_to(value, (3, 8))[at, trial].item()


PIECES = [
    *NAMES,
    *OF_AN_ATTACK,
    *"+-*/(),;<>=. 019Dd²٣",
    "//",
    "==",
    " if ",
    " else ",
    " and ",
    " not ",
    "min(",
    "IF(",
    "AND(",
    "NOT(",
    "ROUNDUP(",
    "TRUE",
    "999999",
]


@seed(12)
@settings(max_examples=600, deadline=None, database=None)
@given(st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_formula_or_a_refusal(text):
    try:
        value = Formula.read(text, NAMES, granted=OF_AN_ATTACK)(ONE, Engaged(np.ones((1, 1), bool)))
    except FormulaError as error:
        assert 0 <= error.start <= error.end <= len(text)
        assert str(error).isprintable()
    else:
        assert isinstance(value, int | DieCode | np.ndarray)
