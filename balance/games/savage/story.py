"""A Savage Worlds volley as a game master would tell it. An event that isn't worth telling is empty."""

from balance.engine.events import Seen
from balance.games.savage.dice import RAISE, SUCCESS


def _wild(die: int) -> str:
    return f" and {die} on the Wild Die" if die else ""


def trait_roll(why: str, sides: int, die: int, wild: int, total: int) -> str:
    trait = "Vigor" if why == "to soak" else "Spirit"
    return f"  {trait} {why}: {die} on the d{sides}{_wild(wild)}, for a total of {total}."


def is_shaken(fighter: Seen) -> str:
    return f"{fighter} is Shaken."


def recovers(stays: bool) -> str:
    return "  Still Shaken." if stays else "  Recovers."


def benny(fighter: Seen, why: str) -> str:
    return f"  {fighter} spends a Benny {why}."


def fires(shooter: Seen, rule: str) -> str:
    return f"{shooter} fires ({rule})."


def volley(poured_on: bool, dud: bool, rof: int, leaves_dud: bool) -> str:
    lines = ["  Restraint fails: the gun pours it on, all at the first target."] * poured_on
    lines += ["  A dud spoils the volley." if rof else "  The shot is a dud, and fails."] * dud
    return "\n".join(lines + ["  That leaves a dud in the gun."] * leaves_dud)


def shooting(sides: int, dice: list[int], wild: int, modifier: int, counted: int) -> str:
    each = f", each at {modifier:+}" if modifier else ""
    failure = "" if counted else " A critical failure: everything misses."
    rolled = f"  Shooting at ROF {len(dice)}: {', '.join(map(str, dice))} on the d{sides}{_wild(wild)}{each}.{failure}"
    return rolled if dice else ""


def die_dealt(target: Seen, total: int) -> str:
    outcome = "a raise" if total >= RAISE else "a hit" if total >= SUCCESS else "a miss"
    return f"  {target}: {total} against {SUCCESS}, {outcome}."


def damage(total: int, toughness: int) -> str:
    return f"    Damage {total} against Toughness {toughness}."


def now(target: Seen) -> str:
    return f"    {target} is now: {target.state}."


def scatters(scatter: bool) -> str:
    return "  They scatter, and lose their next attack." if scatter else "  They stand firm."
