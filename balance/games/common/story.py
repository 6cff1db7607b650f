"""A gun's events, as a game master would tell them."""

from balance.engine.events import Snapshot


def tell_lost_attack(fighter: Snapshot, why: str) -> str:
    return f"{fighter} loses this attack: {why}."


def tell_reload(fighter: Snapshot, shots: int) -> str:
    return f"{fighter} reloads: {shots} shots in the gun."


def tell_shots(shots: int, left: int | None) -> str:
    return f"  Shots fired: {shots}." if left is None else f"  Shots fired: {shots}; {left} left in the gun."


def tell_running_dry(fighter: Snapshot) -> str:
    return f"  {fighter} is out of ammunition for good."


def tell_jam() -> str:
    return "  The gun jams."
