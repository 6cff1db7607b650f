"""What a D6 fighter can spend a round on, and what may have to come before he attacks."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from balance.dice.codes import PerTrial
from balance.engine.actions import Action, Options
from balance.engine.character import Character, Matchup, RoundPlan
from balance.engine.per_trial import anywhere, both, list_combinations, no, one_of, ones, where
from balance.engine.side import Side
from balance.engine.stats import make_arrays, pick_from_arrays
from balance.engine.story import tell_deed
from balance.engine.targeting import face_target, pick_rank
from balance.games.common.checked import NamingRule
from balance.games.common.close_actions import CloseAction, StrikeAction, ThrowAction, move
from balance.games.common.gun_actions import ClearJam, FireAction, LoseAttack, Reload, TakeAim
from balance.games.d6.attack import D6Attack
from balance.games.d6.blast import throw_blast
from balance.games.d6.character import D6Character, D6Plan
from balance.games.d6.engage import Forecast, engage, get_forecast, make_forecast, set_up
from balance.games.d6.fighter import D6Fighter
from balance.games.d6.keys import FLAT_NAMES, RANGES, D6Settings
from balance.games.d6.melee import strike_blow
from balance.games.d6.rule import AttackSetup, D6Rule


class Draw(Action[D6Fighter]):
    def is_ready(self, fighter: D6Fighter) -> PerTrial:
        return no(fighter.drawn)

    def apply(self, fighter: D6Fighter) -> None:
        fighter.drawn = True
        fighter.record(tell_deed, fighter, "draws the weapon")


class MoveSelector(Action[D6Fighter]):
    def is_ready(self, fighter: D6Fighter) -> PerTrial:
        assert isinstance(self.plan.rule, D6Rule)
        return self.plan.rule.aim.selector and no(fighter.selected)

    def apply(self, fighter: D6Fighter) -> None:
        fighter.selected = True
        fighter.record(tell_deed, fighter, "moves the fire selector")


class Cock(Action[D6Fighter]):
    character: D6Character

    def is_ready(self, fighter: D6Fighter) -> PerTrial:
        return self.character.weapon.single_action and no(fighter.cocked)

    def apply(self, fighter: D6Fighter) -> None:
        fighter.cocked = True
        fighter.record(tell_deed, fighter, "cocks the gun")


class Reel(LoseAttack[D6Fighter]):
    why = "hurt this round"

    def is_ready(self, fighter: D6Fighter) -> PerTrial:
        return fighter.reeling


class StayPinned(LoseAttack[D6Fighter]):
    why = "pinned"


def _count_actions(side: Side, character: D6Character, plan: D6Plan) -> int:
    """A full dodge is his only action, unless somebody else fires the gun."""
    if plan.dodge_mode != "full" or not side.under_fire or character.weapon.separate_gunner:
        return plan.actions
    settings = side.foes.spec.settings
    assert isinstance(settings, D6Settings)
    return 0 if settings.dodging.static or character.can_defend_against(side.foes.spec) else plan.actions


class D6Fire(FireAction[D6Fighter]):
    keys = ("actions", "targeting", "dodge_mode", "force_point", "stun")
    before_reloading = (Draw, MoveSelector)
    after_reloading = (ClearJam, Cock, Reel, StayPinned)
    seen_of_a_target = tuple(FLAT_NAMES.renamed.get(name, name) for name in FLAT_NAMES.of_targets)
    character: D6Character
    plan: D6Plan
    rule: D6Rule

    @property
    def times(self) -> int:
        return _count_actions(self.side, self.character, self.plan)

    def get_rule(self, shooter: D6Fighter) -> D6Rule:
        return cast(D6Rule, self.versions.get_rule(shooter))

    def attack(self, shooter: D6Fighter, matchup: Matchup) -> None:
        rule, actions = self.get_rule(shooter), self.versions.count_actions(shooter)
        setup, wanted = engage(shooter, rule, set_up(shooter, matchup, shooter.trials), self._may_trim(shooter))
        ranks = [self._pick_rank(shooter, wanted), *range(1, len(setup.space))]
        D6Attack(shooter, [shooter.find_foe(rank) for rank in ranks], rule, setup, actions).make()

    def _pick_rank(self, shooter: D6Fighter, wanted: PerTrial | None) -> PerTrial:
        """An attack on one target goes where he likes. One on several begins at the first standing."""
        on_one = wanted is not None and wanted <= 1
        return where(on_one, pick_rank(shooter, self.plan.targeting)) if anywhere(on_one) else 0

    def _may_trim(self, shooter: D6Fighter) -> PerTrial:
        """An attack that a full gun could pay for at first engages fewer targets rather than become impossible."""
        if not (self.gun.magazine and self.rule.pays_by_width):
            return False
        return pick_from_arrays(self._was_affordable, self.versions.find_index(shooter))  # type: ignore[no-any-return]

    @cached_property
    def _was_affordable(self) -> PerTrial:
        matchups = [self.find_matchup(cell, spec.settings.distance) for cell, spec in enumerate(self.side.specs)]
        pairs = ((rule, matchups[index // self.versions.lines]) for index, rule in enumerate(self.versions.rules))
        affordable: PerTrial = make_arrays([_can_pay_at_first(cast(D6Rule, rule), matchup) for rule, matchup in pairs])
        return affordable

    def _suppose(self, shooter: D6Fighter) -> AttackSetup:
        return set_up(shooter, self.matchup, shooter.trials.silence())

    def count_shots(self, shooter: D6Fighter) -> PerTrial:
        if not self.rule.pays_by_width:
            return self.count_fewest_shots(shooter)
        if not shooter.facing:
            shooter = face_target(shooter, self.pick_first_rank)
        with NamingRule((rule := self.get_rule(shooter)).name):
            return rule.count_shots(engage(shooter, rule, self._suppose(shooter), self._may_trim(shooter))[0])

    def count_fewest_shots(self, shooter: D6Fighter) -> PerTrial:
        rule = self.get_rule(shooter)
        return rule.count_shots(self._suppose(shooter)) if rule.pays_by_width else rule.aim.shots

    def pick_first_rank(self, shooter: D6Fighter) -> PerTrial:
        return self._pick_rank(shooter, self.get_rule(shooter).count_targets(self._suppose(shooter)))

    # What others can foresee of it.

    def count_attacks(self, shooter: D6Fighter) -> PerTrial:
        """How many he can expect to make in the round that is starting."""
        delayed: PerTrial = False
        for prerequisite in self.prerequisites:
            delayed = one_of(delayed, prerequisite.is_ready(shooter))
        unable = one_of(shooter.down, one_of(shooter.dry, shooter.out_of_range))
        return where(no(unable), self.versions.count_actions(shooter) - ones(delayed))

    def list_forecasts(self, shooter: D6Fighter) -> tuple[list[Forecast], PerTrial]:
        """Those that he has in some trial, and which he has in each."""
        found, which = list_combinations(self.versions.find_index(shooter), shooter.range)
        for index, at in found:
            if (index, at) not in self._forecasts:
                self._forecasts[index, at] = self._make_forecast(index, RANGES[at])
        numbers: dict[Forecast, int] = {}
        distinct = [numbers.setdefault(self._forecasts[each], len(numbers)) for each in found]
        return list(numbers), np.take(distinct, which) if len(numbers) > 1 else 0

    @cached_property
    def _forecasts(self) -> dict[tuple[int, ...], Forecast]:
        return {}

    def _make_forecast(self, index: int, at: str) -> Forecast:
        """A player thinks in ranges, so one distance stands for each: the first of the fight, or else where it ends."""
        cell = index // self.versions.lines
        matchup = self.find_matchup(cell, self.side.specs[cell].settings.distance)
        if matchup.range != at:
            matchup = replace(matchup, distance=(0, *matchup.attacker.weapon.band_ends)[RANGES.index(at)])
        return make_forecast(cast(D6Rule, self.versions.rules[index]), matchup)

    # For best play.

    @classmethod
    def list_options(cls, character: Character, under_fire: bool) -> Options:
        assert isinstance(character, D6Character)
        options: dict[str, tuple[Any, ...]] = {"actions": (1, 2, 3)}
        if under_fire and (character.body.dodge or character.body.parry):
            usual = character.body.dodge_mode
            options["dodge_mode"] = ("reaction" if usual in ("never", "full") else usual, "never")
        if character.body.force_points:
            options["force_point"] = (False, True)
        if character.weapon.stun_setting:
            options["stun"] = (False, True)
        return options

    @classmethod
    def list_own_options(cls, character: Character) -> list[Mapping[str, Any]]:
        return [{}, {"force_point": True}] if character.values["force_points"] else [{}]


class D6CloseAction(CloseAction[D6Fighter]):
    keys, due_first = D6Fire.keys, (Draw, Reel, StayPinned)
    character: D6Character
    plan: D6Plan

    @property
    def times(self) -> int:
        return _count_actions(self.side, self.character, self.plan)

    def count_attacks(self, attacker: D6Fighter) -> PerTrial:
        """How many he can expect to make in the round that is starting."""
        unable = one_of(attacker.down, one_of(attacker.only_runs, no(self.is_ready(attacker))))
        return where(
            no(unable), self.versions.count_actions(attacker) - ones(one_of(attacker.pinned, no(attacker.drawn)))
        )

    def list_forecasts(self, attacker: D6Fighter) -> tuple[list[Forecast], PerTrial]:
        found, which = list_combinations(attacker.range_number)
        return [get_forecast(number) for (number,) in found], which

    @classmethod
    def list_options(cls, character: Character, under_fire: bool) -> Options:
        return D6Fire.list_options(character, under_fire)


class D6Strike(D6CloseAction, StrikeAction[D6Fighter]):
    def can_strike(self, fighter: D6Fighter) -> PerTrial:
        return both(fighter.in_melee, no(fighter.only_runs))

    def close_in(self, fighter: D6Fighter) -> None:
        move(fighter, fighter.may_go, "moves")

    def attack(self, attacker: D6Fighter, target: D6Fighter) -> None:
        strike_blow(attacker, target, self.versions.count_actions(attacker))


class D6Throw(D6CloseAction, ThrowAction[D6Fighter]):
    def attack(self, attacker: D6Fighter, target: D6Fighter) -> None:
        throw_blast(attacker, target, self.versions.count_actions(attacker))


def _can_pay_at_first(rule: D6Rule, matchup: Matchup) -> bool:
    return bool(rule.count_opening_shots(matchup) <= matchup.attacker.values["magazine"])


def _change_dodge(plan: RoundPlan, mode: str) -> RoundPlan:
    assert isinstance(plan, D6Plan)
    return replace(plan, dodge_mode=mode)


class D6Reload(Reload):
    keys = ("dodge_mode", "force_point")

    @classmethod
    def adjust_plan(cls, plan: RoundPlan) -> RoundPlan:
        """He can't both reload and make a full dodge."""
        assert isinstance(plan, D6Plan)
        return _change_dodge(plan, "reaction") if plan.dodge_mode == "full" else plan


class D6Aim(TakeAim):
    keys = ("force_point",)

    @classmethod
    def adjust_plan(cls, plan: RoundPlan) -> RoundPlan:
        return _change_dodge(plan, "never")


class FullDodge(Action[D6Fighter]):
    """The plan's `dodge_mode` does the dodging. Nothing else is done, unless a separate gunner fires on."""

    words = "make a full dodge"
    keys = ("force_point",)
    needs_a_weapon = False
    character: D6Character

    @cached_property
    def _gunner(self) -> D6Fire | None:
        his, usual = self.character, self.character.usual.find_for_hand(self.plan.hand)
        fires_on = his.weapon.separate_gunner and usual.rule and usual.hand == self.plan.hand
        return D6Fire(self.side, his, usual) if fires_on else None

    @property
    def times(self) -> int:
        return self._gunner.times if self._gunner else 0

    def is_ready(self, fighter: D6Fighter) -> PerTrial:
        return bool(self.character.body.dodge or self.character.body.parry)

    def apply(self, fighter: D6Fighter) -> None:
        if self._gunner:
            self._gunner.apply(fighter)

    @classmethod
    def adjust_plan(cls, plan: RoundPlan) -> RoundPlan:
        return _change_dodge(plan, "full")

    @classmethod
    def list_options(cls, character: Character, under_fire: bool) -> None:
        return None
