"""What a fighter can spend an action on, in either game."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from balance.dice.codes import PerTrial
from balance.engine import story
from balance.engine.character import RoundPlan, drill_of
from balance.engine.fighter import Fighter
from balance.engine.per_trial import anywhere, both, no, one_of, values_of, varies
from balance.engine.side import Side


class Action:
    """Made once a fight for each character's each line."""

    needs_a_gun: ClassVar[bool] = True  # not for one who never fires, or who is out of ammunition for good

    def __init__(self, side: Side, character: Any, line: RoundPlan) -> None:
        self.side, self.character, self.line = side, character, line

    @cached_property
    def drill(self) -> Any:
        return self.line.rule and drill_of(self.line.rule)

    @property
    def times(self) -> int:
        """How many actions of the round go on it."""
        return 1

    def ready(self, fighter: Any) -> PerTrial:
        """In which trials it can be taken."""
        raise NotImplementedError

    def apply(self, fighter: Any) -> None:
        raise NotImplementedError


class Reload(Action):
    """Reloading before he has to."""

    def ready(self, fighter: Fighter) -> PerTrial:
        return fighter.can_reload

    def apply(self, fighter: Fighter) -> None:
        fighter.reload()


class TakeAim(Action):
    def ready(self, fighter: Fighter) -> PerTrial:
        return no(fighter.aimed)

    def apply(self, fighter: Fighter) -> None:
        fighter.aims = True
        fighter.report(story.does, fighter, "takes aim")


class Clear(Action):
    def ready(self, fighter: Fighter) -> PerTrial:
        return fighter.jammed

    def apply(self, fighter: Fighter) -> None:
        fighter.jammed = False
        fighter.report(story.does, fighter, "clears the gun")


class LoseAttack(Action):
    why: ClassVar[str]

    def ready(self, fighter: Any) -> PerTrial:
        return fighter.cowed

    def apply(self, fighter: Fighter) -> None:
        fighter.cowed = False
        fighter.side.foes.score.add("attacks_denied", fighter.turn, 1)
        fighter.report(story.loses_attack, fighter, self.why)


class Firing(Action):
    """An attack, unless a chore is due. Each game says what its chores are, and makes the attack."""

    before_reloading: ClassVar[tuple[type[Action], ...]] = ()
    after_reloading: ClassVar[tuple[type[Action], ...]] = ()

    def __init__(self, side: Side, character: Any, line: RoundPlan) -> None:
        super().__init__(side, character, line)
        self.rule: Any = line.rule
        before, after = (
            [each(side, character, line) for each in chores] for chores in (self.before_reloading, self.after_reloading)
        )
        self.chores = [*before, *[Refill(self)] * bool(character.magazine), *after]

    @property
    def times(self) -> int:
        return self.line.actions

    def ready(self, shooter: Fighter) -> PerTrial:
        return both(no(shooter.beyond), no(self.short(shooter)))

    def apply(self, shooter: Fighter) -> None:
        shooter = shooter.without(one_of(shooter.dry, shooter.beyond))
        for chore in self.chores if shooter else ():
            if anywhere(due := chore.ready(shooter)):
                chore.apply(shooter.only(due))
                if not (shooter := shooter.only(no(due))):
                    return
        if shooter:
            for scenario, each in self._scenes(shooter):
                self.attack(each, scenario)
                if self.character.magazine:
                    self.check_gun(each, scenario)

    def seen_at(self, distance: float | None, group: int | None = None) -> Any:
        return self.side.scenario(self.character, distance, group)

    def _scenes(self, shooter: Fighter) -> Iterator[tuple[Any, Any]]:
        """A rule sees one scenario at a time, so trials are taken apart by distance, and by target if it may look."""
        foes = self.side.foes
        for distance, each in shooter.by(shooter.distance):
            if self.drill.sees_target and len(set(foes.looks_like)) > 1:
                place = each.foe(self.first_rank(each, self.seen_at(distance))).place
                group = np.take(foes.looks_like, place) if varies(place) else foes.looks_like[place]
                yield from ((self.seen_at(distance, number), part) for number, part in each.by(group))
            else:
                yield self.seen_at(distance), each

    def short(self, shooter: Fighter) -> PerTrial:
        """Where the gun holds less than the attack declares."""
        if not self.character.magazine:
            return False
        short = np.zeros(len(shooter.turn), bool)
        for distance, there in values_of(shooter.distance):
            each = shooter.only(there)
            lacking = each.loaded < self.declares(each, self.seen_at(distance))
            if there is True:
                return lacking
            short[there] = lacking
        return short

    def check_gun(self, shooter: Fighter, scenario: Any) -> None:
        if anywhere(empty := shooter.loaded < self.least(shooter, scenario)):
            shooter.scores("p_empty", empty)
        spent = shooter.loaded == 0 if self.character.lines else empty
        if self.character.spare_magazines is not None:
            shooter.only(both(spent, shooter.spares == 0)).run_dry()

    @classmethod
    def unavailable(cls, rule: Any, scenario: Any) -> str:
        """Why the attack can't be made with a full gun against the opening layout, or nothing."""
        if reason := rule.unavailable(scenario):
            return str(reason)
        if scenario.magazine and (shots := cls.shots_with_a_full_gun(drill_of(rule), scenario)) > scenario.magazine:
            return f"needs {shots} shots, and the magazine holds {scenario.magazine}"
        return ""

    # What each game fills in.

    @classmethod
    def shots_with_a_full_gun(cls, drill: Any, scenario: Any) -> int:
        raise NotImplementedError

    def declares(self, shooter: Any, scenario: Any) -> PerTrial:
        raise NotImplementedError

    def least(self, shooter: Any, scenario: Any) -> PerTrial:
        """What the attack would declare against one target."""
        return self.declares(shooter, scenario)

    def first_rank(self, shooter: Any, scenario: Any) -> PerTrial:
        raise NotImplementedError

    def attack(self, shooter: Any, scenario: Any) -> None:
        raise NotImplementedError


class Refill(Action):
    """The gun can't pay for the attack. He reloads if that would help, and otherwise the attack is skipped."""

    def __init__(self, firing: Firing) -> None:
        super().__init__(firing.side, firing.character, firing.line)
        self.firing = firing

    def ready(self, shooter: Fighter) -> PerTrial:
        return self.firing.short(shooter)

    def apply(self, shooter: Fighter) -> None:
        shooter.scores("p_empty")
        # With tactics, a few shots may still pay for some other line.
        spent = both(shooter.spares == 0, shooter.loaded == 0 if self.character.lines else True)
        shooter.only(spent).run_dry()
        shooter.only(shooter.can_reload).reload()
