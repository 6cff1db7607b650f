import re

import pytest

import balance
from tests.helpers import review_as_listed

# With no Wild Die, 1D meets 2, 4 and 6 in 5, 3 and 1 rolls of 6.
STUDY = """trials = 30_000
[scenario]
skill = "1D"
wild_die = "off"
difficulty = [2, 4, 6]
[[variant]]
rule = "single"
[[variant]]
name = "better"
rule = "single"
skill = "1D+1"
"""


def checked(study, lines, kind="check"):
    return study(f'{STUDY}[[{kind}]]\nname = "mine"\nmetric = "p_hit"\n{lines}')


@pytest.mark.parametrize(
    ("lines", "verdict", "cell", "figure"),
    [
        ('variant = "single"\nat_most = 0.9', "passes", "single, difficulty 2", 5 / 6),
        ('variant = "Single"\nat_most = "60%"', "fails", "single, difficulty 2", 5 / 6),
        ("at_least = 0.25", "fails", "single, difficulty 6", 1 / 6),
        (
            'variant = "single"\nwhere = { difficulty = [4, 6] }\nat_most = 0.5',
            "undecided",
            "single, difficulty 4",
            0.5,
        ),
        ('variant = "single"\nat_least = 0.8\nholds_in = "some"', "passes", "single, difficulty 2", 5 / 6),
        ('variant = "better"\nratio_to = "single"\nat_most = 1.5', "fails", "better, difficulty 6", 2),
        (
            'variant = "better"\nminus = "single"\nwhere = { difficulty = 4 }\nat_least = 0.1',
            "passes",
            "better, difficulty 4",
            1 / 6,
        ),
        (
            'variant = "single"\nwhere = { difficulty = [2, 6] }\nchange_along = "difficulty"\nat_least = 0',
            "fails",
            "single, difficulty 6",
            -4 / 6,
        ),
    ],
)
def test_verdicts(study, command, lines, verdict, cell, figure):
    row = balance.run(path := checked(study, lines)).checks.iloc[0]
    assert (row.verdict, row.cell, row.value) == (verdict, cell, pytest.approx(figure, rel=0.05))
    status, out, _ = command("check", path)
    assert status == (verdict == "fails")
    assert out.startswith(f"{verdict.upper()}  study: mine")
    assert cell in out


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("where = { difficulty = 5 }\nat_most = 1", "no row of the results matches difficulty = 5"),
        ('where = { skil = "1D" }\nat_most = 1', 'Did you mean "skill"'),
        ('variant = "beter"\nat_most = 1', 'Did you mean "better"'),
        ("", "no bound is given"),
        ("at_most = 60", "write 0.6"),
        ("at_most = nan", "expected a number"),
        ("at_least = 0.7\nat_most = 0.2", "swap them"),
        ("atmost = 1", 'Did you mean "at_most"'),
    ],
)
def test_a_check_that_cannot_be_judged_is_bad_input(study, command, lines, cause):
    status, out, err = command("check", checked(study, lines))
    assert (status, out) == (2, "")
    assert cause in err


def test_a_check_on_an_unavailable_attack_is_never_a_pass(study, command):
    path = study('[[variant]]\nrule = "spray"\nautomatic = false\n[[check]]\nmetric = "p_hit"\nat_most = 1')
    assert command("check", path)[0] == 2


def test_a_claim_that_depends_names_the_key_and_does_not_fail_the_build(study, command, tmp_path):
    path = checked(study, 'variant = "single"\nat_least = 0.4', "claim")
    row = balance.run(path).claims.iloc[0]
    assert row.verdict == "depends"
    assert row.note == "Depends on difficulty: it holds in 2 of 3 cases, and always with difficulty 2 or 4."
    assert command("report", path, "--check", "--format", "csv", "--out", tmp_path)[0] == 0


def test_an_exploit_gets_the_smallest_fix_that_removes_it(study):
    lines = 'variant = "single"\nwhere = { difficulty = 2 }\n'
    lines += 'fixes = { cover = ["1D"], difficulty = [3, 4, 5, 6] }\nat_most = '
    rows = [
        balance.run(checked(study, lines + bound, "exploit")).exploits.iloc[0] for bound in ("0.9", "0.7", "0.2", "0.1")
    ]
    assert [(row.verdict, row.fix) for row in rows] == [
        ("cleared", {}),
        ("confirmed", {"cover": "1D"}),
        ("confirmed", {"difficulty": 6}),
        ("confirmed", {"cover": "1D", "difficulty": 4}),  # 3 in 36
    ]
    assert rows[2].after == pytest.approx(1 / 6, abs=0.01)


def test_the_reviews_verdicts_follow_the_rules_numbers(study):
    text = review_as_listed()
    weaker = re.sub(r'\{ rule = "burst" \}', '{ rule = "burst", burst_size = 30, burst_steps = 0 }', text)
    before, after = (balance.run(study(each), trials=3000, workers=1) for each in (text, weaker))
    assert before.claims.name.nunique() == 24
    verdicts = [
        (
            each.claims.set_index("name").verdict["Burst saves ammunition"],
            each.exploits.set_index("name").verdict["Burst beats standard for ordinary shooters"],
        )
        for each in (before, after)
    ]
    assert verdicts == [("depends", "confirmed"), ("fails", "cleared")]
