"""Firing as a Savage Worlds action, and what may have to come before it."""

from functools import partial
from typing import cast

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.engine.actions import Options
from balance.engine.character import Character, Matchup
from balance.engine.per_trial import varies
from balance.engine.targeting import pick_rank
from balance.games.common.gun_actions import ClearJam, FireAction, LoseAttack
from balance.games.formulas.evaluator import tell_value
from balance.games.savage.attack import SavageAttack
from balance.games.savage.fighter import SavageFighter, roll_trait
from balance.games.savage.keys import FLAT_NAMES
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
        trigger, actions = self._make_trigger(shooter, matchup), self.versions.count_actions(shooter)
        SavageAttack(shooter, self.get_rule(shooter), trigger, actions, self.plan.targeting).make()

    def count_shots(self, shooter: SavageFighter) -> PerTrial:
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
