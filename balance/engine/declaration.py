"""The start of a round, where each fighter chooses in each trial how he will spend it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from balance.dice.codes import PerTrial
from balance.engine import story
from balance.engine.actions import Action, AttackAction, F
from balance.engine.character import LACKING, RoundPlan
from balance.engine.conditions import Condition, Situation
from balance.engine.fighter import Fighter
from balance.engine.keys import Weapon
from balance.engine.per_trial import anywhere, both, either, no
from balance.engine.side import Side
from balance.errors import at_title, within

IDLE = -1  # in place of a line, for one who takes no action in the round
# A side once it has declared: each fighter, with each of his actions and himself in the trials where he takes it.
Declared: TypeAlias = list[tuple[F, Iterable[tuple[Action[F], F]]]]
FindAction: TypeAlias = Callable[[str, Weapon], type[Action[Any]] | None]


class Playbook:
    """One character's lines, each with the action that carries it out with each weapon. The last is his usual way."""

    def __init__(self, side: Side, group: int, find_action: FindAction, conditions: Mapping[str, Condition]) -> None:
        self.side, self.group, self.conditions = side, group, conditions
        self.character = character = side.spec.groups[group]
        self.plans = character.plans
        self.actions = [dict(self._make_actions(plan, find_action)) for plan in self.plans]
        self.times = [max((each.times for each in by_hand.values()), default=0) for by_hand in self.actions]
        self._has_a_choice = bool(character.lines or character.weapons[1:])

    def _make_actions(self, line: RoundPlan, find_action: FindAction) -> Iterator[tuple[int, Action[Any]]]:
        for plan in (each for each in line.with_each_weapon if each.hand != LACKING):
            character = self.side.holding[plan.hand][0].groups[self.group]
            if (kind := find_action(plan.do, character.weapon)) and kind.suits(character, plan):
                yield plan.hand, kind(self.side, character, plan)

    @property
    def is_surprised(self) -> bool:
        return self.side.round_number == 1 and self.character.conduct.surprised

    def begin_fight(self, fighter: Fighter) -> None:
        for hand, action in self.actions[-1].items():
            if isinstance(action, AttackAction):
                action.begin_fight(fighter.holding(hand))

    def declare(self, fighter: Fighter, fighting: PerTrial) -> None:
        """`fighting` is where he stands in a fight that is still going."""
        fighter.check_range()
        if not self._has_a_choice:
            fighter.declare(self.plans[0], self.times[0], self._acts_as_usual(fighter), fighting)
        elif fighter := fighter.only(fighting):
            for each in self._take_up_weapon(fighter, self.plans[-1]):
                self._choose(each)

    def _take_up_weapon(self, fighter: Fighter, plan: RoundPlan) -> list[Fighter]:
        """Himself with each weapon that he would take for a plan, in the trials where he would."""
        if not plan.fallbacks:
            return [fighter.holding(max(plan.hand, 0))]
        return [each.holding(hand) for hand, each in fighter.split_by(fighter.pick_weapon())]

    def _choose(self, usually: Fighter) -> None:
        """He takes the first line that holds and that he can carry out. `usually` is he with his usual weapon."""
        undecided: PerTrial = True
        situations: dict[int, Situation] = {}
        for index, plan in enumerate(self.character.lines):
            fighter = usually if plan.fallbacks else usually.holding(max(plan.hand, 0))
            situation = situations.setdefault(fighter.hand, Situation(fighter, self.conditions))
            wanted = both(undecided, self._holds(plan, situation))
            if anywhere(wanted):
                takes, plan = both(wanted, self._is_possible(index, fighter)), plan.find_for_hand(fighter.hand)
                fighter.only(both(wanted, no(takes))).record(story.tell_line_passed_over, fighter, index + 1, plan)
                if taking := fighter.only(takes):
                    asked = [[name, situation[name]] for name in sorted(plan.condition.names)] if plan.condition else []
                    taking.record(story.tell_line_taken, fighter, index + 1, plan, asked)
                    self._take(taking, index)
                undecided = both(undecided, no(takes))
        if fighter := usually.only(undecided):
            if self.character.lines:
                fighter.record(story.tell_no_line, fighter)
            self._take(fighter, len(self.character.lines))

    def _holds(self, plan: RoundPlan, situation: Situation) -> PerTrial:
        if not plan.condition:
            return True
        with within(at_title("tactics", self.character.conduct.tactics)):
            holds: PerTrial = plan.condition(situation)
            return holds

    def _is_possible(self, index: int, fighter: Fighter) -> PerTrial:
        action = self.actions[index].get(fighter.hand)
        return both(fighter.can_afford(self.plans[index]), action.is_ready(fighter)) if action else False

    def _take(self, fighter: Fighter, index: int) -> None:
        acts = self._acts_as_usual(fighter) if index == len(self.character.lines) else True
        fighter.line = either(acts, index, IDLE)
        fighter.score(("line", self.group, index))
        self._declare(fighter, index, acts)

    def _declare(self, fighter: Fighter, index: int, acts: PerTrial) -> None:
        fighter.in_hand, action = fighter.hand, self.actions[index].get(fighter.hand)
        fighter.declare(self.plans[index].find_for_hand(fighter.hand), action.times if action else 0, acts, True)

    def _acts_as_usual(self, fighter: Fighter) -> PerTrial:
        action = self.actions[-1].get(fighter.hand)
        return action.is_ready_as_usual(fighter) if isinstance(action, AttackAction) else False

    def list_declared(self, fighter: Fighter, action: int = 0) -> Iterator[tuple[Action[Any], Fighter]]:
        """What he has declared for one of the round's actions, each with himself in the trials where he has."""
        for index, each in fighter.split_by(fighter.line if self._has_a_choice else 0):
            if index != IDLE and action < self.times[index]:
                yield from (pair for pair in split_by_weapon(self.actions[index], each) if action < pair[0].times)

    def act(self, fighter: Fighter, action: int) -> None:
        for declared, each in self.list_declared(fighter, action):
            declared.apply(each)


def split_by_weapon(by_hand: Mapping[int, Action[Any]], fighter: Fighter) -> list[tuple[Action[Any], Fighter]]:
    """Each of one line's actions, with the fighter in the trials where he has taken its weapon."""
    held = fighter.split_by(fighter.in_hand) if len(by_hand) > 1 else [(hand, fighter) for hand in by_hand]
    return [(by_hand[hand], each.holding(hand)) for hand, each in held if hand in by_hand]
