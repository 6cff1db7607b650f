"""The D6 attack, from the roll to the shots that it costs."""

from functools import partial
from typing import Any

import numpy as np

from balance.dice.codes import DieCode, PerTrial, is_zero
from balance.engine.per_trial import anywhere, either, no, row, smaller, stacked, where
from balance.games.d6 import story
from balance.games.d6.damage import deal_damage
from balance.games.d6.defence import Defence
from balance.games.d6.dice import roll, roll_showing_wild_die
from balance.games.d6.engage import plain_dice
from balance.games.d6.fighter import D6Fighter
from balance.games.d6.rule import Attack, Drill, Fire, Rule, Stance, checked_fire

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
            Defence(target, self.scenario, rank, row(self.aim.difficulty, rank), self.code)
            for rank, target in enumerate(self.targets)
        ]
        self._spend_points()
        numbers = [defence.number() for defence in self.defences]
        fire = self._by_the_rule(self.total, numbers)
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
        code = shooter.attack_code(scenario) + scenario.smaller_than(self._smallest_scale())
        self.code = code = scenario.settled(code + self.aim.bonus - cost)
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
            short = where(wants, self._short_of_a_hit())
            self.total = self.total + self.shooter.spend_points("attack", ("attack",), short)[0]
        for defence in self.defences:
            defence.spend_points(partial(self._would_hit, defence))

    def _short_of_a_hit(self) -> PerTrial:
        """How much more the roll needs to hit the first target."""
        numbers = [defence.number() for defence in self.defences]
        if self.aim.margin:
            return numbers[0] + self.aim.margin - self.total
        # Only the rule knows what makes it hit, so the most that would still miss is found by halves.
        still_misses: PerTrial = 0
        for step in (8, 4, 2, 1):
            still_misses = still_misses + where(no(self._suppose(self.total + still_misses + step, numbers)[0]), step)
        return where(no(self._suppose(self.total, numbers)[0]), still_misses + 1)

    def _would_hit(self, defence: Defence, number: PerTrial) -> PerTrial:
        numbers = [number if each is defence else each.number() for each in self.defences]
        return self._suppose(self.total, numbers)[defence.rank]

    def _suppose(self, total: PerTrial, numbers: list[PerTrial]) -> PerTrial:
        """Whom the rule would hit with this roll, against these numbers."""
        quietly = partial(plain_dice, self.shooter.turn.quietly())
        return self._by_the_rule(total, numbers, dice=quietly, note=lambda name, value: None).hit

    def _by_the_rule(self, total: PerTrial, numbers: list[PerTrial], **changes: Any) -> Fire:
        attack = Attack(**vars(self.stance) | changes, roll=total, number=stacked(numbers), wild=lambda: self.wild)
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
