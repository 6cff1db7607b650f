"""How a Savage Worlds rule is written: it decides what a pull of the trigger fires and rolls."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.engine import checked
from balance.engine.character import BaseRule
from balance.games.savage.scenario import SavageScenario

MOST_ROF = 6
MOST_HITS = 10  # of one die


@dataclass
class Trigger:
    """A shooter about to fire, in many trials at once. Arrays have a value for each trial."""

    scenario: SavageScenario
    loaded: PerTrial  # shots in the gun
    dud: Array  # the next shot is a dud
    spirit: Callable[[], tuple[Array, Array]]  # rolls Spirit: the total, and the Spirit die alone
    note: Callable[[str, Any], None]  # shows a value in a trace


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
    bonus: PerTrial = 0  # on each die
    hits: Callable[[Array], PerTrial] | None = None  # for a die that succeeds, from its raises; by default one
    damage_bonus: Callable[[Array], PerTrial] | None = None  # on each of them, from the same
    jams_on: Callable[[Array], PerTrial] | None = None  # from how many Shooting dice showed a 1


class Drill:
    """How the fight asks a rule about an attack. This one serves a `SavageRule`, which fires whatever the gun holds."""

    sees_target = False  # it may look at the target's keys in its scenario
    jams = False

    def __init__(self, rule: Any) -> None:
        self.rule = rule

    def breadth(self, reach: int) -> int:
        """The most dice that it can deal."""
        return MOST_ROF

    def declares(self, trigger: Trigger) -> PerTrial:
        return 1

    def fire(self, trigger: Trigger) -> Volley:
        volley: Volley = self.rule.fire(trigger)
        return volley


class GuardedDrill(Drill):
    """For a designer's own Python."""

    sees_target = True

    def fire(self, trigger: Trigger) -> Volley:
        volley: Volley = self.rule.fire(checked.Copies(trigger))
        return volley


class SavageRule(BaseRule):
    """A Savage Worlds rule. Declare keys with `balance.key` and override `fire`; as it stands it is one shot."""

    Drill = Drill

    def fire(self, trigger: Trigger) -> Volley:
        return Volley()


def checked_volley(rule: SavageRule, drill: Drill, trigger: Trigger) -> Volley:
    shape = trigger.dud.shape
    with checked.running(rule.name):
        volley = checked.an_instance(drill.fire(trigger), Volley, "what `fire` returns")
        shots = checked.counts(volley.shots, "shots", shape)
        flags: dict[str, Any] = {
            name: np.ascontiguousarray(checked.flags(getattr(volley, name), name, shape))
            for name in ("poured_on", "leaves_dud", "jams", "suppresses")
        }
        return replace(
            volley,
            rof=checked.counts(volley.rof, "rof", shape, high=MOST_ROF),
            shots=np.minimum(shots, trigger.loaded) if trigger.scenario.magazine else shots,
            wasted=checked.counts(volley.wasted, "wasted", shape),
            bonus=checked.counts(volley.bonus, "bonus", shape, -10_000, 10_000),
            **flags,
        )
