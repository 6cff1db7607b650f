"""The D6 attack, from the roll to the shots that it costs."""

from collections.abc import Sequence
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np

from balance.combat import checked
from balance.combat.actions import Clear, Firing
from balance.combat.per_trial import anywhere, both, bounds, either, larger, ones, row, smaller, stacked, where
from balance.combat.targeting import rank_of_target
from balance.combat.turn import Turn
from balance.d6 import story
from balance.d6.chores import Cock, Draw, MoveSelector, Reel, StayPinned
from balance.d6.defence import Defence
from balance.d6.dice import roll, roll_showing_wild_die
from balance.d6.engage import alone, engage, opening_shots, plain_dice
from balance.d6.fighter import NEVER, D6Fighter
from balance.d6.rule import Attack, Fire, Stance, checked_bonus, checked_fire
from balance.d6.scenario import D6Scenario
from balance.dice.codes import DieCode, PerTrial, is_zero

RATTLED_FROM, PINNED_FROM = 1, 4


class D6Firing(Firing):
    before_reloading = (Draw, MoveSelector)
    after_reloading = (Clear, Cock, Reel, StayPinned)

    def attack(self, shooter: D6Fighter, scenario: D6Scenario) -> None:
        stance, targets = self._engage(shooter, scenario)
        aim = self.drill.aim(stance)
        cost = self._cost_of_actions(shooter, scenario) + shooter.hindrance
        smallest = reduce(smaller, (self._scale_of(each, stance, rank, targets) for rank, each in enumerate(targets)))
        code = scenario.attack_against(smallest) + shooter.by_the_force(scenario.skill) + aim.bonus - cost
        total, wild = self._roll(shooter, scenario, scenario.settled(code + DieCode(ones(shooter.aimed))))
        defences = [Defence(each, scenario, rank, row(aim.difficulty, rank)) for rank, each in enumerate(targets)]
        if anywhere(wants := shooter.wants_to_spend("attack")):
            short = defences[0].number() + aim.margin - total
            total = total + shooter.spend_points("attack", ("attack",), where(wants, short))[0]
        for defence in defences:
            defence.spend_points(partial(self._would_hit, shooter.turn, stance, total, wild, defences, defence.rank))
        attack = Attack(**vars(stance), roll=total, number=stacked([each.number() for each in defences]), wild=wild)
        fire = checked_fire(
            self.rule, self.drill, attack, aim.declared(stance.span) if aim.shots_per_space else aim.shots
        )
        shooter.report(story.steps, fire.steps)
        if fire.intimidation:
            self._suppress(shooter, targets, attack, fire.intimidation - cost, fire.willpower)
        for rank, (target, defence) in enumerate(zip(targets, defences, strict=True)):
            defence.stand(row(fire.at, rank))
            target.report(
                story.shot_at, target, row(fire.at, rank), attack.number[rank], defence, total, fire.hit[rank]
            )
            self._damage(shooter, targets, scenario, rank, fire)
        self._pay(shooter, fire)

    def _engage(self, shooter: D6Fighter, scenario: D6Scenario) -> tuple[Stance, list[D6Fighter]]:
        stance, wanted = engage(shooter, scenario, self.drill, shooter.turn, self._trims)
        first = shooter.foe(self._first_rank(shooter, wanted))
        return stance, [first, *(shooter.foe(rank) for rank in range(1, len(stance.space)))]

    def _first_rank(self, shooter: D6Fighter, wanted: PerTrial) -> PerTrial:
        """An attack on one target goes where he likes. One on several begins at the first standing."""
        on_one = wanted is not None and wanted <= 1
        return where(on_one, rank_of_target(shooter, self.line.targeting)) if anywhere(on_one) else 0

    @staticmethod
    def _scale_of(target: D6Fighter, stance: Stance, rank: int, targets: Sequence[D6Fighter]) -> PerTrial:
        return either(row(stance.standing, rank), target.own("scale_dice"), targets[0].own("scale_dice"))

    def _cost_of_actions(self, shooter: D6Fighter, scenario: D6Scenario) -> DieCode:
        # With a separate gunner, the one who dodges is not the one who fires.
        pays = scenario.dodge_costs_action and not scenario.separate_gunner and not self._dodge_is_static
        return DieCode(self.line.actions - 1 + (ones(shooter.guard != NEVER) if pays else 0))

    def _roll(self, shooter: D6Fighter, scenario: D6Scenario, code: DieCode) -> tuple[PerTrial, Any]:
        if self.drill.sees_wild_die:
            total, face = roll_showing_wild_die(shooter.turn, ("attack",), code, scenario.wild_die)
        else:
            total, face = roll(shooter.turn, ("attack",), code, scenario.wild_die), 0
        shooter.aimed = False
        shooter.report(story.attack_roll, shooter, self.rule.name, code, total)
        return total.astype(np.int32), lambda: face  # wide, so that no rule's arithmetic overflows

    def _would_hit(
        self,
        turn: Turn,
        stance: Stance,
        total: PerTrial,
        wild: Any,
        defences: list[Defence],
        rank: int,
        number: PerTrial,
    ) -> PerTrial:
        numbers = stacked([number if each.rank == rank else each.number() for each in defences])
        quiet: dict[str, Any] = {"dice": partial(plain_dice, turn.quietly()), "note": lambda name, value: None}
        attack = Attack(**vars(stance) | quiet, roll=total, number=numbers, wild=wild)
        return checked_fire(self.rule, self.drill, attack, 0).hit[rank]

    def _damage(
        self, shooter: D6Fighter, targets: list[D6Fighter], scenario: D6Scenario, rank: int, fire: Fire
    ) -> None:
        whole, hit, hits = targets[rank], fire.hit[rank], row(fire.hits, rank)
        if not anywhere(hit):
            return
        code = self._first_hits_damage(targets, scenario, fire) if fire.shared_damage else _damage_to(whole, scenario)
        for nth in range(1, bounds(hits)[1] + 1):
            turn, landed = whole.turn.around(both(hit, hits >= nth))
            if len(turn):
                bonus = turn.share(whole.turn, row(checked_bonus(self.rule, fire, nth), rank))
                later: tuple[int, ...] = (nth,) * (nth > 1)
                rolls: Any = ("damage", 0 if fire.shared_damage else rank, *later), ("resistance", rank, *later)
                self._hit(
                    shooter.during(turn),
                    whole.during(turn),
                    scenario,
                    landed,
                    turn.share(whole.turn, code),
                    bonus,
                    *rolls,
                )

    @staticmethod
    def _hit(
        shooter: D6Fighter,
        target: D6Fighter,
        scenario: D6Scenario,
        hit: PerTrial,
        code: DieCode,
        bonus: DieCode,
        *rolls: tuple[str | int, ...],
    ) -> None:
        code = scenario.settled(code + bonus)
        damage = roll(target.turn, rolls[0], code, scenario.damage_wild_die)
        resisted_on, resistance = target.resist(scenario, rolls[1], damage, hit)
        result = target.suffer(scenario, damage, resistance, hit, shooter)
        shooter.scores("hits", hit)
        shooter.scores("damage", where(hit, damage))
        shooter.scores("net_damage", where(hit, larger(damage - resistance, 0)))
        if not is_zero(pips := bonus.in_pips):
            shooter.scores("bonus", where(hit, pips))
        target.report(story.damage, target, scenario, code, damage, resisted_on, resistance, result)

    @staticmethod
    def _first_hits_damage(targets: list[D6Fighter], scenario: D6Scenario, fire: Fire) -> DieCode:
        code = _damage_to(targets[-1], scenario)
        for target, hit in zip(targets[-2::-1], fire.hit[-2::-1], strict=False):
            code = either(hit, _damage_to(target, scenario), code)
        return code

    @staticmethod
    def _suppress(
        shooter: D6Fighter, targets: list[D6Fighter], attack: Attack, threat: DieCode, usual: DieCode
    ) -> None:
        scenario, turn = attack.scenario, shooter.turn
        intimidation = roll(turn, ("intimidation",), scenario.settled(threat), scenario.wild_die)
        for rank, target in enumerate(targets):
            willpower = either(target.own("has_willpower"), target.own("willpower_code"), usual) - target.hindrance
            nerve = roll(turn, ("willpower", rank), scenario.settled(willpower), scenario.wild_die)
            beaten_by = (intimidation - nerve) * attack.standing[rank]
            pinned = beaten_by >= PINNED_FROM
            rattled = (beaten_by >= RATTLED_FROM) & ~pinned
            target.flinch(rattled, pinned)
            shooter.scores("rattled", rattled)
            shooter.scores("pinned", pinned)
            target.report(story.covering_fire, target, attack.standing[rank], intimidation, nerve, rattled, pinned)

    def _pay(self, shooter: D6Fighter, fire: Fire) -> None:
        if not self.character.separate_gunner and not is_zero(pips := fire.penalty.in_pips):
            shooter.scores("defence_penalty", pips)
            shooter.penalise(fire.penalty)
            shooter.report(story.penalty, fire.penalty)
        shooter.fire_shots(fire.shots)
        shooter.jam(fire.jams)
        shooter.cocked = False

    # What the rest of the fight asks of it.

    @property
    def times(self) -> int:
        """A full dodge is the only action."""
        me = self.character
        only_dodges = self.line.dodge_mode == "full" and me.dodge and self.side.under_fire and not me.separate_gunner
        return 0 if only_dodges else self.line.actions

    @property
    def _dodge_is_static(self) -> bool:
        return bool(self.side.foes.rulings.dodging.static)

    @cached_property
    def _trims(self) -> bool:
        scenario = self.seen_at(self.side.rulings.distance)
        return bool(scenario.magazine and opening_shots(self.drill, scenario) <= scenario.magazine)

    @classmethod
    def shots_with_a_full_gun(cls, drill: Any, scenario: D6Scenario) -> int:
        return opening_shots(drill, scenario)

    def declares(self, shooter: D6Fighter, scenario: D6Scenario) -> PerTrial:
        with checked.running(self.rule.name):
            return self.drill.declares(engage(shooter, scenario, self.drill, shooter.turn.quietly(), self._trims)[0])

    def least(self, shooter: D6Fighter, scenario: D6Scenario) -> PerTrial:
        return self.drill.declares(alone(shooter, scenario, shooter.turn.quietly()))

    def first_rank(self, shooter: D6Fighter, scenario: D6Scenario) -> PerTrial:
        return self._first_rank(shooter, self.drill.engages(alone(shooter, scenario, shooter.turn.quietly())))


def _damage_to(target: D6Fighter, scenario: D6Scenario) -> DieCode:
    return scenario.damage_against(target.own("scale_dice"), target.own("hightech_armour"))
