"""How a Savage Worlds rule is written: it decides what a pull of the trigger fires and rolls."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from balance.combat import checked
from balance.combat.encounter import BaseRule
from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.savage.scenario import SavageScenario

MOST_ROF = 6


@dataclass(frozen=True)
class Trigger:
    """A shooter about to fire, in many trials at once. Arrays have a value for each trial."""

    scenario: SavageScenario
    loaded: PerTrial  # shots in the gun
    dud: Array  # the next shot is a dud
    spirit: Callable[[], tuple[Array, Array]]  # rolls Spirit: the total, and the Spirit die alone


@dataclass(frozen=True, kw_only=True)
class Volley:
    """What the gun does."""

    rof: PerTrial = 1  # Shooting dice rolled; 0 is a failed shot
    shots: PerTrial = 1
    wasted: PerTrial = 0  # those of the shots that the shooter didn't want
    poured_on: PerTrial = False  # restraint failed, and every die goes at the first target
    leaves_dud: PerTrial = False
    jams: PerTrial = False  # the gun takes an action to clear
    suppresses: PerTrial = False  # the survivors test Spirit or scatter


class SavageRule(BaseRule):
    """A Savage Worlds rule. Declare keys with `balance.key` and override `fire`; as it stands it is one shot."""

    def fire(self, trigger: Trigger) -> Volley:
        return Volley()


def checked_volley(rule: SavageRule, trigger: Trigger) -> Volley:
    shape = trigger.dud.shape
    with checked.running(rule.name):
        volley = checked.an_instance(rule.fire(trigger), Volley, "what `fire` returns")
        shots = checked.counts(volley.shots, "shots", shape)
        flags = ("poured_on", "leaves_dud", "jams", "suppresses")
        return replace(
            volley,
            rof=checked.counts(volley.rof, "rof", shape, high=MOST_ROF),
            shots=np.minimum(shots, trigger.loaded) if trigger.scenario.magazine else shots,
            wasted=checked.counts(volley.wasted, "wasted", shape),
            **{name: np.ascontiguousarray(checked.flags(getattr(volley, name), name, shape)) for name in flags},
        )
