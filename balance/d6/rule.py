"""How a D6 rule is written: `aim` declares the attack, and `fire` turns rolled totals into hits."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from balance.combat import checked
from balance.combat.encounter import BaseRule
from balance.d6.dice import MOST_DICE
from balance.d6.scenario import D6Scenario
from balance.dice.codes import NO_DICE, DieCode, PerTrial
from balance.dice.pools import Array
from balance.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Aim:
    """What is declared before any die is rolled."""

    targets: int | None = 1  # how many standing targets are engaged; None is all of them
    shots: int = 1
    shots_per_space: int = 0  # further shots for each space of the span...
    min_spaces: int = 0  # ...and for at least this many spaces
    bonus: DieCode = NO_DICE  # added to the attack roll
    difficulty: int = 0  # added to each target's number
    automatic: bool = False  # needs an automatic weapon
    needs_magazine: bool = False  # a bottomless gun can't make this attack
    selector: bool = False  # an action goes on the fire selector before the first attack

    def declared(self, span: PerTrial) -> PerTrial:
        return self.shots + self.shots_per_space * np.maximum(span, self.min_spaces)

    def engaged(self, scenario: D6Scenario) -> int:
        return min(limit for limit in (self.targets, scenario.reach, scenario.targets) if limit)


@dataclass(frozen=True)
class Attack:
    """One attack in many trials at once. Arrays have a row for each engaged target and a column for each trial."""

    scenario: D6Scenario
    roll: Array  # the attack total: one row
    number: Array  # what each target needs to be hit
    space: Array  # how many spaces each target stands from the first
    standing: Array  # false in the last rows of a trial with fewer targets left
    loaded: PerTrial  # shots in the gun
    dice: Callable[[DieCode, str], Array]  # rolls plain dice; the name keeps the same luck across variants

    @cached_property
    def margin(self) -> Array:
        margin: Array = self.roll - self.number
        return margin

    @property
    def rank(self) -> Array:
        """1 for the first target standing, 2 for the second..."""
        return np.arange(1, len(self.number) + 1, dtype=np.int32)[:, None]


@dataclass(frozen=True, kw_only=True)
class Fire:
    """What an attack does."""

    hit: PerTrial
    bonus: DieCode = NO_DICE  # added to damage
    shots: PerTrial = None  # by default, those declared
    penalty: DieCode = NO_DICE  # taken off the shooter's dodge
    at: PerTrial = True  # which of the engaged targets are fired on
    steps: PerTrial = None  # only told in a trace
    shared_damage: bool = False  # one damage roll for all targets
    intimidation: DieCode | None = None  # covering fire: rolled against each engaged target's...
    willpower: DieCode = NO_DICE


class Rule(BaseRule):
    """A D6 rule. Declare keys with `balance.key`, and override `aim` and `fire`; as it stands it is one shot."""

    def aim(self) -> Aim:
        return Aim()

    def fire(self, attack: Attack) -> Fire:
        return Fire(hit=attack.margin >= 0)

    def unavailable(self, scenario: D6Scenario) -> str:
        aim = checked_aim(self)
        if aim.automatic and not scenario.automatic:
            return "needs an automatic weapon"
        if aim.needs_magazine and not scenario.magazine:
            return "needs a `magazine`, and this gun is bottomless"
        shots = aim.declared(scenario.spaces[aim.engaged(scenario) - 1] + 1)
        if scenario.magazine and shots > scenario.magazine:
            return f"needs {shots} shots, and the magazine holds {scenario.magazine}"
        return ""


def checked_aim(rule: Rule) -> Aim:
    with checked.running(rule.name):
        aim = checked.an_instance(rule.aim(), Aim, "what `aim` returns")
        for name in ("shots", "shots_per_space", "min_spaces"):
            checked.counts(getattr(aim, name), name, ())
        checked.counts(1 if aim.targets is None else aim.targets, "targets", (), low=1)
        checked.counts(aim.difficulty, "difficulty", (), -1000, 1000)
        if checked.code(aim.bonus, "bonus", ()).dice > MOST_DICE // 2:
            raise InputError(f"adds {aim.bonus} to the attack roll, past the limit of {MOST_DICE // 2}D")
    return aim


def checked_fire(rule: Rule, attack: Attack, declared: PerTrial) -> Fire:
    """The rule's answer in full shape, hitting only those who stand and firing no more than the gun holds."""
    each_target, each_trial = (len(attack.number), len(attack.roll)), attack.roll.shape
    with checked.running(rule.name):
        fire = checked.an_instance(rule.fire(attack), Fire, "what `fire` returns")
        hit, at = checked.flags(fire.hit, "hit", each_target), checked.flags(fire.at, "at", each_target)
        shots = checked.counts(declared if fire.shots is None else fire.shots, "shots", each_trial)
        if fire.at is not True or not attack.standing.all():
            at = at & attack.standing
            hit = hit & at
        return replace(
            fire,
            hit=hit,
            at=at,
            shots=np.minimum(shots, attack.loaded) if attack.scenario.magazine else shots,
            bonus=checked.code(fire.bonus, "bonus", each_target),
            penalty=checked.code(fire.penalty, "penalty", each_trial, low=0),
            intimidation=fire.intimidation and checked.code(fire.intimidation, "intimidation", each_trial),
        )
