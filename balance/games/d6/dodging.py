"""`when-it-pays`: he dodges when that prevents a greater share of the enemy's hits than it costs of his own."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from balance.dice.codes import NO_DICE, DieCode, PerTrial
from balance.dice.pools import Array
from balance.engine.declaration import Declared
from balance.engine.per_trial import anywhere, both, combinations, either, no, ones, smaller, where
from balance.games.d6.engage import Forecast
from balance.games.d6.fighter import FULL, NEVER, REACTION, WHEN_IT_PAYS, D6Fighter
from balance.games.d6.firing import D6Firing
from balance.games.d6.odds import WHOLE_HIT, expect_hits

# A fight that drags on is not won either. So he weighs the enemy's hits as if one more came every ten rounds, which no
# dodge prevents. Without it he would give up most of his own hits to be rid of a danger that is slight anyway.
STALEMATE = WHOLE_HIT // 10


class Plan(NamedTuple):
    """A fighter's fire in this round, as far as it is known once everybody has declared."""

    forecast: Forecast
    code: DieCode  # before scale
    attacks: int
    targets: int


class Guard(NamedTuple):
    """What a fighter meets an attack with."""

    mode: int
    dodge: DieCode
    cover: DieCode
    scale: int


def settle_dodges(party: Declared, enemy: Declared) -> None:
    """Once everybody has declared, those who would pay more for a dodge than it is worth go without one.

    All decide at once, so each takes it that an enemy who is still deciding will not dodge.
    """
    if any(anywhere(_is_deciding(fighter)) for fighter, _ in (*party, *enemy)):
        ours, theirs = _Plans(party), _Plans(enemy)
        for fighter, declines in [*_decide(party, ours, theirs), *_decide(enemy, theirs, ours)]:
            fighter.guard = either(declines, NEVER, fighter.guard)


def _is_deciding(fighter: D6Fighter) -> PerTrial:
    """A dodge that costs him nothing needs no decision."""
    return both(fighter.guard == WHEN_IT_PAYS, fighter.pays_to_dodge)


def _decide(side: Declared, ours: "_Plans", theirs: "_Plans") -> Iterator[tuple[D6Fighter, PerTrial]]:
    """Each fighter who has to decide, and the trials in which he declines to dodge."""
    first = side[0][0].foe()
    targets, target = _list_guards(first, where(no(_is_deciding(first)), first.guard))
    own_hits = np.array([_weigh_own_hits(plan, guard) for plan in ours.listed for guard in targets], np.int64).T
    enemy_hits: dict[Guard, Array] = {}
    for (fighter, _), plan in zip(side, ours.of_fighter, strict=True):
        if not anywhere(deciding := _is_deciding(fighter)):
            continue
        made, made_while_dodging = own_hits.take(plan * len(targets) + target, axis=1)
        guards, which = _list_guards(fighter, WHEN_IT_PAYS)
        pays: PerTrial = False
        for number, guard in enumerate(guards):
            if guard not in enemy_hits:
                enemy_hits[guard] = theirs.add_up_hits(guard) + STALEMATE * _count_allies(fighter)
            taken, taken_while_dodging = enemy_hits[guard]
            pays = pays | both(which == number, taken_while_dodging * made < taken * made_while_dodging)
        yield fighter, both(deciding, no(pays))


def _count_allies(fighter: D6Fighter) -> Array:
    return np.asarray(fighter.side.standing(fighter.turn), np.int64)


def _list_guards(fighter: D6Fighter, mode: PerTrial) -> tuple[list[Guard], PerTrial]:
    """The guards that he has in some trial, and which he has in each."""
    dodge, cover = fighter.dodge_code(fighter.side.foes.rulings) * ones(mode != NEVER), fighter.own("cover_code")
    found, which = combinations(mode, dodge.dice, dodge.pips, cover.dice, cover.pips, fighter.own("scale_dice"))
    return [Guard(each[0], DieCode(*each[1:3]), DieCode(*each[3:5]), each[5]) for each in found], which


class _Plans:
    """One side's plans, numbered. For each fighter there is the number of his plan in each trial, or 0 for none."""

    def __init__(self, side: Declared) -> None:
        self.listed: dict[Plan | None, int] = {None: 0}
        self.of_fighter: list[PerTrial] = []
        for fighter, actions in side:
            numbers: PerTrial = 0
            for action, acting in actions:
                if not isinstance(action, D6Firing):
                    continue
                for distance, each in acting.by(acting.distance):
                    own = each.turn.put(acting.turn, self._number(action, each, distance), 0)
                    numbers = numbers + acting.turn.put(fighter.turn, own, 0)
            self.of_fighter.append(numbers)

    def _number(self, firing: D6Firing, shooter: D6Fighter, distance: float) -> PerTrial:
        forecast = firing.forecast(distance)
        dodges = both(shooter.pays_to_dodge, both(shooter.guard != NEVER, no(_is_deciding(shooter))))
        # A stun passes, so it is no reason to trade a dodge for a poorer shot. Only wounds count here.
        dice_lost = shooter.dice_lost_to_wounds + firing.line.actions - 1 + ones(dodges)
        code = shooter.attack_code(forecast.scenario) + forecast.bonus - DieCode.of_dice(dice_lost)
        targets = smaller(shooter.side.foes.standing(shooter.turn), len(forecast.hits))
        found, which = combinations(code.dice, code.pips, firing.count_attacks(shooter), targets)
        plans = (Plan(forecast, DieCode(*code), times, on) if times and on else None for *code, times, on in found)
        return np.take([self.listed.setdefault(plan, len(self.listed)) for plan in plans], which)

    def add_up_hits(self, guard: Guard) -> Array:
        """The whole side's hits in a round on such a fighter: a row without his dodge, and a row with it."""
        guards = (guard._replace(dodge=NO_DICE), guard)
        table = np.array([[_expect(plan, each) for plan in self.listed] for each in guards], np.int64)
        return np.asarray(sum(table.take(np.atleast_1d(plan), axis=1) for plan in self.of_fighter))


def _weigh_own_hits(plan: Plan | None, target: Guard) -> tuple[int, int]:
    """Without the cost of a dodge and with it. Where he has no hit to lose, the two are the same and not 0."""
    while_dodging = plan and plan._replace(code=plan.code - DieCode(1))
    return 1 + _expect(plan, target), 1 + _expect(while_dodging, target)


@lru_cache(maxsize=4096)
def _expect(plan: Plan | None, guard: Guard) -> int:
    """The hits of a round's fire, in millionths."""
    if plan is None:
        return 0
    scenario = plan.forecast.scenario

    def against(number: int, dodge: DieCode) -> int:
        return plan.attacks * expect_hits(
            scenario.settled(plan.code + scenario.smaller_than(guard.scale)),
            number + plan.forecast.harder,
            scenario.wild_die,
            dodge=dodge,
            cover=scenario.settled(guard.cover),
            hits=plan.forecast.hits[plan.targets - 1],
        )

    undodged = against(scenario.number, NO_DICE)
    if guard.dodge.dice < 1:
        return undodged
    under = scenario.number if guard.mode == FULL else scenario.dodging.under_a_reaction(scenario.number)
    dodged = against(under, guard.dodge + scenario.larger_than(guard.scale))
    return dodged if guard.mode == REACTION else min(dodged, undodged)
