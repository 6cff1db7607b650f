"""One target's number against one attack: the range, his dodge and his cover."""

from collections.abc import Callable
from functools import partial

import numpy as np

from balance.dice.codes import DieCode, PerTrial, is_zero
from balance.engine.per_trial import anywhere, both, combinations, either, everywhere, larger, no, one_of, where
from balance.games.d6.dice import fixed, roll
from balance.games.d6.fighter import FULL, HIGHER, NEVER, NO_DICE_LEFT, UNROLLED, WHEN_IT_HELPS, WHEN_IT_PAYS, D6Fighter
from balance.games.d6.odds import expect_hits
from balance.games.d6.scenario import D6Scenario


class Defence:
    def __init__(self, target: D6Fighter, scenario: D6Scenario, rank: int, harder: PerTrial, attack: DieCode) -> None:
        self.target, self.scenario, self.rank, self.harder = target, scenario, rank, harder
        self.range_number, self.attack = scenario.number, attack
        self.guard = target.guard
        self.tries: PerTrial = self.guard != NEVER
        self.dodge: PerTrial = NO_DICE_LEFT
        self._rolled: PerTrial = False
        self._points: PerTrial = None  # in the dodge, once he has thought of spending any
        if anywhere(self.tries):
            self._dodge()
        self.cover = target.own("fixed_cover")
        if not is_zero((cover := scenario.settled(target.own("cover_code"))).dice):
            self.cover = self.cover + roll(target.turn, ("cover", rank), cover, "off")

    def _dodge(self) -> None:
        target, scenario = self.target, self.scenario
        scale = self._scale = scenario.larger_than(target.own("scale_dice"))
        if scenario.dodging.static:
            self.dodge = fixed(target.dodge_code(scenario) + scale)
            return
        turn, tries = target.turn.around(self.tries)
        back = partial(turn.put, target.turn)
        dodger, guard, scale = target.during(turn), turn.share(target.turn, self.guard), turn.share(target.turn, scale)
        if anywhere(choosy := guard == WHEN_IT_HELPS):
            helps = dodger.dodge_helps(scenario, dodger.dodge_code(scenario), scale.dice, self.range_number)
            tries = both(tries, one_of(helps, no(choosy)))
        if anywhere(choosy := guard == WHEN_IT_PAYS):
            attack, harder = (turn.share(target.turn, each) for each in (self.attack, self.harder))
            safer = _is_safer(scenario, attack, harder, dodger.dodge_code(scenario) + scale)
            tries = both(tries, one_of(safer, no(choosy)))
        dodge = dodger.dodge
        rolls = both(tries, one_of(dodge == UNROLLED, dodger.dodge_scale != scale.dice))
        if roller := dodger.only(rolls):
            code = roller.dodge_code(scenario)
            fresh = roll(roller.turn, ("dodge", self.rank), code + roller.turn.share(turn, scale), scenario.wild_die)
            dodge = roller.turn.put(turn, either(code.dice > 0, fresh, NO_DICE_LEFT), dodge)
        self.tries, self._rolled, self.dodge = back(tries, False), back(rolls, False), back(dodge, NO_DICE_LEFT)

    @property
    def dodges(self) -> PerTrial:
        return both(self.tries, self.dodge >= 0)

    def seen(self) -> list[PerTrial]:
        return [self.tries, self.dodge, self.cover]

    def number(self, more_dodge: PerTrial = 0) -> PerTrial:
        number: PerTrial = self.range_number
        if anywhere(dodges := self.dodges):
            under = either(self.guard == FULL, number, self.scenario.dodging.under_a_reaction(number))
            dodged = self.dodge if is_zero(more := under + more_dodge) else self.dodge + more
            if anywhere(higher := self.guard == HIGHER):
                dodged = either(higher, larger(dodged, number), dodged)
            number = dodged if everywhere(dodges) else either(dodges, dodged, number)
        adjustment = self.cover + self.harder
        return larger(number if is_zero(adjustment) else number + adjustment, self.scenario.dodging.least)

    def spend_points(self, is_hit: Callable[[PerTrial], PerTrial]) -> None:
        """Character Points on his dodge. `is_hit` says whether the attack would hit him at some number."""
        target = self.target
        if not anywhere(wants := target.wants_to_spend("dodge")) or self.scenario.dodging.static:
            return
        if not anywhere(wants := both(wants, self.dodges)) or not anywhere(wants := both(wants, is_hit(self.number()))):
            return
        added = either(self._rolled, 0, target.dodge_points)
        # Only the rule knows what makes it miss, so the most that would still be hit is found by halves.
        still_hit: PerTrial = 0
        for step in (16, 8, 4, 2, 1):
            still_hit = still_hit + where(is_hit(self.number(still_hit + step)), step)
        gained, spent = target.spend_points("dodge", ("dodge", self.rank), where(wants, still_hit + 1), added)
        self.dodge = self.dodge + gained
        self._points = added + spent

    def stand(self, fired_on: PerTrial) -> None:
        """A dodge that was needed stands for the round."""
        new = self._rolled if self._points is None else self.tries
        if dodger := self.target.only(both(fired_on, new)):
            his = partial(dodger.turn.share, self.target.turn)
            dodger.dodge, dodger.dodge_scale = his(self.dodge), his(self._scale.dice)
            dodger.dodge_points = 0 if self._points is None else his(self._points)


def _is_safer(scenario: D6Scenario, attack: DieCode, harder: PerTrial, dodge: DieCode) -> PerTrial:
    """Whether the attack is less likely to hit against the dodge than against the range's number."""

    def compare(attack: DieCode, harder: int, dodge: DieCode) -> bool:
        under = scenario.dodging.under_a_reaction(scenario.number)
        dodged = expect_hits(attack, under + harder, scenario.wild_die, dodge=dodge)
        return dodged < expect_hits(attack, scenario.number + harder, scenario.wild_die)

    found, which = combinations(attack.dice, attack.pips, harder, dodge.dice, dodge.pips)
    safer = [compare(DieCode(*each[:2]), each[2], DieCode(*each[3:])) for each in found]
    return safer[0] if len(set(safer)) == 1 else np.take(safer, which)
