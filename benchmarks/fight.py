"""Whole D6 fights: the package against loops written for one fight, and how its cost grows."""

from collections.abc import Iterator
from typing import Any

from .fight_rivals import in_plain_python, with_numba
from .growth import cost, tenfold, tenfold_trials
from .lines import at_least, line, speed
from .race import check, package, race

TITLE = "One hero against four, for up to ten rounds"
SQUAD = {"rule": "single", "skill": "3D", "damage": "5D", "strength": "3D", "dodge": "5D"}
FIGHT = {"rule": "standard", "skill": "6D", "magazine": 30, "targets": 4, "armour": "1D", "rounds": 10}
HERO = FIGHT | {"return_fire": SQUAD}
PARTY: dict[str, dict[str, Any]] = {
    "Soldier": {"skill": "5D", "dodge": "4D", "strength": "3D", "weapon": "assault rifle"},
    "Scout": {"skill": "6D", "dodge": "5D", "strength": "2D+1", "weapon": "SMG"},
    "Heavy": {"skill": "4D", "strength": "5D", "armour": "1D", "weapon": "light machine gun"},
    "Pilot": {"skill": "5D", "dodge": "6D", "strength": "2D+2", "weapon": "blaster pistol"},
}
TROOPERS = {"like": "stormtrooper", "count": 6}

# Hardly anybody falls, so ten times the rounds or the fighters really is ten times the work.
TOUGH = {"damage": "3D", "strength": "11D"}
LASTING = FIGHT | TOUGH | {"return_fire": SQUAD | TOUGH, "trials": 100_000}
TENFOLD = {
    "fighters": {"targets": 40, "return_fire": SQUAD | TOUGH | {"targets": 10}},
    "rounds": {"rounds": 100},
    "trials": {"trials": 1_000_000},
}


def mixed_against_equals() -> str:
    fight = {"rounds": 10, "distance": 25, "enemy": {"Trooper": TROOPERS}}
    parties = {"equals": {"Soldier": PARTY["Soldier"] | {"count": 4}}, "mixed": PARTY}
    rates, _ = race({name: (package("standard", party=party, **fight), 131_072) for name, party in parties.items()})
    ratio = rates["equals"] / rates["mixed"]
    return line("a mixed party against equals: time", f"{ratio:.2f}x", "at most 2x", ratio <= 2)


def named_growth(targeting: str) -> Iterator[str]:
    """Everybody is different, and may well fall."""

    def sides_of(count: int) -> dict[str, object]:
        side = {f"Fighter {n}": {"skill": f"4D+{n % 3}", "dodge": f"{3 + n % 4}D"} for n in range(count)}
        return {"rule": "single", "party": side, "enemy": side, "targeting": targeting, "rounds": 3, "trials": 100_000}

    yield line("5 to 50 named fighters a side", f"targeting = {targeting}")
    yield from tenfold("fighters", cost(sides_of(5)), cost(sides_of(50)), linear=False)


def lines() -> Iterator[str]:
    rates, answers = race(
        {
            "balance": (package(**HERO), 1_000_000),
            "plain Python": (in_plain_python, 30_000),
            "numba": (with_numba, 500_000),
        }
    )
    check(answers, "plain Python", "numba")
    for name, rate in rates.items():
        yield speed(name, rate, "fights")
    yield at_least("against plain Python", rates["balance"] / rates["plain Python"], 30)
    yield line("against numba", f"{rates['balance'] / rates['numba']:.2f}x")
    yield mixed_against_equals()
    yield from tenfold_trials(HERO, 500_000)
    yield line("a fight that lasts", f"from {LASTING['trials']:,} trials, under one block")
    usual = cost(LASTING)
    for what, keys in TENFOLD.items():
        large = cost(LASTING | keys)
        yield from tenfold(what, usual, large)
        yield line(f"ten times the {what}: rounds fought", f"{usual.rounds:.1f} to {large.rounds:.1f}")
    for targeting in ("random", "spread", "most-hurt", "Fighter 2"):
        yield from named_growth(targeting)
