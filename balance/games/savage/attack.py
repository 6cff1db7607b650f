"""The Savage Worlds attack, from the pull of the trigger to the survivors' nerve."""

from functools import partial
from typing import Any

import numpy as np

from balance.dice.codes import PerTrial, is_zero
from balance.dice.pools import Array
from balance.engine import checked
from balance.engine import story as shared_story
from balance.engine.actions import Clear, Firing, LoseAttack
from balance.engine.fighter import BOTTOMLESS
from balance.engine.per_trial import anywhere, both, bounds, larger, no, ones, round_again, smaller, varies, where
from balance.engine.targeting import rank_of_target, within_reach
from balance.engine.turn import Turn
from balance.games.savage import story
from balance.games.savage.dice import RAISE, SUCCESS, WILD_DIE, damage_table
from balance.games.savage.fighter import SavageFighter, die, test_nerve, trait
from balance.games.savage.rule import MOST_HITS, Trigger, Volley, checked_volley
from balance.games.savage.scenario import RANGES, SavageScenario

PER_ACTION = PER_AIM = 2
AIM_CANCELS = 4  # of range and cover, where that is more than its bonus


class Scatter(LoseAttack):
    why = "scattered"


class SavageFiring(Firing):
    after_reloading = (Clear, Scatter)

    def attack(self, shooter: SavageFighter, scenario: SavageScenario) -> None:
        shooter.report(story.fires, shooter, self.rule.name)
        trigger = self._trigger(shooter, scenario, shooter.turn)
        volley = checked_volley(self.rule, self.drill, trigger)
        shooter.report(story.volley, volley.poured_on, trigger.dud, volley.rof, volley.leaves_dud)
        totals, ones_rolled = self._shoot(shooter, scenario, volley)
        targets = self._deal(shooter, volley, len(totals))
        for number, (total, target) in enumerate(zip(totals, targets, strict=True)):
            self._resolve(shooter, target, scenario, volley, number, total)
        shooter.aimed = False
        if anywhere(tests := both(volley.suppresses, shooter.side.foes.standing(shooter.turn) > 0)):
            test_nerve(shooter, tests)
        self._pay(shooter, volley, ones_rolled)

    def _trigger(self, shooter: SavageFighter, scenario: SavageScenario, turn: Turn) -> Trigger:
        def spirit() -> tuple[Array, Array]:
            modifier = scenario.spirit.modifier - shooter.wounds
            total, own, _ = trait(turn, "to hold fire", scenario.spirit.dice[0], modifier, scenario.wild_card)
            return total, own

        loaded, dud = shooter.loaded_for_a_rule, shooter.dud
        dud = dud if varies(dud) else np.full(len(turn), dud)
        return Trigger(scenario, loaded, dud, spirit, partial(turn.report, shared_story.formula))

    def _shoot(self, shooter: SavageFighter, scenario: SavageScenario, volley: Volley) -> tuple[list[Array], PerTrial]:
        """The Shooting totals as they are dealt, and how many dice showed a 1.

        A die that isn't rolled, or is lost to a critical failure, totals 0.
        """
        turn, rof, sides = shooter.turn, volley.rof, scenario.skill.dice[0]
        fewest, most = bounds(rof)
        rolled = [die(turn, "Shooting", sides, number) for number in range(most)]
        dice = [each if number < fewest else each * (rof > number) for number, each in enumerate(rolled)]
        ones_rolled: PerTrial = (
            sum((each == 1).view(np.int8) for each in dice) if scenario.wild_card or volley.jams_on else 0
        )
        wild: PerTrial = 0
        counted = rof
        if scenario.wild_card and most:
            wild = die(turn, "Shooting Wild Die", WILD_DIE)
            counted = rof * ones((wild > 1) | (2 * ones_rolled < rof))
        dice = _best_first(dice, wild) if scenario.deal == "best-first" else _as_declared(dice, wild, rof)
        modifier = self._modifier(shooter, scenario, volley)
        shooter.report(story.shooting, sides, rolled, wild, modifier, counted)
        return [where(counted > number, each + modifier) for number, each in enumerate(dice)], ones_rolled

    def _modifier(self, shooter: SavageFighter, scenario: SavageScenario, volley: Volley) -> PerTrial:
        modifier = scenario.skill.modifier - scenario.range_penalty * RANGES[scenario.range]
        modifier = modifier - PER_ACTION * (self.line.actions - 1) + where(shooter.aimed, PER_AIM) - shooter.wounds
        return modifier + volley.bonus - (0 if scenario.mounted else where(volley.rof >= 2, scenario.recoil))

    def _deal(self, shooter: SavageFighter, volley: Volley, dice: int) -> list[SavageFighter]:
        """Each die's target: those standing in order from the one he picks, going round again."""
        first, sharing = rank_of_target(shooter, self.line.targeting), within_reach(shooter)
        spreads = no(volley.poured_on) if anywhere(volley.poured_on) else True
        return [
            shooter.foe(first if not number else round_again(first + where(spreads, number), sharing))
            for number in range(dice)
        ]

    def _resolve(
        self,
        shooter: SavageFighter,
        target: SavageFighter,
        scenario: SavageScenario,
        volley: Volley,
        number: int,
        total: Array,
    ) -> None:
        """One Shooting die against its target."""
        total = total if is_zero(cover := target.own("cover")) else total - cover
        if anywhere(aimed := shooter.aimed):
            cancelled = smaller(scenario.range_penalty * RANGES[scenario.range] + cover, AIM_CANCELS)
            total = total + where(aimed, larger(cancelled - PER_AIM, 0))
        target.report(story.die_dealt, target, total)
        if not anywhere(succeeds := total >= SUCCESS):
            return
        hits, bonus = self._by_raises(volley, total)
        toughness = target.own("toughness") - smaller(scenario.ap, target.own("armour"))
        weapon = scenario.listed_damage
        for nth in range(bounds(hits)[1]):
            turn, hit = target.turn.around(both(succeeds, hits > nth))
            if not len(turn):
                continue
            struck, raised = target.during(turn), nth == 0 and turn.share(target.turn, total) >= RAISE
            damage = turn.roll(("damage", number, *[nth] * (nth > 0)), damage_table(weapon.dice), raised)
            if not is_zero(modifier := weapon.modifier + turn.share(target.turn, bonus)):
                damage = larger(damage + modifier, 0)
            against, firer = turn.share(target.turn, toughness), shooter.during(turn)
            struck.report(story.damage, damage, against)
            struck.suffer(damage - against, hit, number * MOST_HITS + nth, firer)
            struck.report(story.now, struck)
            firer.scores("hits", hit)
            firer.scores("damage", where(hit, damage))

    def _by_raises(self, volley: Volley, total: Array) -> tuple[PerTrial, PerTrial]:
        """The hits that a die makes, and their damage bonus."""
        if not (volley.hits or volley.damage_bonus):
            return 1, 0
        raises = np.maximum(total.astype(np.int32) - SUCCESS, 0) // SUCCESS
        with checked.running(self.rule.name):
            hits = checked.counts(volley.hits(raises), "hits", total.shape, high=MOST_HITS) if volley.hits else 1
            bonus = volley.damage_bonus(raises) if volley.damage_bonus else 0
            return hits, checked.counts(bonus, "damage_bonus", total.shape, -10_000, 10_000)

    def _pay(self, shooter: SavageFighter, volley: Volley, ones_rolled: PerTrial) -> None:
        shooter.dud = volley.leaves_dud if anywhere(volley.leaves_dud) else False
        shooter.jammed = volley.jams if anywhere(volley.jams) else False
        shooter.fire_shots(volley.shots)
        if volley.jams_on:
            with checked.running(self.rule.name):
                shooter.jam(checked.flags(volley.jams_on(ones_rolled), "jams", (len(shooter.turn),)))
        shooter.scores("dice_rolled", volley.rof)
        shooter.scores("shots_wasted", volley.wasted)
        for metric, happened in (("p_pour_on", volley.poured_on), ("p_dud", volley.leaves_dud)):
            shooter.scores(metric, happened if anywhere(happened) else 0)

    # What the rest of the fight asks of it.

    @classmethod
    def shots_with_a_full_gun(cls, drill: Any, scenario: SavageScenario) -> int:
        def no_roll() -> tuple[Array, Array]:
            raise AssertionError("nothing is rolled before the shots are declared")

        full = Trigger(scenario, scenario.magazine or BOTTOMLESS, np.zeros(1, bool), no_roll, lambda name, value: None)
        return int(np.max(drill.declares(full)))

    def declares(self, shooter: SavageFighter, scenario: SavageScenario) -> PerTrial:
        return self.drill.declares(self._trigger(shooter, scenario, shooter.turn.quietly()))

    def first_rank(self, shooter: SavageFighter, scenario: SavageScenario) -> PerTrial:
        return rank_of_target(shooter, self.line.targeting)


def _best_first(dice: list[Array], wild: PerTrial) -> list[Array]:
    """The Wild Die may replace the lowest. A bubble sort of whole arrays beats sorting each trial."""
    pool = [*dice, wild] if varies(wild) else list(dice)
    for place in range(len(dice)):
        for lower in range(place + 1, len(pool)):
            pool[place], pool[lower] = np.maximum(pool[place], pool[lower]), np.minimum(pool[place], pool[lower])
    return pool[: len(dice)]


def _as_declared(dice: list[Array], wild: PerTrial, rof: PerTrial) -> list[Array]:
    """In the order rolled. The Wild Die, if higher, replaces the lowest: the first of equals."""
    if not varies(wild):
        return dice
    lowest = np.argmin([np.where(rof > number, each, 10_000) for number, each in enumerate(dice)], axis=0)
    return [np.where(lowest == number, np.maximum(each, wild), each) for number, each in enumerate(dice)]
