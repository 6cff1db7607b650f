"""What a fighter with a gun can spend an action on, in either game."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, ClassVar, TypeVar

import numpy as np

from balance.dice.codes import PerTrial
from balance.engine.actions import Action, AttackAction, Options
from balance.engine.character import Character, Matchup, RoundPlan
from balance.engine.keys import GUN
from balance.engine.per_trial import anywhere, both, no, one_of
from balance.engine.rule import AttackRule
from balance.engine.side import Side
from balance.engine.story import tell_deed
from balance.engine.targeting import face_target
from balance.games.common import story
from balance.games.common.guns import Gun, GunCharacter, GunFighter

F = TypeVar("F", bound=GunFighter)


class GunRule(AttackRule):
    @property
    def can_jam(self) -> bool:
        return False

    def count_opening_shots(self, matchup: Matchup) -> int:
        """What the attack declares with a full gun, against the row as it first stands."""
        raise NotImplementedError


def get_gun(character: Character) -> Gun:
    assert isinstance(character.weapon, Gun)
    return character.weapon


class Reload(Action[GunFighter]):
    """Reloading before he has to."""

    words = "reload"

    def is_ready(self, fighter: GunFighter) -> PerTrial:
        return both(no(fighter.dry), fighter.can_reload)

    def apply(self, fighter: GunFighter) -> None:
        fighter.reload()

    @classmethod
    def list_options(cls, character: Character, under_fire: bool) -> Options | None:
        return {} if get_gun(character).magazine else None


class TakeAim(Action[GunFighter]):
    words = "aim"

    def is_ready(self, fighter: GunFighter) -> PerTrial:
        return no(one_of(fighter.dry, fighter.aimed))

    def apply(self, fighter: GunFighter) -> None:
        fighter.aims = True
        fighter.record(tell_deed, fighter, "takes aim")

    @classmethod
    def list_options(cls, character: Character, under_fire: bool) -> Options | None:
        return {} if character.weapon.kind == GUN else None


class ClearJam(Action[GunFighter]):
    def is_ready(self, fighter: GunFighter) -> PerTrial:
        return fighter.jammed

    def apply(self, fighter: GunFighter) -> None:
        fighter.jammed = False
        fighter.record(tell_deed, fighter, "clears the gun")


class LoseAttack(Action[F]):
    why: ClassVar[str]

    def is_ready(self, fighter: F) -> PerTrial:
        return fighter.pinned

    def apply(self, fighter: F) -> None:
        fighter.pinned = False
        fighter.side.foes.score.add("attacks_denied", fighter.trials, fighter.means_to_attack)
        fighter.record(story.tell_lost_attack, fighter, self.why)


def take_prerequisites(prerequisites: Iterable[Action[Any]], fighter: F) -> F:
    """The first that is due takes his action. Returns him in the trials where none was."""
    for prerequisite in prerequisites:
        if fighter and anywhere(due := prerequisite.is_ready(fighter)):
            prerequisite.apply(fighter.only(due))
            fighter = fighter.only(no(due))
    return fighter


class FireAction(AttackAction[F]):
    """An attack, unless one of its prerequisites is due and takes the action. Each game lists those, and attacks."""

    before_reloading: ClassVar[tuple[type[Action[Any]], ...]] = ()
    after_reloading: ClassVar[tuple[type[Action[Any]], ...]] = ()
    character: GunCharacter

    def __init__(self, side: Side, character: Character, plan: RoundPlan) -> None:
        super().__init__(side, character, plan)
        assert isinstance(plan.rule, GunRule)
        self.rule, self.gun = plan.rule, self.character.weapon
        self.prerequisites = [each(side, character, plan) for each in self.before_reloading]
        if self.gun.magazine:
            self.prerequisites.append(Refill(self))
        self.prerequisites += [each(side, character, plan) for each in self.after_reloading]

    @cached_property
    def matchup(self) -> Matchup:
        """As the fight begins. It gives the attack its shape; the numbers are the fighters' stats."""
        return self.side.spec.match(self.character, self.side.foes.spec)

    def is_ready(self, shooter: F) -> PerTrial:
        return no(one_of(one_of(shooter.dry, shooter.out_of_range), self.is_short(shooter)))

    def is_ready_as_usual(self, shooter: F) -> PerTrial:
        acts = no(one_of(shooter.dry, shooter.out_of_range))
        if self.gun.spare_magazines is None and not self.character.lines:
            return acts
        return both(acts, one_of(shooter.can_reload, no(self.is_short(shooter))))

    def begin_fight(self, shooter: F) -> None:
        """One who comes with too few shots and no spare magazine is out of ammunition before anybody chooses."""
        if shooter := shooter.only(shooter.spares == 0):
            self._check_gun(shooter)

    def apply(self, shooter: F) -> None:
        shooter = shooter.without(one_of(shooter.dry, shooter.out_of_range))
        if shooter and self.side.on_a_line and (shooter := shooter.only(shooter.distance <= shooter.farthest)):
            shooter = face_target(shooter, self.pick_first_rank)
        if not (shooter := take_prerequisites(self.prerequisites, shooter)):
            return
        # A rule in Python may look at any key of the shooter or his target, so it is shown one matchup at a time.
        for matchup, each in self._split_by_target(shooter) if self.rule.is_code else [(self.matchup, shooter)]:
            self.attack(each, matchup)
            if self.gun.magazine:
                self._check_gun(each)

    def is_short(self, shooter: F) -> PerTrial:
        """Where the gun holds less than the attack declares."""
        return shooter.loaded < self.count_shots(shooter) if self.gun.magazine else False

    def _check_gun(self, shooter: F) -> None:
        if anywhere(empty := shooter.loaded < self.count_fewest_shots(shooter)):
            shooter.score("p_empty", empty)
        if self.gun.spare_magazines is not None:
            spent = shooter.loaded == 0 if self.character.lines else empty
            shooter.only(both(spent, shooter.spares == 0)).run_dry()

    @classmethod
    def find_obstacle(cls, rule: AttackRule, matchup: Matchup) -> str:
        assert isinstance(rule, GunRule)
        if reason := rule.find_obstacle(matchup):
            return reason
        magazine = get_gun(matchup.attacker).magazine
        if magazine and (shots := rule.count_opening_shots(matchup)) > magazine:
            return f"needs {shots} shots, and the magazine holds {magazine}"
        return ""

    # For what can be worked out only for one matchup at a time.

    def find_matchup(self, cell: int, distance: float | None, target: int = 0) -> Matchup:
        """In one cell of the block, against whoever is at one place of the enemy's row."""
        ours, theirs = self.side.specs[cell], self.side.foes.specs[cell]
        shooter = ours.groups[self.group].holding(self.plan.hand)
        distance = None if ours.settings.distance is None else distance
        return Matchup(shooter, theirs.members[target], ours.settings, theirs.layout, distance)

    def _split_by_target(self, shooter: F) -> Iterator[tuple[Matchup, F]]:
        """A block with a rule in Python holds only one cell."""
        for distance, each in shooter.split_by(shooter.distance):
            place = each.find_foe(self.pick_first_rank(each)).place if any(self._first_alike) else 0
            for target, part in each.split_by(np.take(self._first_alike, place)):
                yield self.find_matchup(0, distance, int(target)), part

    @cached_property
    def _first_alike(self) -> list[int]:
        """For each enemy, the place of the first whom a rule could not tell from him."""
        first: dict[tuple[object, ...], int] = {}
        seen = (tuple(his.values[name] for name in self.seen_of_a_target) for his in self.side.foes.spec.members)
        return [first.setdefault(keys, place) for place, keys in enumerate(seen)]

    # What each game fills in.

    seen_of_a_target: ClassVar[tuple[str, ...]]  # the keys that a rule in Python can look at

    def count_shots(self, shooter: F) -> PerTrial:
        """Those that the attack declares."""
        raise NotImplementedError

    def count_fewest_shots(self, shooter: F) -> PerTrial:
        """Those that it would declare against one target."""
        return self.count_shots(shooter)

    def pick_first_rank(self, shooter: F) -> PerTrial:
        raise NotImplementedError

    def attack(self, shooter: F, matchup: Matchup) -> None:
        raise NotImplementedError


class Refill(Action[F]):
    """The gun can't pay for the attack. He reloads if that would help, and otherwise the attack is skipped."""

    def __init__(self, fire: FireAction[F]) -> None:
        super().__init__(fire.side, fire.character, fire.plan)
        self.fire = fire

    def is_ready(self, shooter: F) -> PerTrial:
        return self.fire.is_short(shooter)

    def apply(self, shooter: F) -> None:
        shooter.score("p_empty")
        # With tactics, a few shots may still pay for some other line.
        spent = both(shooter.spares == 0, shooter.loaded == 0 if self.character.lines else True)
        shooter.only(spent).run_dry()
        shooter.only(shooter.can_reload).reload()
