"""A Savage Worlds volley as a game master would tell it. Every array here holds the one traced trial."""

from balance.combat.turn import Turn, one
from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.savage.dice import RAISE, SUCCESS
from balance.savage.rule import Trigger, Volley


def _wild(die: Array | None) -> str:
    return "" if die is None else f" and {one(die)} on the Wild Die"


def spirit_roll(turn: Turn, why: str, sides: PerTrial, die: Array, wild: Array | None, total: Array) -> None:
    turn.tell(f"  Spirit {why}: {one(die)} on the d{one(sides)}{_wild(wild)}, for a total of {one(total)}.")


def volley(turn: Turn, trigger: Trigger, fired: Volley) -> None:
    if one(fired.poured_on):
        turn.tell("  Restraint fails: the gun pours it on, all at the first target.")
    if one(trigger.dud):
        turn.tell("  A dud spoils the volley." if one(fired.rof) else "  The shot is a dud, and fails.")
    if one(fired.leaves_dud):
        turn.tell("  That leaves a dud in the gun.")


def shooting(
    turn: Turn, sides: int, dice: list[Array], wild: Array | None, modifier: PerTrial, counted: PerTrial
) -> None:
    faces = ", ".join(str(one(die)) for die in dice)
    each = f", each at {one(modifier):+}" if one(modifier) else ""
    failure = "" if one(counted) else " A critical failure: everything misses."
    turn.tell(f"  Shooting at ROF {len(dice)}: {faces} on the d{sides}{_wild(wild)}{each}.{failure}")


def die_dealt(turn: Turn, name: str, total: Array, damage: Array, toughness: int, wounds: str, shaken: Array) -> None:
    outcome = "a raise" if one(total) >= RAISE else "a hit" if one(total) >= SUCCESS else "a miss"
    turn.tell(f"  {name}: {one(total)} against {SUCCESS}, {outcome}.")
    if one(total) >= SUCCESS:
        state = f"Shaken, {wounds}" if one(shaken) and wounds != "down" else wounds
        turn.tell(f"    Damage {one(damage)} against Toughness {toughness}. {name} is now: {state}.")
