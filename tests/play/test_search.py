"""Best play, against fights whose perfect play is known."""

import json
from pathlib import Path

import pytest
import tomli_w

from balance.analysis.comparison import Comparison
from balance.analysis.tactics import tactics_in
from balance.simulate.simulator import Simulator
from balance.study.load import from_text
from tests.play import solver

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
    (found,) = tactics_in(Comparison(plan, Simulator(1)), plan.cells[0])
    figure, single = found.figure(), found.figure(found.with_single_option)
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
