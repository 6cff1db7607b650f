"""A D6 attack as a game master would tell it. An event that isn't worth telling is empty."""

from balance.dice.codes import NO_DICE, DieCode
from balance.engine.events import Snapshot


def tell_force_point(fighter: Snapshot) -> str:
    return f"{fighter} spends a Force Point."


def tell_character_point(fighter: Snapshot, use: str, die: int) -> str:
    return f"  {fighter} spends a Character Point on the {use} roll, and adds {die}."


def tell_attack_roll(shooter: Snapshot, rule: str, code: DieCode, total: int) -> str:
    return f"{shooter} fires ({rule}) and rolls {total} on {code}."


def tell_plain_roll(name: str, code: DieCode, total: int) -> str:
    return f"  Rolls {total} on {code} for {name}." if code.dice > 0 else ""


def tell_steps(count: int | None) -> str:
    return "" if count is None else f"  Steps: {count}."


def tell_shot(target: Snapshot, fired_on: bool, number: int, defence: list[int], total: int, hit: bool) -> str:
    if not fired_on:
        return ""
    tries, dodge, cover = defence
    reasons = []
    if tries:
        reasons.append("no dodge dice left" if dodge < 0 else f"dodge {dodge}")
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
