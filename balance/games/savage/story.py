"""A Savage Worlds volley as a game master would tell it. An event that isn't worth telling is empty."""

from balance.engine.events import Snapshot
from balance.games.savage.dice import RAISE, SUCCESS


def _tell_wild_die(die: int) -> str:
    return f" and {die} on the Wild Die" if die else ""


def tell_trait_roll(why: str, sides: int, die: int, wild: int, total: int) -> str:
    trait = {"to soak": "Vigor", "to evade": "Agility"}.get(why, "Spirit")
    return f"  {trait} {why}: {die} on the d{sides}{_tell_wild_die(wild)}, for a total of {total}."


def tell_recovery(stays: bool) -> str:
    return "  Still Shaken." if stays else "  Recovers."


def tell_benny(fighter: Snapshot, why: str) -> str:
    return f"  {fighter} spends a Benny {why}."


def tell_volley(poured_on: bool, dud: bool, rof: int, leaves_dud: bool) -> str:
    lines = []
    if poured_on:
        lines.append("  Restraint fails: the gun pours it on, all at the first target.")
    if dud:
        lines.append("  A dud spoils the volley." if rof else "  The shot is a dud, and fails.")
    if leaves_dud:
        lines.append("  That leaves a dud in the gun.")
    return "\n".join(lines)


def tell_attack_dice(what: str, sides: int, dice: list[int], wild: int, modifier: int, counted: int) -> str:
    if not dice:
        return ""
    each = f", each at {modifier:+}" if modifier else ""
    failure = "" if counted else " A critical failure: everything misses."
    rolled = f"{', '.join(map(str, dice))} on the d{sides}{_tell_wild_die(wild)}"
    return f"  {what}: {rolled}{each}.{failure}"


def tell_die(target: Snapshot, total: int, number: int) -> str:
    outcome = "a raise" if total >= number + RAISE - SUCCESS else "a hit" if total >= number else "a miss"
    return f"  {target}: {total} against {number}, {outcome}."


def tell_evasion(fighter: Snapshot, evades: bool) -> str:
    return f"  {fighter} {'evades the blast' if evades else 'is caught'}."


def tell_card(fighter: Snapshot, turn: int, has_joker: bool) -> str:
    return f"{fighter} has card {turn + 1} in the order{', a Joker' if has_joker else ''}."


def tell_damage(total: int, toughness: int) -> str:
    return f"    Damage {total} against Toughness {toughness}."


def tell_harm(target: Snapshot) -> str:
    return f"    {target} is now: {target.state}."


def tell_scattering(scatter: bool) -> str:
    return "  They scatter, and lose their next attack." if scatter else "  They stand firm."
