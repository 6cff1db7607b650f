"""One trial of the bulk run, fought alone by the same code, and told."""

import numpy as np

from balance.combat.fight import Fight
from balance.combat.setup import Setup
from balance.combat.side import Side
from balance.dice.luck import Luck
from balance.simulate.tally import BLOCK


def traced_fight(setup: Setup, seed: int, trial: int) -> Fight:
    """Trials count from 0."""
    block, index = divmod(trial, BLOCK)
    fight = Fight(setup, Luck(seed, block, index + 1), traced=index)
    for _ in fight.play():
        pass
    return fight


def _states(side: Side) -> str:
    return "; ".join(f"{side.name(n)}: {side.levels[harm[-1]]}" for n, harm in enumerate(side.by_fighter(side.harm)))


def tell(setup: Setup, seed: int, trial: int) -> list[str]:
    fight = traced_fight(setup, seed, trial)
    if fight.live[-1]:
        ending = f"A draw: both sides still stand after round {setup.rounds}." if setup.theirs else "The firing ends."
    else:
        ending = "They are all down." if fight.result("p_wipe")[-1] else "We are all down."
    sides = (fight.them, fight.us) if setup.theirs else (fight.them,)
    totals = ", ".join(
        f"{name} {int(np.ravel(fight.result(name))[-1])}" for name in ("hits", "damage", "downs", "ammo")
    )
    return [*(fight.story or ()), "", ending, *(f"  {_states(side)}." for side in sides), f"  Our fire: {totals}."]
