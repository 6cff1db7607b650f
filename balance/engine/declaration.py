"""The start of a round, where each fighter chooses in each trial how he will spend it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from balance.dice.codes import PerTrial
from balance.engine import story
from balance.engine.actions import Action, AttackAction, F
from balance.engine.character import RoundPlan
from balance.engine.conditions import Condition, Situation
from balance.engine.fighter import Fighter
from balance.engine.per_trial import anywhere, both, either, no
from balance.engine.side import Side
from balance.errors import at_title, within

IDLE = -1  # in place of a line, for one who takes no action in the round
# A side once it has declared: each fighter, with each of his actions and himself in the trials where he takes it.
Declared: TypeAlias = list[tuple[F, Iterable[tuple[Action[F], F]]]]


class Playbook:
    """One character's lines, each with the action that carries it out. The last is his usual way."""

    def __init__(
        self, side: Side, group: int, actions: Mapping[str, type[Action[Any]]], conditions: Mapping[str, Condition]
    ) -> None:
        self.group, self.conditions = group, conditions
        self.character = character = side.spec.groups[group]
        self.plans = character.plans
        self.actions = [
            kind(side, character, plan) if (kind := actions.get(plan.do)) and kind.suits(character, plan) else None
            for plan in self.plans
        ]
        self.times = [action.times if action else 0 for action in self.actions]
        self._usual_attack = usual if isinstance(usual := self.actions[-1], AttackAction) else None

    def begin_fight(self, fighter: Fighter) -> None:
        if self._usual_attack:
            self._usual_attack.begin_fight(fighter)

    def declare(self, fighter: Fighter, fighting: PerTrial) -> None:
        """`fighting` is where he stands in a fight that is still going."""
        fighter.check_range()
        if not self.character.lines:
            fighter.declare(self.plans[0], self.times[0], self._acts_as_usual(fighter), fighting)
        elif fighter := fighter.only(fighting):
            self._choose(fighter, Situation(fighter, self.conditions))

    def _choose(self, fighter: Fighter, situation: Situation) -> None:
        """He takes the first line that holds and that he can carry out."""
        undecided: PerTrial = True
        for index, plan in enumerate(self.character.lines):
            wanted = both(undecided, self._holds(plan, situation))
            if anywhere(wanted):
                takes = both(wanted, self._is_possible(index, fighter))
                fighter.only(both(wanted, no(takes))).record(story.tell_line_passed_over, fighter, index + 1, plan)
                self._take(fighter.only(takes), index, situation)
                undecided = both(undecided, no(takes))
        self._take(fighter.only(undecided), len(self.character.lines), situation)

    def _holds(self, plan: RoundPlan, situation: Situation) -> PerTrial:
        if not plan.condition:
            return True
        with within(at_title("tactics", self.character.conduct.tactics)):
            holds: PerTrial = plan.condition(situation)
            return holds

    def _is_possible(self, index: int, fighter: Fighter) -> PerTrial:
        action = self.actions[index]
        return both(fighter.can_afford(self.plans[index]), action.is_ready(fighter)) if action else False

    def _take(self, fighter: Fighter, index: int, situation: Situation) -> None:
        if not fighter:
            return
        plan = self.plans[index]
        if index == len(self.character.lines):
            fighter.record(story.tell_no_line, fighter)
            acts = self._acts_as_usual(fighter)
        else:
            asked = [[name, situation[name]] for name in sorted(plan.condition.names)] if plan.condition else []
            fighter.record(story.tell_line_taken, fighter, index + 1, plan, asked)
            acts = True
        fighter.line = either(acts, index, IDLE)
        fighter.score(("line", self.group, index))
        fighter.declare(plan, self.times[index], acts, True)

    def _acts_as_usual(self, fighter: Fighter) -> PerTrial:
        return self._usual_attack.is_ready_as_usual(fighter) if self._usual_attack else False

    def list_declared(self, fighter: Fighter, action: int = 0) -> Iterator[tuple[Action[Any], Fighter]]:
        """What he has declared for one of the round's actions, each with himself in the trials where he has."""
        for index, each in fighter.split_by(fighter.line if self.character.lines else 0):
            if index != IDLE and action < self.times[index] and (declared := self.actions[index]):
                yield declared, each

    def act(self, fighter: Fighter, action: int) -> None:
        for declared, each in self.list_declared(fighter, action):
            declared.apply(each)
