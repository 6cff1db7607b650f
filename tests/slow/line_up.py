"""A variant's keys, in either form, dealt out to the fighters of two sides."""

import tomllib
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from . import weapons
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
    weapons: dict
    lines: list | None
    traits: list


def with_gear(given, armoury=WEAPONS):
    """Any key given beats `like`, and that beats the weapon's."""
    keys = ROSTER.get(given.get("like"), {}) | given
    gun = (WEAPONS | armoury)[keys["weapon"]] if "weapon" in keys else keys.get("gun", {})
    return ({"automatic": gun["fire"] == "auto"} if "fire" in gun else {}) | gun | keys


def named_row(game, keys, side):
    """Each fighter's name, space and keys, which of those are his own, and the keys that he shares."""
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
        return game.NAMED[side] | with_gear(shared | own, game.ARMOURY) | added_up(general, keys[side], like, own)

    return [(name, place * stride, his(own), own.keys(), shared) for place, (name, own) in enumerate(members)]


def flat_row(game, own, facing):
    """The flat form keeps a side's gun in its `own` table, and its number and body in the one `facing` it."""
    keys = game.FLAT | with_gear({key: value for key, value in own.items() if key not in game.BODY})
    keys |= {named: facing[flat] for flat, named in game.BODY.items() if flat in facing}
    layout = facing.get("layout") or "X" * facing.get("targets", 1)
    row = [("", space, keys, keys.keys(), {}) for space, mark in enumerate(layout) if mark == "X"]
    if "leader" in facing:
        row[0] = ("", 0, keys | {"leads": True, "target_spirit": facing["leader"]}, keys.keys(), {})
    return row


def rows(game, keys, definitions):
    if "party" in keys:
        return named_row(game, keys, "party"), named_row(game, keys, "enemy")
    of_traits = [key for definition in definitions.values() for key in definition.get("keys", {})]
    inherited = {key: keys[key] for key in WHOLE_FIGHT + game.RULINGS + of_traits if key in keys}
    theirs = inherited | keys.get("return_fire", {"rule": keys["rule"], "fires": False})
    theirs |= added_up(keys, theirs)
    return flat_row(game, keys, theirs), flat_row(game, theirs, keys)


def carried(game, given, shared, own):
    """The keys of a fighter who holds a carried weapon, which has its `own`."""
    of_the_main = {*weapons.KEYS, *game.WEAPON_KEYS, *game.RULE_KEYS}
    body = {key: value for key, value in given.items() if key == "skill" or key not in of_the_main}
    rule = {key: value for key, value in shared.items() if key in game.RULE_KEYS}
    return body | rule | with_gear(own, game.ARMOURY)


def arsenal(game, given, own, shared, spaces, close):
    """His keys with each weapon, the main one first. Only guns are used unless the fight may be `close`."""
    held = {"main": (given, own)}
    held |= {name: (carried(game, given, shared, its), its) for name, its in given.get("carries", {}).items()}
    usable = {}
    for name, (keys, its) in held.items():
        if keys.get("kind", "gun") == "gun":
            usable[name] = game.within_his_means(keys, its, spaces)
        elif close:
            usable[name] = keys
    return usable or {"main": carried(game, given, shared, {"fires": False})}


def people(game, row, foes, lists, definitions, close):
    spaces = [space for _, space, *_ in foes]
    for name, space, given, own, shared in row:
        held = arsenal(game, given, own, shared, spaces, close)
        if None in held.values():
            raise Unavailable(name)
        lines = [read_line(game, held, line) for line in lists[given["tactics"]]] if "tactics" in given else None
        keys = {weapon: game.read(its) for weapon, its in held.items()}
        yield Person(name, space, next(iter(keys.values())), keys, lines, traits_of(given, definitions))


def line_up(game, keys, lists, definitions):
    party, enemy = rows(game, keys, definitions)
    close = "distance" in keys and not any(given.get("advance") for _, _, given, *_ in party + enemy)
    return [list(people(game, *sides, lists, definitions, close)) for sides in ((party, enemy), (enemy, party))]
