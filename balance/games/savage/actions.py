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
from balance.engine.trials import Trials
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
        trigger, actions = _make_trigger(shooter, matchup, shooter.trials), self.versions.count_actions(shooter)
        SavageAttack(shooter, self.get_rule(shooter), trigger, actions, self.plan.targeting).make()

    def count_shots(self, shooter: SavageFighter) -> PerTrial:
        return self.get_rule(shooter).declare(_make_trigger(shooter, self.matchup, shooter.trials.silence()))

    def pick_first_rank(self, shooter: SavageFighter) -> PerTrial:
        return pick_rank(shooter, self.plan.targeting)

    @classmethod
    def list_options(cls, character: Character, under_fire: bool) -> Options:
        return {"actions": (1, 2, 3)}


def _make_trigger(shooter: SavageFighter, matchup: Matchup, trials: Trials) -> Trigger:
    def roll_spirit() -> tuple[Array, Array]:
        roll = roll_trait(trials, "to hold fire", shooter.spirit, shooter.wounds, shooter.wild_card)
        return roll.total, roll.die

    dud = shooter.dud
    dud = dud if varies(dud) else np.full(trials.size, dud)
    return Trigger(matchup, shooter.loaded_for_a_rule, dud, roll_spirit, partial(trials.record, tell_value))
