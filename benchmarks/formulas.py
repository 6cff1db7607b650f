"""A rule written as formulas against the same rule built in."""

import tomllib
from collections.abc import Iterator

from balance.games.d6.game import D6

from .fight import HERO
from .lines import at_least, speed
from .race import check, package, race

TITLE = "The standard rule, written as formulas"
COPY = D6().folder / "copies" / "standard.toml"
WRITTEN = tomllib.loads(COPY.read_text(encoding="utf-8"))  # it hides the built-in one
CASES = {"attacks": ({"rule": "standard", "skill": "6D", "armour": "1D"}, 4_000_000), "fights": (HERO, 300_000)}


def lines() -> Iterator[str]:
    for unit, (keys, trials) in CASES.items():
        rates, answers = race({"balance": (package(**keys), trials), "formulas": (package(**keys, **WRITTEN), trials)})
        check(answers, "formulas")
        yield speed("built in", rates["balance"], unit)
        yield speed("as formulas", rates["formulas"], unit)
        yield at_least(f"formulas against built in, {unit}", rates["formulas"] / rates["balance"], 0.667)
