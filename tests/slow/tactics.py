"""The line of tactics that a fighter takes for a round."""

import math
from types import CodeType, SimpleNamespace
from typing import NamedTuple

UNLIMITED = 1_000_000


class Line(NamedTuple):
    condition: CodeType
    do: str
    force_point: bool
    keys: SimpleNamespace


def read_line(game, given, line):
    """Whatever the line leaves out comes from the keys `given` for the fighter."""
    condition = compile(line.get("if", "1").lower(), "if", "eval")
    return Line(condition, line.get("do", "fire"), line.get("force_point", False), game.read(given | line))


def what_he_knows(fighter):
    fight, enemies = fighter.fight, fighter.enemy.standing()
    names = {
        "round": fight.round,
        "rounds_left": fight.rounds - fight.round + 1,
        "first": fight.first is fighter.side,
        "enemies": len(enemies),
        "allies": len(fighter.side.standing()),
        "wounds": fighter.wounds,
        "stunned": fighter.stunned,
        "shaken": fighter.shaken,
        "target_wounds": enemies[0].wounds,
        "loaded": min(fighter.loaded, UNLIMITED),
        "spares": min(fighter.spares, UNLIMITED),
        "aimed": fighter.aimed,
    }
    if fight.distance is not None:
        names["distance"] = math.floor(fight.distance)
    return names | fighter.points


def can_carry_out(fighter, line):
    if line.force_point and not fighter.points["force_points"]:
        return False
    if line.do == "full-dodge":
        return fighter.own.dodge is not None
    if not fighter.own.fires or fighter.dry:
        return False
    if line.do == "reload":
        return fighter.loaded < fighter.own.magazine and fighter.spares > 0
    if line.do == "aim":
        return not fighter.aimed
    return fighter.in_range and fighter.can_fire_now(line.keys)


def choose(fighter):
    """The first line that holds and that he can carry out, if any."""
    names = what_he_knows(fighter)
    return next((line for line in fighter.lines if eval(line.condition, names) and can_carry_out(fighter, line)), None)
