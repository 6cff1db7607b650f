"""How a D6 rule is written: `aim` declares the attack, and `fire` turns rolled totals into hits."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from balance.dice.codes import NO_DICE, DieCode, PerTrial
from balance.dice.pools import Array
from balance.engine import checked
from balance.engine.character import BaseRule, drill_of
from balance.engine.per_trial import everywhere, larger, smaller
from balance.errors import InputError
from balance.games.d6.dice import MOST_DICE
from balance.games.d6.scenario import D6Scenario

MOST_HITS = 10  # of one attack on one target


@dataclass(frozen=True, kw_only=True)
class Aim:
    """What is declared before any die is rolled."""

    targets: int | None = 1  # how many standing targets are engaged; None is all of them
    shots: PerTrial = 1
    shots_per_space: int = 0  # further shots for each space of the span...
    min_spaces: int = 0  # ...and for at least this many spaces
    bonus: DieCode = NO_DICE  # added to the attack roll
    difficulty: PerTrial = 0  # added to each target's number
    automatic: bool = False  # needs an automatic weapon
    needs_magazine: bool = False  # a bottomless gun can't make this attack
    selector: bool = False  # an action goes on the fire selector before the first attack
    margin: int = 0  # that Character Points are spent to reach; by default, the least that hits the first target

    def declared(self, span: PerTrial) -> PerTrial:
        return self.shots + self.shots_per_space * larger(span, self.min_spaces)


@dataclass(kw_only=True)
class Stance:
    """An attack before its roll, in many trials at once.

    Arrays have a row for each engaged target and a column for each trial, or one column where all are the same.
    """

    scenario: D6Scenario
    space: Array  # how many spaces each target stands from the first
    standing: Array  # false in the last rows of a trial with fewer targets left
    loaded: PerTrial  # shots in the gun
    dice: Callable[[DieCode, str], Array]  # rolls plain dice; the name keeps the same luck across variants
    note: Callable[[str, Any], None]  # shows a value in a trace

    @property
    def rank(self) -> Array:
        """1 for the first target standing, 2 for the second..."""
        return np.arange(1, len(self.space) + 1, dtype=np.int32)[:, None]

    @property
    def span(self) -> PerTrial:
        span = self.space.max(axis=0) + 1
        return span if len(span) > 1 else int(span[0])


@dataclass(kw_only=True)
class Attack(Stance):
    roll: Array  # the attack total: one row
    number: Array  # what each target needs to be hit
    wild: Callable[[], PerTrial]  # the Wild Die's first face, for a drill that `sees_wild_die`

    @property
    def margin(self) -> Array:
        margin: Array = self.roll - self.number
        return margin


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
    hits: PerTrial = 1  # on each target that is hit
    later_bonus: Callable[[int], DieCode] | None = None  # for the second, third... of them; by default `bonus`
    jams: PerTrial = False


class Drill:
    """How the fight asks a rule about an attack. This one serves a `Rule`, whose aim is the same every time."""

    automatic = needs_magazine = selector = False
    sees_wild_die = False
    sees_target = False  # it may look at the target's keys in its scenario
    jams = False
    pays_by_width: bool  # the shots that it declares may depend on whom it engages

    def __init__(self, rule: Any) -> None:
        self.rule, self._aim = rule, _checked_aim(rule)
        self.automatic, self.needs_magazine = self._aim.automatic, self._aim.needs_magazine
        self.selector, self.pays_by_width = self._aim.selector, bool(self._aim.shots_per_space)

    def breadth(self, reach: int) -> int:
        """The most targets that it can engage."""
        return min(self._aim.targets or reach, reach)

    def engages(self, stance: Stance) -> PerTrial:
        return self._aim.targets

    def declares(self, stance: Stance) -> PerTrial:
        return self._aim.declared(stance.span) if self._aim.shots_per_space else self._aim.shots

    def aim(self, stance: Stance) -> Aim:
        return self._aim

    def fire(self, attack: Attack) -> Fire:
        fire: Fire = self.rule.fire(attack)
        return fire


class GuardedDrill(Drill):
    """For a designer's own Python."""

    sees_target = True

    def fire(self, attack: Attack) -> Fire:
        fire: Fire = self.rule.fire(checked.Copies(attack))
        return fire


class Rule(BaseRule):
    """A D6 rule. Declare keys with `balance.key`, and override `aim` and `fire`; as it stands it is one shot."""

    Drill = Drill

    def aim(self) -> Aim:
        return Aim()

    def fire(self, attack: Attack) -> Fire:
        return Fire(hit=attack.margin >= 0)

    def unavailable(self, scenario: D6Scenario) -> str:
        drill = drill_of(self)
        if drill.automatic and not scenario.automatic:
            return "needs an automatic weapon"
        if drill.needs_magazine and not scenario.magazine:
            return "needs a `magazine`, and this gun is bottomless"
        return ""


def _checked_aim(rule: Rule) -> Aim:
    with checked.running(rule.name):
        aim = checked.an_instance(rule.aim(), Aim, "what `aim` returns")
        counted = ("shots", "shots_per_space", "min_spaces", "margin")
        aim = replace(
            aim,
            **{name: checked.counts(getattr(aim, name), name, ()) for name in counted},
            targets=None if aim.targets is None else checked.counts(aim.targets, "targets", (), low=1),
            difficulty=checked.counts(aim.difficulty, "difficulty", (), -1000, 1000),
            bonus=checked.code(aim.bonus, "bonus", ()),
        )
        if aim.bonus.dice > MOST_DICE // 2:
            raise InputError(f"adds {aim.bonus} to the attack roll, past the limit of {MOST_DICE // 2}D")
    return aim


def checked_fire(rule: Rule, drill: Drill, attack: Attack, declared: PerTrial) -> Fire:
    """The rule's answer in full shape, hitting only those who stand and firing no more than the gun holds."""
    each_target, each_trial = (len(attack.number), len(attack.roll)), attack.roll.shape
    with checked.running(rule.name):
        fire = checked.an_instance(drill.fire(attack), Fire, "what `fire` returns")
        hit, at = checked.flags(fire.hit, "hit", each_target), fire.at
        shots = checked.counts(declared if fire.shots is None else fire.shots, "shots", each_trial)
        if at is not True or not everywhere(attack.standing):
            at = checked.flags(at, "at", each_target) & checked.flags(attack.standing, "standing", each_target)
            hit = hit & at
        penalty = checked.code(fire.penalty, "penalty", each_trial)
        checked.counts(penalty.in_pips, "penalty", each_trial)
        return Fire(
            hit=hit,
            at=at,
            steps=fire.steps,
            shared_damage=fire.shared_damage,
            willpower=fire.willpower,
            later_bonus=fire.later_bonus,
            hits=checked.counts(fire.hits, "hits", each_target, high=MOST_HITS),
            shots=smaller(shots, attack.loaded) if attack.scenario.magazine else shots,
            bonus=checked.code(fire.bonus, "bonus", each_target),
            penalty=penalty,
            intimidation=fire.intimidation and checked.code(fire.intimidation, "intimidation", each_trial),
            jams=fire.jams is not False and checked.flags(fire.jams, "jams", each_trial),
        )


def checked_bonus(rule: Rule, fire: Fire, nth: int) -> DieCode:
    """The damage bonus of the first, second... hit on each target."""
    if nth == 1 or not fire.later_bonus:
        return fire.bonus
    with checked.running(rule.name):
        return checked.code(fire.later_bonus(nth), "bonus", fire.hit.shape)
