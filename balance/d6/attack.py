"""The D6 attack, from the roll to the shots that it costs."""

from functools import partial
from typing import Any

import numpy as np

from balance.combat.per_trial import anywhere, either, ones, row, smaller, stacked, where
from balance.d6 import story
from balance.d6.damage import deal_damage
from balance.d6.defence import Defence
from balance.d6.dice import roll, roll_showing_wild_die
from balance.d6.engage import plain_dice
from balance.d6.fighter import D6Fighter
from balance.d6.rule import Attack, Drill, Fire, Rule, Stance, checked_fire
from balance.dice.codes import DieCode, PerTrial, is_zero

RATTLED_FROM, PINNED_FROM = 1, 4


class Shot:
    """One attack by one shooter, at the targets that he has engaged."""

    def __init__(self, shooter: D6Fighter, targets: list[D6Fighter], stance: Stance, rule: Rule, drill: Drill) -> None:
        self.shooter, self.targets, self.stance, self.scenario = shooter, targets, stance, stance.scenario
        self.rule, self.drill, self.aim = rule, drill, drill.aim(stance)

    def take(self, cost: DieCode) -> None:
        """`cost` is what his other actions and his harm take off his rolls."""
        self._roll_to_hit(cost)
        self.defences = [
            Defence(target, self.scenario, rank, row(self.aim.difficulty, rank))
            for rank, target in enumerate(self.targets)
        ]
        self._spend_points()
        numbers = [defence.number() for defence in self.defences]
        fire = self._by_the_rule(numbers)
        self.shooter.report(story.steps, fire.steps)
        if fire.intimidation:
            self._covering_fire(fire.intimidation - cost, fire.willpower)
        for rank, (target, defence) in enumerate(zip(self.targets, self.defences, strict=True)):
            defence.stand(fired_on := row(fire.at, rank))
            target.report(story.shot_at, target, fired_on, numbers[rank], defence, self.total, fire.hit[rank])
            deal_damage(self.shooter, self.targets, rank, self.scenario, self.rule, fire)
        self._pay(fire)

    def _roll_to_hit(self, cost: DieCode) -> None:
        shooter, scenario = self.shooter, self.scenario
        code = scenario.attack_against(self._smallest_scale()) + shooter.by_the_force(scenario.skill)
        code = scenario.settled(code + self.aim.bonus + DieCode.of_dice(ones(shooter.aimed)) - cost)
        if self.drill.sees_wild_die:
            total, self.wild = roll_showing_wild_die(shooter.turn, ("attack",), code, scenario.wild_die)
        else:
            total, self.wild = roll(shooter.turn, ("attack",), code, scenario.wild_die), 0
        self.total: PerTrial = total.astype(np.int32)  # wide, so that no rule's arithmetic overflows
        shooter.aimed = False
        shooter.report(story.attack_roll, shooter, self.rule.name, code, total)

    def _smallest_scale(self) -> PerTrial:
        smallest = self.targets[0].own("scale_dice")
        for rank, target in enumerate(self.targets[1:], 1):
            smallest = either(row(self.stance.standing, rank), smaller(smallest, target.own("scale_dice")), smallest)
        return smallest

    def _spend_points(self) -> None:
        """The attacker first, and then each target in order."""
        if anywhere(wants := self.shooter.wants_to_spend("attack")):
            short = self.defences[0].number() + self.aim.margin - self.total
            self.total = self.total + self.shooter.spend_points("attack", ("attack",), where(wants, short))[0]
        for defence in self.defences:
            defence.spend_points(partial(self._would_hit, defence))

    def _would_hit(self, defence: Defence, number: PerTrial) -> PerTrial:
        numbers = [number if each is defence else each.number() for each in self.defences]
        quietly = partial(plain_dice, self.shooter.turn.quietly())
        return self._by_the_rule(numbers, dice=quietly, note=lambda name, value: None).hit[defence.rank]

    def _by_the_rule(self, numbers: list[PerTrial], **changes: Any) -> Fire:
        attack = Attack(**vars(self.stance) | changes, roll=self.total, number=stacked(numbers), wild=lambda: self.wild)
        declared = self.aim.declared(self.stance.span) if self.aim.shots_per_space else self.aim.shots
        return checked_fire(self.rule, self.drill, attack, declared)

    def _covering_fire(self, threat: DieCode, usual_willpower: DieCode) -> None:
        shooter, scenario = self.shooter, self.scenario
        intimidation = roll(shooter.turn, ("intimidation",), scenario.settled(threat), scenario.wild_die)
        for rank, target in enumerate(self.targets):
            willpower = either(target.own("has_willpower"), target.own("willpower_code"), usual_willpower)
            nerve = roll(
                shooter.turn, ("willpower", rank), scenario.settled(willpower - target.hindrance), scenario.wild_die
            )
            beaten_by = where(stands := row(self.stance.standing, rank), intimidation - nerve)
            pinned = beaten_by >= PINNED_FROM
            rattled = (beaten_by >= RATTLED_FROM) & (beaten_by < PINNED_FROM)
            target.flinch(rattled, pinned)
            shooter.scores("rattled", rattled)
            shooter.scores("pinned", pinned)
            target.report(story.covering_fire, target, stands, intimidation, nerve, rattled, pinned)

    def _pay(self, fire: Fire) -> None:
        shooter = self.shooter
        if not self.scenario.separate_gunner and not is_zero(pips := fire.penalty.in_pips):
            shooter.scores("defence_penalty", pips)
            shooter.penalise(fire.penalty)
            shooter.report(story.penalty, fire.penalty)
        shooter.fire_shots(fire.shots)
        shooter.jam(fire.jams)
        shooter.cocked = False
