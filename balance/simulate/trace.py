"""One trial of the bulk run, fought alone by the same code, and told."""

from balance.combat.encounter import Encounter
from balance.combat.fight import Fight
from balance.combat.side import Side
from balance.combat.turn import one
from balance.dice.luck import Luck


def traced_fight(encounter: Encounter, seed: int, trial: int) -> Fight:
    """Trials count from 0."""
    fight = Fight(encounter, Luck(seed, trial, 1), story=[])
    for _ in fight.play():
        pass
    return fight


def _states(side: Side) -> str:
    return "; ".join(f"{side.name(n)}: {side.levels[harm[0]]}" for n, harm in enumerate(side.by_fighter(side.harm)))


def tell(encounter: Encounter, seed: int, trial: int) -> list[str]:
    fight = traced_fight(encounter, seed, trial)
    if fight.live[0]:
        ending = (
            f"A draw: both sides still stand after round {encounter.rounds}."
            if encounter.theirs
            else "The firing ends."
        )
    else:
        ending = "They are all down." if fight.result("p_wipe")[0] else "We are all down."
    sides = (fight.them, fight.us) if encounter.theirs else (fight.them,)
    totals = ", ".join(f"{name} {one(fight.result(name))}" for name in ("hits", "damage", "downs", "ammo"))
    return [*(fight.story or ()), "", ending, *(f"  {_states(side)}." for side in sides), f"  Our fire: {totals}."]
