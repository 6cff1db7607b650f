"""Formulas as somebody would type them into a spreadsheet."""

import pickle

import numpy as np
import pytest

from balance.dice.codes import DieCode
from balance.formula import Formula, FormulaError, Sort
from balance.games.registry import GAMES
from balance.wording.tactics import describe_condition
from tests.formula.test_formulas import NAMES, ONE


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("=IF(margin > 0, 1, 2)", 2),
        (" = if (aimed; 1D; 2) + 1", DieCode(1, 1)),
        ("IF(margin > 0, 5)", 0),
        ("IF(margin > 0, 1D)", DieCode(0, 0)),
        ("IF(margin > 0, TRUE())", False),
        ("1 if (aimed) else IF(rank, 2, 3)", 1),
        ("And(aimed, roll = 13, margin <> 0)", True),
        ("AND(roll)", True),
        ("or(False(), margin > 0)", False),
        ("2 * OR(0, roll) + 1", 3),
        ("aimed and (0) or (1)", True),
        ("NOT(aimed)", False),
        ("2 * NOT(0) + 1", 3),
        ("aimed = NOT(0)", True),
        ("(margin < 0) = TRUE", True),
        ("INT((margin + 1) / 4)", -2),
        ("INT(margin / 3 + 1)", -2),
        ("ROUNDDOWN(margin / 3 + 3)", 0),
        ("ROUNDUP(2 * margin / 3, 0)", -5),
        ("ROUNDUP(roll / 3 * 3; 0)", 13),
        ("INT(roll / 2 + 1 / 2)", 7),
        ("INT(roll / (3 / 2))", 8),
        ("INT(roll ÷ -2, 0)", -7),
        ("INT(3 * MIN(roll / 3, 5))", 13),
        ("ROUNDUP(IF(aimed, ABS(margin / 2), 0))", 4),
        ("ROUNDUP(roll // 2 / 4)", 2),
        ("ROUNDUP(roll / 0 + 1)", 1),
        ("INT(aimed)", 1),
        ("INT(roll / 5) * 1D", DieCode(2, 0)),
        ("min(skill, 4D)", DieCode(4, 0)),
        ("min(skill, 6D)", DieCode(4, 5)),
        ("max(skill - 1D, 1D)", DieCode(3, 5)),
        ("max(bonus - 1D, 1D)", DieCode(1, 0)),
        ("max(skill, 0)", DieCode(4, 5)),
        ("max(1D+3, 2D, 6)", DieCode(2, 0)),
    ],
)
def test_values(text, value):
    formula = Formula.read(text, NAMES)
    assert (formula(ONE), type(formula(ONE)), formula.warnings) == (value, type(value), ())


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("INT", [-2, -1, -1, 0, 0, 1, 1]),
        ("ROUNDDOWN", [-1, -1, 0, 0, 0, 1, 1]),
        ("ROUNDUP", [-2, -1, -1, 0, 1, 1, 2]),
    ],
)
@pytest.mark.parametrize("inside", ["margin / 3", "margin / 3, 0", "-margin / -3"])
def test_rounding_on_both_sides_of_zero(name, values, inside):
    margins, formula = [-4, -3, -1, 0, 1, 3, 4], Formula.read(f"{name}({inside})", NAMES)
    assert formula({"margin": np.array(margins)}).tolist() == values
    assert [formula({"margin": margin}) for margin in margins] == values


@pytest.mark.parametrize("text", ["min(margin // 3, 2D)", "MIN(2D, INT(margin / 3))"])
def test_a_cap_in_dice_allows_three_pips_for_each(text):
    found = Formula.read(text, NAMES)({"margin": np.array([0, 9, 17, 18, 40])})
    assert found.tolist() == [0, 3, 5, 6, 6]


@pytest.mark.parametrize("text", ["min(margin // 3, skill)", "1 + max(bonus, 1D) + 1"])
def test_dice_is_not_advised_for_what_may_be_all_pips(text):
    with pytest.raises(FormulaError, match="pips") as caught:
        Formula.read(text, NAMES, Sort.NUMBER)
    assert "dice(" not in str(caught.value)


@pytest.mark.parametrize("name", ["int", "rounddown", "roundup"])
def test_a_name_may_be_that_of_a_rounding(name):
    assert Formula.read(f"{name} + {name}({name} / 2)", {name: Sort.NUMBER})({name: 4}) == 6


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("margin / 3", "/", "//, which rounds down, or put the division inside ROUNDDOWN(…), ROUNDUP(…) or INT(…)"),
        ("INT(margin) / 3", "/", "say how to round"),
        ("IF(margin / 2 > 1, 1, 0)", "/", "compare without rounding"),
        ("INT(IF(margin / 2 > 1, 1, 0))", "/", "in a test"),
        ("ROUNDDOWN(margin / 3, 1)", "1", "only to a whole number"),
        ("ROUNDDOWN(margin / 3, -1)", "-1", "only to a whole number"),
        ("ROUNDUP(margin // 3)", "//", "already rounded down"),
        ("ROUNDUP(margin / 1.5)", "1.5", "(3 / 2)"),
        ("INT(skill / 2)", "skill", "pips("),
        ("INT(margin / 3 * 1D)", "1D", "INT(a / b) * 1D"),
        ("INT(1 / 99999 / 99999)", "1 / 99999 / 99999", "limit"),
        ("ROUND(margin / 3, 0)", "ROUND", "nearest"),
        ("IF(aimed)", "IF(aimed)", "one or two values"),
        ("IF(aimed, 1, 2, 3)", "IF(aimed, 1, 2, 3)", "one or two values"),
        ("NOT(aimed, rank)", ",", "NOT takes one value"),
        ("AND()", ")", "expected a number"),
        ("TRUE(1)", "1", "nothing between"),
        ("MIN(margin * 1,5; 3)", ",", "not both"),
        ("1; 2", ";", "semicolons only"),
        ("margin > 0 = TRUE", "=", "only two values"),
        ("==margin", "==", "expected a number"),
        ("=", "", "expected a number"),
    ],
)
def test_refusals(text, marked, words):
    with pytest.raises(FormulaError) as caught:
        Formula.read(text, NAMES)
    assert text[caught.value.start : caught.value.end] == marked
    assert words in str(caught.value)


@pytest.mark.parametrize("opening", ["IF(1,", "AND(", "INT(", "1*NOT("])
def test_the_deepest_can_be_worked_out(opening):
    assert Formula.read(opening * 30 + "rank" + ")" * 30, NAMES)(ONE) == 1


@pytest.mark.parametrize(
    ("text", "kept", "other", "value", "others_value"),
    [
        ("NOT(rank) > 3", "NOT((rank) > 3)", "(NOT(rank)) > 3", True, False),
        ("not (0) * 2 + 1", "NOT((0) * 2 + 1)", "(not (0)) * 2 + 1", False, 3),
        ("=IF(NOT(rank) = 2, 1, 0)", "NOT((rank) = 2)", "(NOT(rank)) = 2", True, False),
    ],
)
def test_not_takes_in_what_follows_and_warns(text, kept, other, value, others_value):
    formula = Formula.read(text, NAMES)
    copy = pickle.loads(pickle.dumps(formula))
    (warning,) = copy.warnings
    assert (copy, copy(ONE)) == (formula, value)
    assert f'is read as "{kept}", but a spreadsheet would read it as "{other}"' in warning
    for advised, expected in ((kept, value), (other, others_value)):
        assert (Formula.read(advised, NAMES)(ONE), Formula.read(advised, NAMES).warnings) == (expected, ())


@pytest.mark.parametrize("text", ["not rank > 3", "NOT(rank > 3)", "NOT(rank) and roll > 3", "not abs(rank) > 3"])
def test_no_warning_where_there_is_one_reading(text):
    assert Formula.read(text, NAMES).warnings == ()


def say(text):
    conditions = GAMES[0].conditions
    return describe_condition(Formula.read(text, {name: each.sort for name, each in conditions.items()}), conditions)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("=round = 1", "round == 1"),
        ("NOT(FLAG)", "not FLAG"),
        ("AND(round > 1, NOT(FLAG))", "round > 1 and not FLAG"),
        ("OR(round = 1; OR(FLAG; round > 3))", "round == 1 or FLAG or round > 3"),
        ("AND(FLAG)", "FLAG"),
    ],
)
def test_conditions_come_out_in_words(text, same):
    flag = next(name for name, each in GAMES[0].conditions.items() if each.sort is Sort.FLAG)
    text, same = text.replace("FLAG", flag), same.replace("FLAG", flag)
    assert say(text) == say(same) != f"when {same}"


def test_and_mixed_with_or_is_quoted():
    assert say("=AND(round > 1, OR(round = 2, round = 4))") == "when AND(round > 1, OR(round = 2, round = 4))"
