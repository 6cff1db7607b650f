"""What a D6 fighter may have to spend an action on before he can fire."""

from balance.dice.codes import PerTrial
from balance.engine import story
from balance.engine.actions import Action, LoseAttack
from balance.engine.per_trial import no
from balance.games.d6.fighter import D6Fighter


class Draw(Action):
    def ready(self, fighter: D6Fighter) -> PerTrial:
        return not self.character.drawn and no(fighter.drawn)

    def apply(self, fighter: D6Fighter) -> None:
        fighter.drawn = True
        fighter.report(story.does, fighter, "draws the weapon")


class MoveSelector(Action):
    def ready(self, fighter: D6Fighter) -> PerTrial:
        return self.drill.selector and no(fighter.selected)

    def apply(self, fighter: D6Fighter) -> None:
        fighter.selected = True
        fighter.report(story.does, fighter, "moves the fire selector")


class Cock(Action):
    def ready(self, fighter: D6Fighter) -> PerTrial:
        return self.character.single_action and no(fighter.cocked)

    def apply(self, fighter: D6Fighter) -> None:
        fighter.cocked = True
        fighter.report(story.does, fighter, "cocks the gun")


class Reel(LoseAttack):
    why = "hurt this round"

    def ready(self, fighter: D6Fighter) -> PerTrial:
        return fighter.reeling


class StayPinned(LoseAttack):
    why = "pinned"
