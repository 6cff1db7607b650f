"""A Savage Worlds side: recovering from Shaken, the volley, wounds and scattering."""

from functools import partial

import numpy as np

from balance.combat.encounter import Orders
from balance.combat.side import DOWN, Flags, Side
from balance.combat.turn import Spot, Turn
from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.savage import story
from balance.savage.dice import RAISE, SUCCESS, WILD_DIE, Roll, damage_table, trait_row, trait_table
from balance.savage.rule import SavageRule, Trigger, Volley, checked_volley
from balance.savage.scenario import RANGES, SavageScenario

WOUND_PER = 4
_UNSEEN = SavageScenario()  # the defences of a side that nobody fires at


def _die(turn: Turn, what: str, sides: PerTrial, number: int = 0) -> Array:
    return turn.roll((what, number), trait_table(), trait_row(sides))


def _trait(turn: Turn, what: str, sides: PerTrial, modifier: PerTrial, wild: bool) -> tuple[Array, Array]:
    """A trait roll's total, and the trait die alone."""
    die = _die(turn, what, sides)
    wild_die = _die(turn, f"{what} Wild Die", WILD_DIE) if wild else None
    total = (die if wild_die is None else np.maximum(die, wild_die)) + modifier
    if turn.story is not None:
        story.spirit_roll(turn, what, sides, die, wild_die, total)
    return total, die


class SavageSide(Side):
    """`harm` counts wounds. An Extra's first wound counts as all four."""

    levels = ("no wounds", "one wound", "two wounds", "three wounds", "down")
    shaken, dud, jammed = Flags(), Flags(), Flags()

    def __init__(self, title: str, orders: Orders | None, exposed: SavageScenario | None, size: int) -> None:
        super().__init__(title, orders, exposed, size)
        self.defences = exposed or _UNSEEN
        if orders:
            assert isinstance(orders.scenario, SavageScenario) and isinstance(orders.rule, SavageRule)
            self.scenario, self.rule = orders.scenario, orders.rule

    def act(self, turn: Turn, foe: "SavageSide") -> None:
        self._recover(turn.only(self.shaken[turn.me]))
        if not self.orders:
            return
        turn = turn.without(self.shaken[turn.me])
        if self.magazine:
            turn = turn.without(self.dry[turn.me])
            empty = self.loaded[turn.me] == 0
            reloading, turn = turn.only(empty), turn.without(empty)
            self.reload(reloading)
            self.dud[reloading.me] = self.jammed[reloading.me] = False
        turn = self.busy(turn, self.jammed, "clears the dud from the gun")
        turn = self.denied(turn, foe, self.cowed[turn.me], "scattered")
        if len(turn):
            self._attack(turn, foe)

    def _recover(self, turn: Turn) -> None:
        if len(turn):
            turn.tell(f"{self.name(turn.fighter)} is Shaken.")
            spirit = (turn.fighter == 0 and self.defences.leader) or self.defences.target_spirit
            total, _ = self._trait(turn, "to recover", spirit, self.defences.target_wild_card)
            self.shaken[turn.me] = total < SUCCESS
            turn.tell("  Still Shaken." if total[0] < SUCCESS else "  Recovers.")

    def _wounds(self, spot: Spot) -> PerTrial:
        return self.harm[spot].astype(np.int16) if self.defences.target_wild_card else 0

    def _trait(self, turn: Turn, what: str, trait: Roll, wild: bool) -> tuple[Array, Array]:
        return _trait(turn, what, trait.dice[0], trait.modifier - self._wounds(turn.me), wild)

    def _attack(self, turn: Turn, foe: "SavageSide") -> None:
        scenario = self.scenario
        turn.tell(f"{self.name(turn.fighter)} fires ({self.rule.name}).")
        spirit = partial(self._trait, turn, "to hold fire", scenario.spirit, scenario.wild_card)
        trigger = Trigger(scenario, self.in_gun(turn), self.dud[turn.me].copy(), spirit)
        volley = checked_volley(self.rule, trigger)
        if turn.story is not None:
            story.volley(turn, trigger, volley)
        totals = self._shoot(turn, volley.rof)
        dealt = enumerate(zip(totals, self._deal(turn, foe, volley, len(totals)), strict=True))
        landed = [self._resolve(turn, foe, target, number, total) for number, (total, target) in dealt]
        self.add("hits", turn, sum(hit.view(np.int8) for hit, _ in landed))
        self.add("damage", turn, sum(damage * hit for hit, damage in landed))
        foe.test_nerve(turn.without(~volley.suppresses | (foe.fallen[turn.trials] == foe.count)), self)
        self.dud[turn.me], self.jammed[turn.me] = volley.leaves_dud, volley.jams
        self.spend(turn, volley.shots, least=1)
        self.add("dice_rolled", turn, volley.rof)
        self.add("shots_wasted", turn, volley.wasted)
        for metric, happened in (("p_pour_on", volley.poured_on), ("p_dud", volley.leaves_dud)):
            self.add(metric, turn, happened if happened.any() else 0)

    def _shoot(self, turn: Turn, rof: PerTrial) -> list[Array]:
        """The Shooting totals, best first. A die that isn't rolled, or is lost to a critical failure, totals 0."""
        scenario, most = self.scenario, int(np.max(rof))
        rolled = [_die(turn, "Shooting", scenario.skill.dice[0], number) for number in range(most)]
        uneven = np.min(rof) < most
        dice = [die * (rof > number) for number, die in enumerate(rolled)] if uneven else list(rolled)
        wild, counted = None, rof
        if scenario.wild_card and most:
            wild = _die(turn, "Shooting Wild Die", WILD_DIE)
            ones = sum((die == 1).view(np.int8) for die in (*dice, wild))
            counted = np.int8(rof) * ((wild > 1) | (2 * ones <= rof + 1)).view(np.int8)
            dice.append(wild)
        for place in range(most):  # a bubble sort of whole arrays beats sorting each trial
            for lower in range(place + 1, len(dice)):
                dice[place], dice[lower] = np.maximum(dice[place], dice[lower]), np.minimum(dice[place], dice[lower])
        modifier = (
            scenario.skill.modifier - scenario.range_penalty * RANGES.index(scenario.range) - self._wounds(turn.me)
        )
        if not scenario.mounted:
            modifier = modifier - np.int16(scenario.recoil) * (rof >= 2)
        if turn.story is not None and most:
            story.shooting(turn, scenario.skill.dice[0], rolled, wild, modifier, counted)
        return [(die + modifier) * (counted > number) for number, die in enumerate(dice[:most])]

    def _deal(self, turn: Turn, foe: "SavageSide", volley: Volley, dice: int) -> list[PerTrial]:
        """Each die's target: those standing in order, going round again."""
        line = foe.standing(turn, max(dice, 1))
        if isinstance(line[0], int) and not volley.poured_on.any():
            return [line[number % len(line)] for number in range(dice)]
        sharing = np.maximum((foe.count - foe.fallen[turn.trials]) * ~volley.poured_on, 1)
        return [np.choose(number % sharing, line) for number in range(dice)]

    def _resolve(
        self, turn: Turn, foe: "SavageSide", target: PerTrial, number: int, total: Array
    ) -> tuple[Array, Array]:
        """Whether one Shooting die hits, and its damage."""
        scenario, hit = self.scenario, total >= SUCCESS
        damage = turn.roll(("damage", number), damage_table(scenario.damage.dice), total >= RAISE)
        if scenario.damage.modifier:
            damage = np.maximum(damage + scenario.damage.modifier, 0)
        foe.suffer(turn, turn.spot(target), damage - scenario.pierced_toughness, hit)
        if turn.story is not None:
            spot = turn.spot(target)
            state = (foe.levels[foe.harm[spot][0]], foe.shaken[spot])
            story.die_dealt(turn, foe.name(target), total, damage, scenario.pierced_toughness, *state)
        return hit, damage

    def suffer(self, turn: Turn, spot: Spot, over: Array, hit: Array) -> None:
        shakes = hit & (over >= 0)
        wounded = shakes & ((over >= WOUND_PER) | self.shaken[spot])
        before = self.harm[spot]
        if self.defences.target_wild_card:
            after = np.minimum(before + np.maximum(over // WOUND_PER, 1) * wounded, DOWN)
        else:
            after = np.maximum(before, DOWN * wounded.view(np.int8))
        self.worsen(turn, spot, before, after)
        self.shaken[spot] |= shakes

    def census(self) -> dict[str, int]:
        wounds, counts = self.by_fighter(self.harm), super().census()
        shaken = int(np.count_nonzero(self.by_fighter(self.shaken) & (wounds == 0)))
        return {
            "unhurt": counts["no wounds"] - shaken,
            "Shaken": shaken,
            "one wound": counts["one wound"],
            "two or three wounds": counts["two wounds"] + counts["three wounds"],
            "down": counts["down"],
        }

    def test_nerve(self, turn: Turn, shooters: Side) -> None:
        """One Spirit roll for all survivors: the leader's while he stands, otherwise the group's."""
        if not len(turn):
            return
        group, leader = self.defences.target_spirit, self.defences.leader
        sides: PerTrial = group.dice[0]
        modifier: PerTrial = group.modifier
        if leader:
            leads = self.harm[turn.spot(0)] < DOWN
            sides, modifier = sides + (leader.dice[0] - sides) * leads, modifier + (leader.modifier - modifier) * leads
        scatter = _trait(turn, "for the survivors", sides, modifier, wild=True)[0] < SUCCESS
        turn.tell("  They scatter, and lose their next attack." if scatter[0] else "  They stand firm.")
        shooters.add("p_scatter", turn, scatter)
        if self.orders:
            self.by_fighter(self.cowed)[:, turn.numbers[scatter]] = True
