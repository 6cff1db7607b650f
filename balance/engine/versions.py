"""Plans that differ only in numbers, carried out as one: a line in each cell, or several lines of a search."""

from collections.abc import Sequence

import numpy as np

from balance.dice.codes import PerTrial
from balance.engine.character import RoundPlan
from balance.engine.fighter import Fighter
from balance.engine.per_trial import varies
from balance.engine.rule import AttackRule
from balance.engine.stats import make_arrays, pick_from_arrays


class PlanVersions:
    def __init__(self, by_cell: Sequence[Sequence[RoundPlan]]) -> None:
        """Each cell has one plan, or one for each of the fighter's lines."""
        self.cells, self.lines = len(by_cell), len(by_cell[0])
        self.rules = [plan.rule for plans in by_cell for plan in plans if plan.rule]
        self._actions = make_arrays([plan.actions for plans in by_cell for plan in plans])
        numbers = [rule.list_numbers() for rule in self.rules] if self.rules[1:] else [{}]
        by_key = {name: [own[name] for own in numbers] for name in numbers[0]}
        self._numbers = {name: make_arrays(own, np.int32) for name, own in by_key.items() if len(set(own)) > 1}

    def find_index(self, fighter: Fighter) -> PerTrial:
        """Which of `rules` he follows in each trial."""
        if self.lines == 1:
            return fighter.trials.cell
        return fighter.line if self.cells == 1 else fighter.trials.cell * self.lines + fighter.line

    def get_rule(self, fighter: Fighter) -> AttackRule:
        """With a value of each key for each of his trials, where they differ."""
        if not self._numbers:
            return self.rules[0]
        if not varies(index := self.find_index(fighter)):
            return self.rules[index]
        index = index.astype(np.intp, copy=False)
        return self.rules[0].change_numbers({name: pick_from_arrays(own, index) for name, own in self._numbers.items()})

    def count_actions(self, fighter: Fighter) -> PerTrial:
        actions: PerTrial = self._actions
        return actions.take(self.find_index(fighter)) if varies(actions) else actions
