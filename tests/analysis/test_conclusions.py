import icepool
import pytest

import balance
from balance.analysis.choices import is_players_choice

FAST = {"trials": 40_000, "workers": 1}


def test_the_best_choice_shows_ties_as_ties():
    results = balance.compare("single", "standard", "high-damage-pips", range=["point-blank", "long"], **FAST)
    best = results.best("p_down").set_index("range")
    assert (set(best.best["point-blank"]), best.tie["point-blank"]) == ({"standard", "high-damage-pips"}, True)
    assert (best.best["long"], best.tie["long"]) == (("high-damage-pips",), False)
    assert results.best("ammo").best.tolist() == [("single",)] * 2


def test_a_lead_inside_the_noise_is_a_tie():
    variants = [{"rule": "single", "name": name, "difficulty": number} for name, number in (("a", 15), ("b", 16))]
    assert balance.compare(*variants, trials=10).best("p_hit").tie.all()
    assert balance.compare(*variants, **FAST).best("p_hit").best.tolist() == [("a",)]


def test_shots_that_buy_no_step_are_off_the_frontier_and_never_worth_taking():
    results = balance.compare("single", "concentrated", shots=[3, 5, 6], skill=["5D", "8D"], **FAST)
    frontier = results.frontier(skill="8D").set_index("option")
    assert frontier.index[~frontier.on_frontier].tolist() == ["concentrated (shots 5)"]
    assert results.never_worth().to_numpy().tolist() == [["concentrated (shots 5)", ("concentrated (shots 3)",)]]


def test_the_point_past_which_more_shots_stop_helping():
    # 3D with no Wild Die can't beat 5 by more than 13, which is two steps.
    keys = {"skill": "3D", "wild_die": "off", "range": "point-blank", "strength": "5D", **FAST}
    assert balance.compare("concentrated", shots=[12, 3, 6, 9], **keys).plateau().shots.tolist() == [6]
    assert balance.compare("concentrated", shots=[3, 6], **keys).plateau().shots.tolist() == [None]


def test_exchange_rates():
    fixed = {"rule": "burst", "name": "fixed", "burst_steps": 1, "burst_bonus": "1D+1"}
    weak = {"rule": "single", "name": "weak", "accuracy_mod": "none", "cover": "0D"}
    results = balance.compare(weak, "burst", fixed, "standard", "saturation", skill="6D", armour="1D", **FAST)
    assert results.exchange_rate().worth.tolist() == [
        "as good as a single shot",
        "as good as +2 damage on a single shot",
        "as good as +1D+1 damage on a single shot",
        "between +1 and +2 damage on a single shot",
        "worse than a single shot",
    ]


def test_character_points():
    rows = (
        balance.compare("standard", skill="4D+2", wild_die="off", **FAST)
        .character_points("p_hit")
        .set_index("purchase")
    )
    assert rows.points.to_dict() == {
        "base skill": 4 + 5 + 5,
        "weapon specialisation": 2 + 3 + 3,
        "Autofire specialisation": 6,
    }
    gain = float((5 @ icepool.d6).probability(">=", 13) - (4 @ icepool.d6).probability(">=", 13))
    assert rows.value["base skill"] == pytest.approx(gain / 14, rel=0.05)
    assert rows.gain["Autofire specialisation"] == 0  # it never helps to hit


def test_the_ruling_that_reverses_a_conclusion_is_named():
    bullets = {"rule": "single", "name": "bullets", "firearm": True, "damage": "5D+2"}
    rows = balance.compare("single", bullets, skill="9D", **FAST).rulings()
    assert (rows.ruling[0], rows.changed_to[0], rows.variant[0]) == ("firearm_penalty", "always", "bullets")
    assert [each for each in rows.reverses if each] == [("single overtakes bullets",)]
    assert rows.value.abs().is_monotonic_decreasing


TUNED = """trials = 40_000
[scenario]
wild_die = "off"
range = ["short", "long"]
[[variant]]
rule = "single"
[[variant]]
rule = "spray"
"""


def test_tuning_finds_the_smallest_die_code_for_each_combination(study):
    found = balance.tune(study(TUNED), variant="single", key="skill", metric="p_hit", at_least=0.8)
    codes = [(dice, pips) for dice in range(1, 9) for pips in range(3)]
    exact = [
        next(code for code in codes if (code[0] @ icepool.d6 + code[1]).probability(">=", n) >= 0.8) for n in (10, 20)
    ]
    assert found.skill.tolist() == [str(balance.DieCode(*code)) for code in exact]


def test_tuning_does_not_assume_that_more_is_better(study):
    # 6 shots cost 9.6 a down; 5 cost 30, and 7 or more cost over 10 but for 9.
    path = study(TUNED.replace('["short", "long"]', '"short"\nskill = "1D"\ndamage = "30D"'))
    goal = {"variant": "spray", "key": "shots", "metric": "ammo_per_down"}
    assert balance.tune(path, **goal, at_most=10).shots.tolist() == [6]
    none = balance.tune(path, **goal, at_most=5)
    stopped = "stopped at 301, after 301 values, and larger ones were not tried"
    assert (none.shots[0], none.note[0]) == (None, f"none from 1 to 301 meets the goal; {stopped}")


def test_tuning_says_when_a_smaller_value_is_too_close_to_call(study):
    found = balance.tune(
        study(TUNED.replace('"long"', '"short"') + 'skill = "1D"\nshots = 1'),
        variant="spray",
        key="difficulty",
        metric="p_hit",
        at_most=0.5,
    )
    assert (found.difficulty[0], found.note[0]) == (5, "too close to call: 4")


@pytest.mark.parametrize(
    ("rules", "is_his_choice"),
    [
        (["spray", *({"name": each, "rule": "saturation", "level": each} for each in ("light", "heavy"))], True),
        (["standard", "high-damage-dice"], False),
    ],
)
def test_autofire_modes_are_a_players_choice_and_versions_of_a_chart_are_not(rules, is_his_choice):
    (part,) = balance.compare(*rules, targets=3, trials=100, workers=1)._parts
    assert is_players_choice(part) == is_his_choice
