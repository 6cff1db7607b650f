"""A variant's keys, in either form, dealt out to the fighters of two sides."""

import tomllib
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from .tactics import read_line
from .traits import added_up, traits_of

GAMES = Path(__file__).parents[2] / "balance" / "games"


def built_in(file):
    d6, savage = (tomllib.loads((GAMES / game / file).read_text(encoding="utf-8")) for game in ("d6", "savage"))
    return d6 | savage


WEAPONS = built_in("armoury.toml")
ROSTER = built_in("roster.toml")
WHOLE_FIGHT = ["rounds", "initiative", "range", "distance"]


class Unavailable(Exception):
    pass


class Person(NamedTuple):
    name: str
    space: int
    keys: SimpleNamespace
    lines: list | None
    traits: list


def with_gear(given):
    """Any key given beats `like`, and that beats the weapon's."""
    keys = ROSTER.get(given.get("like"), {}) | given
    gun = WEAPONS[keys["weapon"]] if "weapon" in keys else keys.get("gun", {})
    return ({"automatic": gun["fire"] == "auto"} if "fire" in gun else {}) | gun | keys


def named_row(game, keys, side):
    """Each fighter's name, space and keys, and whether the rule is his own."""
    general = {key: value for key, value in keys.items() if key not in ("party", "enemy")}
    shared = general | {key: value for key, value in keys[side].items() if not isinstance(value, dict)}
    members = [
        (name, own)
        for name, own in keys[side].items()
        if isinstance(own, dict)
        for _ in range((shared | own).get("count", 1))
    ]
    stride = 1 + shared.get("spacing", 0)

    def his(own):
        like = ROSTER.get((shared | own).get("like"), {})
        return game.NAMED[side] | with_gear(shared | own) | added_up(general, keys[side], like, own)

    return [(name, place * stride, his(own), own.keys()) for place, (name, own) in enumerate(members)]


def flat_row(game, own, facing):
    """The flat form keeps a side's gun in its `own` table, and its number and body in the one `facing` it."""
    keys = game.FLAT | with_gear({key: value for key, value in own.items() if key not in game.BODY})
    keys |= {named: facing[flat] for flat, named in game.BODY.items() if flat in facing}
    layout = facing.get("layout") or "X" * facing.get("targets", 1)
    row = [("", space, keys, keys.keys()) for space, mark in enumerate(layout) if mark == "X"]
    if "leader" in facing:
        row[0] = ("", 0, keys | {"leads": True, "target_spirit": facing["leader"]}, keys.keys())
    return row


def rows(game, keys, definitions):
    if "party" in keys:
        return named_row(game, keys, "party"), named_row(game, keys, "enemy")
    of_traits = [key for definition in definitions.values() for key in definition.get("keys", {})]
    inherited = {key: keys[key] for key in WHOLE_FIGHT + game.RULINGS + of_traits if key in keys}
    theirs = inherited | keys.get("return_fire", {"rule": keys["rule"], "fires": False})
    theirs |= added_up(keys, theirs)
    return flat_row(game, keys, theirs), flat_row(game, theirs, keys)


def people(game, row, foes, lists, definitions):
    spaces = [space for _, space, _, _ in foes]
    for name, space, given, own in row:
        given = game.within_his_means(given, own, spaces)
        if given is None:
            raise Unavailable(name)
        lines = [read_line(game, given, line) for line in lists[given["tactics"]]] if "tactics" in given else None
        yield Person(name, space, game.read(given), lines, traits_of(given, definitions))


def line_up(game, keys, lists, definitions):
    party, enemy = rows(game, keys, definitions)
    return list(people(game, party, enemy, lists, definitions)), list(people(game, enemy, party, lists, definitions))
