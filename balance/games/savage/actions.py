"""The attacks that a Savage Worlds fighter can spend a round on, and what may have to come before them."""

from functools import partial
from typing import cast

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.engine.actions import Options
from balance.engine.character import Character, Matchup
from balance.engine.per_trial import anywhere, either, varies
from balance.engine.targeting import pick_rank
from balance.games.common.close_actions import StrikeAction, ThrowAction
from balance.games.common.gun_actions import ClearJam, FireAction, LoseAttack
from balance.games.formulas.evaluator import tell_value
from balance.games.savage.attack import SavageAttack
from balance.games.savage.blast import throw_blast
from balance.games.savage.character import SavagePlan
from balance.games.savage.fighter import SavageFighter, roll_trait
from balance.games.savage.keys import FLAT_NAMES
from balance.games.savage.melee import close_in, fire_in_melee, strike_blow
from balance.games.savage.rule import Trigger, VolleyRule


class Scatter(LoseAttack[SavageFighter]):
    why = "scattered"


class SavageFire(FireAction[SavageFighter]):
    after_reloading = (ClearJam, Scatter)
    seen_of_a_target = tuple(FLAT_NAMES.of_targets)
    rule: VolleyRule

    def get_rule(self, shooter: SavageFighter) -> VolleyRule:
        return cast(VolleyRule, self.versions.get_rule(shooter))

    def attack(self, shooter: SavageFighter, matchup: Matchup) -> None:
        in_melee = shooter.in_melee
        if anywhere(in_melee) and (he := shooter.only(in_melee)):
            fire_in_melee(
                he, he.find_foe(self.pick_first_rank(he)), self.versions.count_actions(he), self.rule.jams_on_a_dud
            )
        if he := shooter.without(in_melee):
            trigger, actions = self._make_trigger(he, matchup), self.versions.count_actions(he)
            SavageAttack(he, self.get_rule(he), trigger, actions, self.plan.targeting).make()

    def count_shots(self, shooter: SavageFighter) -> PerTrial:
        return either(shooter.in_melee, 1, self.count_fewest_shots(shooter))

    def count_fewest_shots(self, shooter: SavageFighter) -> PerTrial:
        return self.get_rule(shooter).declare(self._make_trigger(shooter.silence(), self.matchup))

    def pick_first_rank(self, shooter: SavageFighter) -> PerTrial:
        return pick_rank(shooter, self.plan.targeting)

    @classmethod
    def list_options(cls, character: Character, under_fire: bool) -> Options:
        return {"actions": (1, 2, 3)}

    def _make_trigger(self, shooter: SavageFighter, matchup: Matchup) -> Trigger:
        def roll_spirit() -> tuple[Array, Array]:
            roll = roll_trait(shooter.trials, "to hold fire", shooter.spirit, shooter.hindrance, shooter.wild_card)
            return roll.total, roll.die

        dud = shooter.dud
        return Trigger(
            matchup,
            shooter.loaded_for_a_rule,
            dud if varies(dud) else np.full(shooter.trials.size, dud),
            roll_spirit,
            note=partial(shooter.record, tell_value),
            count_allies=lambda: shooter.allies,
            count_foes_wounds=lambda: shooter.find_foe(self.pick_first_rank(shooter)).wounds,
        )


class SavageStrike(StrikeAction[SavageFighter]):
    keys, due_first = (*StrikeAction.keys, "wild_attack"), (Scatter,)
    plan: SavagePlan

    def close_in(self, fighter: SavageFighter) -> None:
        close_in(fighter)

    def attack(self, attacker: SavageFighter, target: SavageFighter) -> None:
        strike_blow(attacker, target, self.versions.count_actions(attacker), self.plan.wild_attack)

    @classmethod
    def list_options(cls, character: Character, under_fire: bool) -> Options:
        return {"actions": (1, 2, 3), "wild_attack": (False, True)}


class SavageThrow(ThrowAction[SavageFighter]):
    due_first = (Scatter,)

    def attack(self, attacker: SavageFighter, target: SavageFighter) -> None:
        throw_blast(attacker, target, self.versions.count_actions(attacker))

    @classmethod
    def list_options(cls, character: Character, under_fire: bool) -> Options:
        return {"actions": (1, 2, 3)}
