"""Fights with blades, grenades and cards, against a gunfight of the same size. The times are for each round fought."""

from collections.abc import Iterator
from typing import Any

from .growth import cost, tenfold, tenfold_trials
from .lines import line
from .race import package, race

TITLE = "Blades, grenades and cards: four against six, by the round"
TRIALS = 262_144  # one whole block, as in a study of the usual length


def make_fight(rule: str, hero: dict[str, Any], foe: dict[str, Any], **more: Any) -> dict[str, Any]:
    sides = {"party": {"Hero": hero | {"count": 4}}, "enemy": {"Foe": foe | {"count": 6}}}
    return {"rule": rule, "rounds": 10, "distance": 18, **sides, **more}


def mix(fight: dict[str, Any], blade: dict[str, Any], bomber: dict[str, Any]) -> dict[str, Any]:
    """Half of the party close in, and a third of the enemy throw a grenade each."""
    hero, foe = fight["party"]["Hero"], fight["enemy"]["Foe"]
    party = {"Hero": hero | {"count": 2}, "Blade": hero | blade | {"count": 2}}
    return fight | {"party": party, "enemy": {"Foe": foe | {"count": 4}, "Bomber": foe | bomber | {"count": 2}}}


GRENADE = {"carries": {"grenade": {"weapon": "fragmentation grenade"}}, "with": "grenade"}
D6 = make_fight("single", {"like": "veteran"}, {"like": "stormtrooper"})
SAVAGE = make_fight("volley", {"like": "wild card"}, {"like": "extra"})
D6_MIXED, SAVAGE_MIXED = (
    mix(D6, {"weapon": "vibroblade", "parry": "4D"}, GRENADE),
    mix(SAVAGE, {"weapon": "sword"}, GRENADE),
)
CASES = {
    "D6, blades and grenades": (D6_MIXED, D6, 2),
    "Savage Worlds, the same": (SAVAGE_MIXED, SAVAGE, 2),
    "Savage Worlds, with cards too": (SAVAGE_MIXED | {"initiative": "cards"}, SAVAGE, 4),
}


def make_brawl(count: int) -> dict[str, object]:
    """Hardly anybody falls, so ten times the fighters really is ten times the work."""
    side = {"Brawler": {"like": "thug", "strength": "9D", "damage": "2D", "count": count}}
    return {"rule": "single", "rounds": 10, "distance": 18, "party": side, "enemy": side, "trials": 20_000}


def lines() -> Iterator[str]:
    for what, (fight, gunfight, most) in CASES.items():
        rates, answers = race({"close": (package(**fight), TRIALS), "guns": (package(**gunfight), TRIALS)})
        close, guns = (1 / rates[name] / answers[name]["rounds_fought"][0] for name in rates)
        yield line(what, f"{close / guns:.2f}x", f"at most {most}x", close <= most * guns)
    yield from tenfold_trials(D6_MIXED, TRIALS)
    yield from tenfold("fighters", cost(make_brawl(3)), cost(make_brawl(30)))
