"""Striking a blow and throwing a blast, as far as both games have them alike. Neither goes by a rule."""

from typing import Any, ClassVar

from balance.dice.codes import PerTrial
from balance.engine.actions import Action, AttackAction
from balance.engine.character import Character, RoundPlan
from balance.engine.per_trial import both, no, smaller
from balance.engine.side import Side
from balance.engine.targeting import face_target, pick_rank
from balance.games.common import story
from balance.games.common.gun_actions import F, take_prerequisites
from balance.games.common.guns import GunFighter


class CloseAction(AttackAction[F]):
    due_first: ClassVar[tuple[type[Action[Any]], ...]] = ()  # what may take the action in its place

    def __init__(self, side: Side, character: Character, plan: RoundPlan) -> None:
        super().__init__(side, character, plan)
        self.prerequisites = [each(side, character, plan) for each in self.due_first]

    @classmethod
    def suits(cls, character: Character, plan: RoundPlan) -> bool:
        return character.fires

    def is_ready_as_usual(self, fighter: F) -> PerTrial:
        return self.is_ready(fighter)

    def pick_and_attack(self, fighter: F) -> None:
        fighter = face_target(fighter, lambda he: pick_rank(he, self.plan.targeting))
        self.attack(fighter, fighter.find_foe(pick_rank(fighter, self.plan.targeting)))

    def attack(self, attacker: F, target: F) -> None:
        raise NotImplementedError


class StrikeAction(CloseAction[F]):
    """He closes in with his first action. Whatever costs him that attack costs him the move too."""

    words = "strike"

    def apply(self, fighter: F) -> None:
        is_first = fighter.trials.action == 0
        fighter = take_prerequisites(self.prerequisites, fighter.only(is_first or self.can_strike(fighter)))
        if is_first and fighter and (walker := fighter.without(fighter.in_melee)):
            self.close_in(walker)
        if fighter and (fighter := fighter.only(self.can_strike(fighter))):
            self.pick_and_attack(fighter)

    def can_strike(self, fighter: F) -> PerTrial:
        return fighter.in_melee

    def close_in(self, fighter: F) -> None:
        raise NotImplementedError


def move(fighter: GunFighter, farthest: PerTrial, verb: str) -> None:
    """Toward the nearest standing enemy, and no farther. `farthest` is in centimetres."""
    gap = fighter.gap
    moved = smaller(gap, farthest)
    fighter.side.move_up(fighter, fighter.ahead + moved)
    fighter.has_moved = True
    fighter.score("p_melee", moved == gap)
    fighter.record(story.tell_move, fighter, verb, moved, gap - moved)


class ThrowAction(CloseAction[F]):
    words = "throw"

    def is_ready(self, fighter: F) -> PerTrial:
        return both(fighter.can_use_weapon, no(fighter.out_of_range))

    def apply(self, fighter: F) -> None:
        fighter = fighter.only(both(self.is_ready(fighter), fighter.distance <= fighter.farthest))
        if fighter := take_prerequisites(self.prerequisites, fighter):
            self.pick_and_attack(fighter)
            fighter.score_own("thrown")
            fighter.uses -= 1
            if fighter := fighter.only(fighter.uses == 0):
                fighter.run_dry()
