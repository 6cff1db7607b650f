"""Firing as a D6 action: its chores, whom it engages, and what other actions cost it. Also the full dodge."""

from functools import cached_property
from typing import Any

from balance.dice.codes import DieCode, PerTrial
from balance.engine import checked
from balance.engine.actions import Action, Clear, Firing
from balance.engine.per_trial import anywhere, no, one_of, ones, where
from balance.engine.targeting import rank_of_target
from balance.games.d6.attack import Shot
from balance.games.d6.chores import Cock, Draw, MoveSelector, Reel, StayPinned
from balance.games.d6.engage import Forecast, alone, engage, forecast, opening_shots
from balance.games.d6.fighter import NEVER, D6Fighter
from balance.games.d6.scenario import D6Scenario


class D6Firing(Firing):
    before_reloading = (Draw, MoveSelector)
    after_reloading = (Clear, Cock, Reel, StayPinned)

    @property
    def times(self) -> int:
        """A full dodge is the only action."""
        me = self.character
        dodges = self.side.under_fire and (me.dodge or self.side.foes.rulings.dodging.static)
        only_dodges = dodges and self.line.dodge_mode == "full" and not me.separate_gunner
        return 0 if only_dodges else self.line.actions

    def attack(self, shooter: D6Fighter, scenario: D6Scenario) -> None:
        stance, wanted = engage(shooter, scenario, self.drill, shooter.turn, self._trims)
        ranks = [self._first_rank(shooter, wanted), *range(1, len(stance.space))]
        shot = Shot(shooter, [shooter.foe(rank) for rank in ranks], stance, self.rule, self.drill)
        shot.take(self._cost_of_actions(shooter) + shooter.hindrance)

    def _first_rank(self, shooter: D6Fighter, wanted: PerTrial) -> PerTrial:
        """An attack on one target goes where he likes. One on several begins at the first standing."""
        on_one = wanted is not None and wanted <= 1
        return where(on_one, rank_of_target(shooter, self.line.targeting)) if anywhere(on_one) else 0

    def _cost_of_actions(self, shooter: D6Fighter) -> DieCode:
        return DieCode.of_dice(self.line.actions - 1 + (ones(shooter.guard != NEVER) if shooter.pays_to_dodge else 0))

    def count_attacks(self, shooter: D6Fighter) -> PerTrial:
        """How many he can expect to make in the round that is starting."""
        chore_is_due: PerTrial = False
        for chore in self.chores:
            chore_is_due = one_of(chore_is_due, chore.ready(shooter))
        unable = one_of(shooter.down, one_of(shooter.dry, shooter.beyond))
        return where(no(unable), self.line.actions - ones(chore_is_due))

    @cached_property
    def _forecasts(self) -> dict[float, Forecast]:
        return {}

    def forecast(self, distance: float) -> Forecast:
        if distance not in self._forecasts:
            self._forecasts[distance] = forecast(self.drill, self.seen_at(distance))
        return self._forecasts[distance]

    @cached_property
    def _trims(self) -> bool:
        """An attack that a full gun could pay for at first engages fewer targets rather than become impossible."""
        scenario, drill = self.seen_at(self.side.rulings.distance), self.drill
        return bool(drill.pays_by_width and scenario.magazine and opening_shots(drill, scenario) <= scenario.magazine)

    @classmethod
    def shots_with_a_full_gun(cls, drill: Any, scenario: D6Scenario) -> int:
        return opening_shots(drill, scenario)

    def declares(self, shooter: D6Fighter, scenario: D6Scenario) -> PerTrial:
        if not self.drill.pays_by_width:
            return self.least(shooter, scenario)
        with checked.running(self.rule.name):
            return self.drill.declares(engage(shooter, scenario, self.drill, shooter.turn.quietly(), self._trims)[0])

    def least(self, shooter: D6Fighter, scenario: D6Scenario) -> PerTrial:
        return self.drill.declares(alone(shooter, scenario, shooter.turn.quietly()))

    def first_rank(self, shooter: D6Fighter, scenario: D6Scenario) -> PerTrial:
        return self._first_rank(shooter, self.drill.engages(alone(shooter, scenario, shooter.turn.quietly())))


class FullDodge(Action):
    """The line's `dodge_mode` does the dodging. Nothing else is done, unless a separate gunner fires on."""

    needs_a_gun = False

    @cached_property
    def _gunner(self) -> D6Firing | None:
        me = self.character
        return D6Firing(self.side, me, me.usual) if me.separate_gunner and me.usual.rule else None

    @property
    def times(self) -> int:
        return self._gunner.times if self._gunner else 0

    def ready(self, fighter: D6Fighter) -> PerTrial:
        return self.character.dodge is not None

    def apply(self, fighter: D6Fighter) -> None:
        if self._gunner:
            self._gunner.apply(fighter)
