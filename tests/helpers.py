import re
from collections import defaultdict

import numpy as np

import balance
from balance.dice.luck import Luck
from balance.engine.events import tell_events
from balance.engine.fight import Fight
from balance.games.d6.python_rule import D6Scenario
from balance.study.load import BUILT_IN_FOLDER, from_keywords


def figures(rule, trials=50_000, **keys):
    """One cell's rows, by metric."""
    return balance.compare(rule, trials=trials, seed=1, workers=1, **keys).table.set_index("metric")


def is_near(row, exact):
    """Within five standard errors."""
    return abs(row.value - exact) <= 5 * (row.high - row.low) / 3.92 + 1e-9


def review_as_listed():
    """The balance review's text without its searches, which take minutes."""
    text = (BUILT_IN_FOLDER / "balance-review.toml").read_text(encoding="utf-8")
    text = re.sub(r"(?s)\[\[tactics\..*?\n\n", "", text)
    return re.sub(r'\b(play|play_for|tactics) = "[^"]*", |, tactics = "[^"]*", play = "best"', "", text)


def cell_of(rule, **keys):
    return from_keywords([rule], keys).parts[0].cells[0]


def encounter_of(rule, **keys):
    return cell_of(rule, **keys).encounter


def scenario_of(encounter, side="party"):
    """A D6 side's first fighter against the other's, as a rule in Python sees it."""
    return D6Scenario(encounter.match(side, encounter.sides[side].members[0]))


def first_fighters(encounter):
    """The first of each side, as the fight begins."""
    fight = Fight(encounter, Luck(0, 0, 1))
    return fight.get_fighter(fight.us, 0), fight.get_fighter(fight.them, 0)


class GivenDice(Luck):
    """One trial whose rolls are given, in order, by what they are for."""

    def __init__(self, rolls):
        super().__init__(0, 0, 1)
        self.left = {name: list(totals) for name, totals in rolls.items()}
        self.rows = defaultdict(list)

    def roll(self, purpose, trials, table, row=0):
        name = purpose[5] if purpose[4] == "plain" else purpose[4]
        self.rows[name].append(int(np.max(row)))
        return np.array([self.left[name].pop(0)], np.int16)


def scene(rule, rolls, **keys):
    """Fights with the dice given, and insists that every one of them is rolled."""
    fight = Fight(encounter_of(rule, **keys), GivenDice(rolls), story=[])
    list(fight.play())
    assert not any(fight.luck.left.values()), f"never rolled: {fight.luck.left}"
    return fight


def told(fight):
    return tell_events(fight.story)


def states(fight):
    """Each enemy's harm, in words."""
    return [fight.get_fighter(fight.them, place).describe_harm() for place in range(fight.them.count)]


def score(fight, metric):
    return int(np.max(fight.read_result(metric)))
