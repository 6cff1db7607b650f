"""The line of tactics that a fighter takes for a round."""

from types import CodeType
from typing import NamedTuple

from .weapons import is_spent

UNLIMITED = 1_000_000


class Line(NamedTuple):
    condition: CodeType
    do: str
    force_point: bool
    weapon: str | None
    keys: dict


def read_line(game, weapons, line):
    """Whatever the line leaves out comes from the keys given for each of the fighter's `weapons`."""
    condition = compile(line.get("if", "1").lower(), "if", "eval")
    keys = {name: game.read(given | line) for name, given in weapons.items()}
    return Line(condition, line.get("do", "fire"), line.get("force_point", False), line.get("with"), keys)


def what_he_knows(fighter, weapon):
    fight, enemies = fighter.fight, fighter.enemy.standing()
    names = {
        "round": fight.round,
        "rounds_left": fight.rounds - fight.round + 1,
        "first": fighter.first,
        "enemies": len(enemies),
        "allies": len(fighter.side.standing()),
        "wounds": fighter.wounds,
        "stunned": fighter.stunned,
        "shaken": fighter.shaken,
        "target_wounds": enemies[0].wounds,
        "loaded": min(weapon.loaded, UNLIMITED),
        "spares": min(weapon.spares, UNLIMITED),
        "aimed": fighter.aimed,
        "in_melee": fighter.in_melee(),
        "uses": weapon.uses,
    }
    if fight.distance is not None:
        names["distance"] = fighter.gap() // 100
    return names | fighter.points


def can_carry_out(fighter, line, weapon):
    if line.force_point and not fighter.points["force_points"]:
        return False
    if line.do == "full-dodge":
        return fighter.own.dodge is not None or fighter.own.parry is not None
    if not fighter.own.fires or fighter.dry:
        return False
    if weapon.kind == "blast" and (is_spent(fighter, weapon) or not fighter.has_range(weapon)):
        return False
    if line.do == "reload":
        return weapon.loaded < weapon.keys.magazine and weapon.spares > 0
    if line.do == "aim":
        return not fighter.aimed
    return fighter.has_range(weapon) and fighter.can_fire_now(weapon, line.keys[weapon.name])


def choose(fighter, usual_weapon):
    """The first line that holds and that he can carry out, if any, and the round's weapon."""
    for line in fighter.lines or []:
        weapon = fighter.weapons.get(line.weapon) if line.weapon else usual_weapon
        if weapon and eval(line.condition, what_he_knows(fighter, weapon)) and can_carry_out(fighter, line, weapon):
            return line, weapon
    return None, usual_weapon
