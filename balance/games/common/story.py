"""Events that both games have, as a game master would tell them."""

from balance.engine.character import MAIN, Character
from balance.engine.events import Snapshot


def tell_lost_attack(fighter: Snapshot, why: str) -> str:
    return f"{fighter} loses this attack: {why}."


def tell_reload(fighter: Snapshot, shots: int) -> str:
    return f"{fighter} reloads: {shots} shots in the gun."


def tell_shots(shots: int, left: int | None) -> str:
    return f"  Shots fired: {shots}." if left is None else f"  Shots fired: {shots}; {left} left in the gun."


def tell_running_dry(fighter: Snapshot, weapon: str) -> str:
    """The weapon has a name only if he has several."""
    what = f"{fighter}'s {name_weapon(weapon)}" if weapon else fighter
    return f"  {what} is out of ammunition for good."


def tell_last_throw(fighter: Snapshot) -> str:
    return f"  {fighter} has none left to throw."


def name_weapon(name: str) -> str:
    return "main weapon" if name == MAIN else name


def say_with_weapon(verb: str, character: Character) -> str:
    """A weapon is named only if he has several."""
    return f"{verb} ({name_weapon(character.weapon_names[character.hand])})" if character.weapons[1:] else verb


def tell_move(fighter: Snapshot, verb: str, moved: int, left: int) -> str:
    return f"{fighter} {verb} {moved / 100:g} m, and is " + (f"{left / 100:g} m short." if left else "in melee.")


def tell_jam() -> str:
    return "  The gun jams."
