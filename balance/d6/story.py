"""A D6 attack as a game master would tell it. Every array here holds the one traced trial."""

from balance.combat.turn import Turn, one
from balance.d6.fighters import NO_DODGE, Fighters
from balance.d6.harm import STUN
from balance.d6.rule import Fire
from balance.dice.codes import NO_DICE, DieCode, PerTrial
from balance.dice.pools import Array


def _code(code: DieCode) -> DieCode:
    return DieCode(one(code.dice), one(code.pips))


def attack_roll(turn: Turn, side: Fighters, code: DieCode, total: Array) -> None:
    assert side.orders
    turn.tell(f"{side.name(turn.fighter)} fires ({side.orders.rule.name}) and rolls {one(total)} on {_code(code)}.")


def plain_roll(turn: Turn, name: str, code: DieCode, total: Array) -> None:
    if one(code.dice):
        turn.tell(f"  Rolls {one(total)} on {_code(code)} for {name}.")


def steps(turn: Turn, fire: Fire) -> None:
    if fire.steps is not None:
        turn.tell(f"  Steps: {one(fire.steps)}.")


def shot_at(
    turn: Turn, name: str, number: Array, dodge: Array | None, cover: PerTrial, margin: Array, hit: Array
) -> None:
    reasons = [] if dodge is None else ["no dodge dice left" if one(dodge) == NO_DODGE else f"dodge {one(dodge)}"]
    reasons += [f"cover {one(cover)}"] if one(cover) else []
    why = f" ({', '.join(reasons)})" if reasons else ""
    outcome = "a hit" if one(hit) else "a miss" if one(margin) < 0 else "too little for this rule, a miss"
    turn.tell(f"  {name}: the number is {one(number)}{why}; margin {one(margin):+}, {outcome}.")


def damage(
    turn: Turn, foe: Fighters, target: PerTrial, code: DieCode, total: Array, resisted: Array, result: Array
) -> None:
    spot, resistance = turn.spot(target), foe.defences.settled(foe.defences.resistance_code)
    state = f"{foe.name(target)} is now: {foe.levels[one(foe.harm[spot])]}"
    if one(result) == STUN and not foe.defences.vehicle:
        state += f" (stuns so far: {one(foe.stuns[spot])})"
    outcome = state if one(result) else "No harm done"
    turn.tell(
        f"    Damage {one(total)} on {_code(code)} against resistance {one(resisted)} on {resistance}. {outcome}."
    )


def covering_fire(turn: Turn, name: str, intimidation: Array, willpower: Array, rattled: Array, pinned: Array) -> None:
    outcome = "pinned" if one(pinned) else "rattled" if one(rattled) else "no effect"
    turn.tell(f"  {name}: intimidation {one(intimidation)} against willpower {one(willpower)}, {outcome}.")


def penalty(turn: Turn, lost: DieCode) -> None:
    if _code(lost) != NO_DICE:
        turn.tell(f"  Takes {_code(lost)} off the shooter's own dodge.")
