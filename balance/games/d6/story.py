"""A D6 attack as a game master would tell it. An event that isn't worth telling is empty."""

from typing import Any

from balance.dice.codes import NO_DICE, DieCode
from balance.engine.events import Seen


def force_point(fighter: Seen) -> str:
    return f"{fighter} spends a Force Point."


def character_point(fighter: Seen, use: str, die: int) -> str:
    return f"  {fighter} spends a Character Point on the {use} roll, and adds {die}."


def attack_roll(shooter: Seen, rule: str, code: DieCode, total: int) -> str:
    return f"{shooter} fires ({rule}) and rolls {total} on {code}."


def plain_roll(name: str, code: DieCode, total: int) -> str:
    return f"  Rolls {total} on {code} for {name}." if code.dice > 0 else ""


def steps(count: int | None) -> str:
    return "" if count is None else f"  Steps: {count}."


def shot_at(target: Seen, fired_on: bool, number: int, defence: list[Any], total: int, hit: bool) -> str:
    tries, dodge, cover = defence
    reasons = ["no dodge dice left" if dodge < 0 else f"dodge {dodge}"] * tries + [f"cover {cover}"] * bool(cover)
    why = f" ({', '.join(reasons)})" if reasons else ""
    outcome = "a hit" if hit else "a miss" if total < number else "too little for this rule, a miss"
    return f"  {target}: the number is {number}{why}; margin {total - number:+}, {outcome}." * fired_on


def damage(
    target: Seen, scenario: Any, code: DieCode, total: int, resisted_on: DieCode, resistance: int, result: int
) -> str:
    on = "(fixed)" if scenario.resistance == "fixed" else f"on {resisted_on}"
    outcome = f"{target} is now: {target.state}" if result else "No harm done"
    return f"    Damage {total} on {code} against resistance {resistance} {on}. {outcome}."


def covering_fire(target: Seen, stands: bool, intimidation: int, willpower: int, rattled: bool, pinned: bool) -> str:
    outcome = "pinned" if pinned else "rattled" if rattled else "no effect"
    return f"  {target}: intimidation {intimidation} against willpower {willpower}, {outcome}." * stands


def penalty(lost: DieCode) -> str:
    return "" if lost == NO_DICE else f"  Takes {lost} off the shooter's own dodge."
