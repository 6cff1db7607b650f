"""Whole D6 fights: the package against plain Python, and how its cost grows."""

from collections.abc import Iterator

from tests.slow import d6

from .growth import cost, tenfold
from .lines import at_least, line, speed
from .race import Answer, check, package, race, tally

TITLE = "One hero against four, for up to ten rounds"
SQUAD = {"rule": "single", "skill": "3D", "damage": "5D", "strength": "3D", "dodge": "5D"}
FIGHT = {"rule": "standard", "skill": "6D", "magazine": 30, "targets": 4, "armour": "1D", "rounds": 10}
HERO = FIGHT | {"return_fire": SQUAD}

# Hardly anybody falls, so ten times the rounds or the fighters really is ten times the work.
TOUGH = {"damage": "3D", "strength": "11D"}
LASTING = FIGHT | TOUGH | {"return_fire": SQUAD | TOUGH, "trials": 100_000}
TENFOLD = {
    "fighters": {"targets": 40, "return_fire": SQUAD | TOUGH | {"targets": 10}},
    "rounds": {"rounds": 100},
    "trials": {"trials": 1_000_000},
}


def in_plain_python(trials: int) -> Answer:
    fights = list(d6.simulate(HERO, trials, seed=2))
    return tally([{metric: [fight[metric] for fight in fights] for metric in fights[0]}], trials)


def lines() -> Iterator[str]:
    rates, answers = race({"balance": (package(**HERO), 300_000), "plain Python": (in_plain_python, 3000)})
    check(answers, "plain Python")
    for name, rate in rates.items():
        yield speed(name, rate, "fights")
    yield at_least("against plain Python", rates["balance"] / rates["plain Python"], 30)
    usual = cost(LASTING)
    for what, keys in TENFOLD.items():
        large = cost(LASTING | keys)
        yield from tenfold(what, usual, large)
        yield line(f"ten times the {what}: rounds fought", f"{usual.rounds:.1f} to {large.rounds:.1f}")
