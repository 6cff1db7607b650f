"""What traits cost: a party's fight without any, beside the last release's, and with four on every fighter."""

import json
import warnings
from collections.abc import Iterator
from typing import Any

from . import release
from .fight import PARTY, TROOPERS
from .lines import at_most
from .race import REPEATS, package, race

TITLE = "Traits in a party's fight"
TRIALS = 131_072
D6_SIDES = {"party": PARTY, "enemy": {"Trooper": TROOPERS}}
SAVAGE_SIDES = {
    "party": {"Hero": {"like": "wild card", "count": 4}},
    "enemy": {"Soldier": {"like": "extra", "count": 6}},
}
# The dodge is named, since the last release had another by default.
FIGHTS: dict[str, tuple[str, dict[str, Any]]] = {
    "D6": ("standard", {"rounds": 10, "distance": 25, "dodge_mode": "when-it-helps", **D6_SIDES}),
    "Savage Worlds": ("volley", {"rounds": 10, **SAVAGE_SIDES}),
}
# Each is worked out in full and changes nothing, so that the fights are as long as without them.
IDLE = {
    "D6": {
        "attack": "usual + (1D if round > 99 else 0)",
        "damage": "usual + margin // 999",
        "resistance": "usual - dice(strength) // 99 * 1D",
        "result": "max(usual, 3) if usual >= 9 else usual",
    },
    "Savage Worlds": {
        "attack": "usual + (1 if round > 99 else 0)",
        "cover": "max(usual, 0)",
        "hindrance": "max(usual, 0)",
        "wounds_taken": "min(usual, 99)",
    },
}
PROGRAM = """
import json, sys, time, balance
rule, keys = json.loads(sys.argv[1])
balance.compare(rule, **keys, trials=1000, workers=1).table
start = time.process_time()
balance.compare(rule, **keys, trials=int(sys.argv[2]), workers=1).table
print(time.process_time() - start)
"""


def against_the_release(game: str) -> str:
    words = ["-c", PROGRAM, json.dumps(FIGHTS[game]), TRIALS]
    times = [
        [float(release.run(python, words, release.ONE_CORE)[0]) for python in release.BOTH.values()]
        for _ in range(REPEATS)
    ]
    return at_most(f"{game}, none, against the release", *map(min, zip(*times, strict=True)), 1.1)


def against_none(game: str) -> str:
    rule, keys = FIGHTS[game]
    traits = {step: {"game": game, step: formula} for step, formula in IDLE[game].items()}
    given = {side: keys[side] | {"traits": "/".join(traits)} for side in ("party", "enemy")}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*changed nothing")
        runners = {"four": package(rule, **keys | given, traits=traits), "none": package(rule, **keys)}
        rates, answers = race({name: (each, TRIALS) for name, each in runners.items()})
    if answers["four"] != answers["none"]:
        raise SystemExit("the traits changed the fight, so its time would mean nothing")
    return at_most(f"{game}, four on everybody", TRIALS / rates["four"], TRIALS / rates["none"], 1.5)


def lines() -> Iterator[str]:
    for game in FIGHTS:
        yield against_the_release(game)
        yield against_none(game)
