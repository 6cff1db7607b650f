"""A D6 attack as a game master would tell it. An event that isn't worth telling is empty."""

from balance.dice.codes import NO_DICE, DieCode
from balance.engine.events import Snapshot


def tell_force_point(fighter: Snapshot) -> str:
    return f"{fighter} spends a Force Point."


def tell_character_point(fighter: Snapshot, use: str, die: int) -> str:
    return f"  {fighter} spends a Character Point on the {use} roll, and adds {die}."


def tell_attack_roll(shooter: Snapshot, rule: str, code: DieCode, total: int) -> str:
    return f"{shooter} fires ({rule}) and rolls {total} on {code}."


def tell_roll(attacker: Snapshot, deed: str, code: DieCode, total: int) -> str:
    return f"{attacker} {deed}, and rolls {total} on {code}."


def tell_landing(target: Snapshot, number: int, off: int) -> str:
    """`off` is in centimetres, and above 0 on the thrower's side of the target."""
    where = f"{abs(off) / 100:g} m {'short of' if off > 0 else 'beyond'}" if off else "on"
    return f"  The number is {number}, and it lands {where} {target}."


def tell_ring(fighter: Snapshot, ring: int, dodges: bool, dodge: int, gets_away: bool) -> str:
    outcome = "takes him one ring farther out" if gets_away else "is not enough"
    return f"  {fighter} is in ring {ring + 1}." + (f" His dodge of {dodge} {outcome}." if dodges else "")


def tell_perception(ours: int, our_code: DieCode, theirs: int, their_code: DieCode, we_lead: bool) -> str:
    rolls = f"we roll {ours} on {our_code}, and they roll {theirs} on {their_code}"
    return f"Perception: {rolls}. {'We' if we_lead else 'They'} have the initiative."


def tell_plain_roll(name: str, code: DieCode, total: int) -> str:
    return f"  Rolls {total} on {code} for {name}." if code.dice > 0 else ""


def tell_steps(count: int | None) -> str:
    return "" if count is None else f"  Steps: {count}."


def tell_shot(target: Snapshot, fired_on: bool, number: int, defence: list[int], total: int, hit: bool) -> str:
    if not fired_on:
        return ""
    tries, parries, dodge, edge, cover = defence
    reasons = []
    if tries:
        what, unequal = "parry" if parries else "dodge", {True: " against bare hands", False: " for bare hands"}
        changed = f", {edge:+}{unequal[edge > 0]}" if edge else ""
        reasons.append(f"no {what} dice left" if dodge < 0 else f"{what} {dodge}{changed}")
    if cover:
        reasons.append(f"cover {cover}")
    why = f" ({', '.join(reasons)})" if reasons else ""
    outcome = "a hit" if hit else "a miss" if total < number else "too little for this rule, a miss"
    return f"  {target}: the number is {number}{why}; margin {total - number:+}, {outcome}."


def tell_damage(
    target: Snapshot, code: DieCode, total: int, resisted_on: DieCode | None, resistance: int, result: int
) -> str:
    on = f"on {resisted_on}" if resisted_on else "(fixed)"
    outcome = f"{target} is now: {target.state}" if result else "No harm done"
    return f"    Damage {total} on {code} against resistance {resistance} {on}. {outcome}."


def tell_covering_fire(target: Snapshot, stands: bool, threat: int, nerve: int, rattled: bool, pinned: bool) -> str:
    outcome = "pinned" if pinned else "rattled" if rattled else "no effect"
    return f"  {target}: intimidation {threat} against willpower {nerve}, {outcome}." if stands else ""


def tell_penalty(lost: DieCode) -> str:
    return "" if lost == NO_DICE else f"  Takes {lost} off the shooter's own dodge."
