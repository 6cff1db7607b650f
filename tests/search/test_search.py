"""Best play, against fights whose perfect play is known."""

import json
from pathlib import Path

import pytest
import tomli_w

import balance
from balance.analysis.comparison import Comparison
from balance.analysis.tactics import list_tactics
from balance.simulate.simulator import Simulator
from balance.study.load import from_keywords, from_text
from balance.study.study import Effort
from balance.wording.best_play import name_traps
from tests.search import solver

SOLVED = [json.loads(line) for line in (Path(__file__).parent / "solved.jsonl").read_text().splitlines()]
SPRAYS = [{"rule": "spray", "shots": shots} for shots in (3, 6, 9)]
MENU = [
    *({**line, "actions": actions} for line in ({"rule": "single"}, *SPRAYS, {"rule": "sweep"}) for actions in (1, 2)),
    {"do": "reload"},
    {"do": "aim"},
]
KEYS = ("skill", "difficulty", "targets", "rounds", "magazine", "spare_magazines", "play_for")
SUSTAINED = {
    "short-of-shots": (4, 18, 4, 5, 15, 0, "downs"),
    "one-spare": (5, 17, 5, 5, 9, 1, "p_wipe"),
    "a-long-row": (6, 13, 8, 4, 36, 1, "p_wipe"),
}


def assert_near_perfect(menu, keys, optimum, best_single):
    study = {"tactics": {"menu": menu}, "scenario": keys | {"tactics": "menu", "play": "best"}}
    plan = from_text(tomli_w.dumps(study | {"variant": [{"rule": "single"}]}), trials=120_000).parts[0]
    (found,) = list_tactics(Comparison(plan, Simulator(1)), plan.cells[0])
    figure, single = found.estimate_goal(), found.estimate_goal(found.with_single_option)
    noise = 2 * (figure.high - figure.value)
    assert optimum - best_single > 5 * noise, "there is too little to find"
    assert single.value == pytest.approx(best_single, abs=1.5 * noise)
    assert best_single + 0.8 * (optimum - best_single) <= figure.value <= optimum + noise
    assert len(found.character.lines) <= 10


@pytest.mark.parametrize("fight", SOLVED, ids=lambda fight: fight["name"])
def test_fights_under_the_whole_rules(fight):
    assert_near_perfect(fight["define"]["tactics"]["menu"], fight["keys"], fight["optimum"], fight["best_fixed"])


@pytest.mark.parametrize("name", SUSTAINED)
def test_sustained_fire(name):
    keys = dict(zip(KEYS, SUSTAINED[name], strict=True))
    assert_near_perfect(
        MENU, keys | solver.DEADLY | {"skill": f"{keys['skill']}D"}, *solver.sustained_fire(MENU, **keys)
    )


def test_a_duel_in_which_it_pays_to_wait_for_the_initiative():
    attacks = [{**line, "dodge_mode": mode} for line in ({"rule": "single"}, *SPRAYS) for mode in ("never", "reaction")]
    menu = [*attacks, {"do": "aim"}, {"do": "full-dodge"}]
    theirs = solver.DEADLY | {"skill": "5D", "difficulty": 16, "dodge": "4D", "dodge_mode": "never"}
    keys = solver.DEADLY | {"skill": "3D", "difficulty": 16, "rounds": 5, "magazine": 12, "spare_magazines": 0}
    exact = solver.duel(menu, skill=3, dodge=4, their_skill=5, difficulty=16, rounds=5, magazine=12)
    assert_near_perfect(menu, keys | {"return_fire": theirs}, *exact)


HERO = {"H": {"like": "hero", "force_points": 1, "play": "best"}}
SQUAD = {"T": {"like": "stormtrooper", "skill": "5D", "count": 5}}


@pytest.mark.parametrize("seed", [0, 2])
def test_two_lines_that_are_each_useless_alone_are_found_with_few_trials(seed):
    """A search for 200,000 trials wins 30.8%, and the best single option 2%."""
    plan = from_keywords(["spray"], {"party": HERO, "enemy": SQUAD, "rounds": 4}, trials=2000, seed=seed).parts[0]
    part = Comparison(plan, Simulator(1))
    longer = Comparison(plan, part.simulator, Effort(9, 20_000))
    assert longer.get_figures(part.get_encounter_as_played(plan.cells[0])).estimate("p_win").value > 0.308 - 0.04


@pytest.mark.parametrize(("trials", "verdict"), [(500, "undecided"), (1000, "passes")])
def test_no_verdict_rests_on_too_short_a_search(study, trials, verdict):
    text = '[[variant]]\nrule = "spray"\nplay = "best"\n[[check]]\nmetric = "p_hit"\nat_least = 0.1'
    results = balance.run(study(text), trials=trials, workers=1)
    assert results.checks.verdict[0] == verdict
    for words in (results.checks.test[0], results.answer(), results.verdict("p_hit", at_least=0.1)):
        assert ("too short to trust" in str(words)) == (verdict == "undecided")


def test_a_trap_does_worse_when_forced_and_is_not_just_left_out():
    """Any bonus but -2D makes this shot all but sure, and the list has room for only one of them."""
    rule = {"keys": {"extra": 4}, "choices": {"extra": [-2, 4, 5]}, "attack_bonus": "extra * 1D"}
    keys = {"rules": {"mine": rule}, "play": "best", "skill": "6D", "range": "short", "damage": "20D"}
    plan = from_keywords(["mine"], keys, trials=2000).parts[0]
    assert name_traps(list_tactics(Comparison(plan, Simulator(1)), plan.cells[0])) == ["extra -2"]
