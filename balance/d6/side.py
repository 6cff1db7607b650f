"""A D6 side's action: chores, the attack roll, damage and covering fire."""

from functools import partial

import numpy as np

from balance.combat.encounter import Orders
from balance.combat.turn import Turn, either
from balance.d6 import harm, story
from balance.d6.dice import roll, roll_dice
from balance.d6.fighters import NO_DODGE, Fighters
from balance.d6.rule import Attack, Fire, Rule, checked_fire
from balance.d6.scenario import D6Scenario
from balance.dice.codes import DieCode, PerTrial, is_zero
from balance.dice.luck import Purpose
from balance.dice.pools import Array

RATTLED_FROM, PINNED_FROM = 1, 4


def _rows(values: list[PerTrial]) -> Array:
    """A row for each target; one column where every trial is the same."""
    return (
        np.array(values, np.int32).reshape(len(values), -1) if len(values) > 1 else np.int32(values[0]).reshape(1, -1)
    )


def _row(code: DieCode, rank: int) -> DieCode:
    return DieCode(*(part if isinstance(part, int) else part[rank] for part in (code.dice, code.pips)))


class D6Side(Fighters):
    def __init__(self, title: str, orders: Orders | None, exposed: D6Scenario | None, size: int) -> None:
        super().__init__(title, orders, exposed, size)
        if not orders:
            self.actions = 0
            return
        assert isinstance(orders.scenario, D6Scenario) and isinstance(orders.rule, Rule)
        self.scenario, self.rule, self.aim = orders.scenario, orders.rule, orders.rule.aim()
        # With a separate gunner, the one who dodges is not the one who fires.
        does_both = self.dodges and not self.scenario.separate_gunner
        only_dodges = does_both and self.defences.dodge_mode == "full"
        self.actions = 0 if only_dodges else self.scenario.actions
        self.action_cost = DieCode(self.scenario.actions - 1 + (does_both and self.scenario.dodge_costs_action))
        self.firing_cost = self.action_cost.dice if does_both and not only_dodges else 0
        chores = {"draws the weapon": not self.scenario.drawn, "moves the fire selector": self.aim.selector}
        self.chores = {doing: self.each(bool, True) for doing, due in chores.items() if due}
        if self.scenario.single_action:
            self.uncocked = self.each(bool, True)
        self.penalty_lasts = self.scenario.penalty_lasts

    def act(self, turn: Turn, foe: Fighters) -> None:
        if self.dodges and turn.action == 0:
            self.lift_penalty(turn.me)
        if self.magazine:
            turn = turn.without(self.dry[turn.me])
        for doing, chore in self.chores.items():
            turn = self.busy(turn, chore, doing)
        if self.magazine and len(turn):
            short = self.loaded[turn.me] < self._declared(turn, foe)
            self.reload(turn.only(short))
            turn = turn.without(short)
        if self.scenario.single_action:
            turn = self.busy(turn, self.uncocked, "cocks the gun")
        if not self.untouched:
            turn = self.denied(turn, foe, self.reeling[turn.me], "wounded this round")
            turn = self.denied(turn, foe, self.cowed[turn.me], "pinned")
        if len(turn):
            self._attack(turn, foe)

    def _line(self, turn: Turn, foe: Fighters) -> tuple[list[PerTrial], Array, Array]:
        """The engaged targets, whether there is one in each place, and their spaces from the first."""
        line = foe.standing(turn, self.aim.engaged(self.scenario))
        if len(line) == 1:
            return line, np.ones((1, 1), bool), np.zeros((1, 1), np.int32)
        fighters = _rows(line)
        standing = fighters < foe.count
        spaces = np.array(self.scenario.spaces, np.int32).take(fighters, mode="clip")
        return line, standing, (spaces - spaces[0]) * standing

    def _declared(self, turn: Turn, foe: Fighters) -> PerTrial:
        return (
            self.aim.declared(self._line(turn, foe)[2].max(axis=0) + 1) if self.aim.shots_per_space else self.aim.shots
        )

    def _roll(self, turn: Turn, what: Purpose, code: DieCode) -> Array:
        return roll(turn, what, self.scenario.settled(code), self.scenario.wild_die)

    def _plain(self, turn: Turn, code: DieCode, name: str) -> Array:
        total = roll_dice(turn, ("plain", name), code.dice, "off").astype(np.int32)
        if not is_zero(code.pips):
            total += code.pips
        if turn.story is not None:
            story.plain_roll(turn, name, code, total)
        return total

    def _attack(self, turn: Turn, foe: Fighters) -> None:
        scenario, aim = self.scenario, self.aim
        line, standing, space = self._line(turn, foe)
        cost = self.action_cost + self.hindrance(turn.me)
        code = scenario.attack_code + aim.bonus - cost
        total = self._roll(turn, ("attack",), code).astype(np.int32)  # so that no rule's arithmetic overflows
        dodges = [
            foe.dodge_roll(turn, turn.spot(target), rank) if foe.dodges else None for rank, target in enumerate(line)
        ]
        covers = [self._cover(turn, rank) for rank in range(len(line))]
        number = np.maximum(_rows([*map(self._number, dodges, covers)]), 1)
        attack = Attack(scenario, total, number, space, standing, self.in_gun(turn), partial(self._plain, turn))
        if turn.story is not None:
            story.attack_roll(turn, self, scenario.settled(code), total)
        fire = checked_fire(
            self.rule, attack, aim.declared(space.max(axis=0) + 1) if aim.shots_per_space else aim.shots
        )
        if turn.story is not None:
            story.steps(turn, fire)
        if fire.intimidation:
            self._suppress(turn, foe, line, standing, fire.intimidation - cost, fire.willpower)
        for rank, target in enumerate(line):
            if turn.story is not None and fire.at[rank, 0]:
                story.shot_at(
                    turn,
                    foe.name(target),
                    number[rank],
                    dodges[rank],
                    covers[rank],
                    attack.margin[rank],
                    fire.hit[rank],
                )
            if (dodge := dodges[rank]) is not None:
                spot = turn.spot(target)
                foe.dodge[spot] = either(fire.at[rank], dodge, foe.dodge[spot])
            if fire.hit[rank].any():
                self._damage(turn, foe, target, rank, fire)
        self._pay(turn, fire)

    def _cover(self, turn: Turn, rank: int) -> PerTrial:
        cover = self.scenario.cover
        return 0 if cover is None else roll(turn, ("cover", rank), self.scenario.settled(cover), "off")

    def _number(self, dodge: Array | None, cover: PerTrial) -> PerTrial:
        number: PerTrial = self.scenario.number
        if dodge is not None and self.scenario.dodge_mode == "full":
            number = number + np.maximum(dodge, 0)
        elif dodge is not None:
            number = either(dodge == NO_DODGE, number, dodge)
        return number + (cover + self.aim.difficulty)

    def _damage(self, turn: Turn, foe: Fighters, target: PerTrial, rank: int, fire: Fire) -> None:
        scenario, hit, bonus = self.scenario, fire.hit[rank], _row(fire.bonus, rank)
        damage = self._roll(turn, ("damage", 0 if fire.shared_damage else rank), scenario.damage_code + bonus)
        resistance = self._roll(turn, ("resistance", rank), scenario.resistance_code)
        net = damage - resistance
        result = harm.column(net, hit, scenario.tie_stuns)
        foe.suffer(turn, turn.spot(target), result)
        self.add("hits", turn, hit)
        self.add("damage", turn, damage * hit)
        self.add("net_damage", turn, net * (result > 0))
        if not is_zero(pips := bonus.in_pips):
            self.add("bonus", turn, pips * hit)
        if turn.story is not None:
            story.damage(turn, foe, target, scenario.settled(scenario.damage_code + bonus), damage, resistance, result)

    def _suppress(
        self, turn: Turn, foe: Fighters, line: list[PerTrial], standing: Array, threat: DieCode, willpower: DieCode
    ) -> None:
        foe.rolls_dice = True
        intimidation = self._roll(turn, ("intimidation",), threat)
        for rank, target in enumerate(line):
            spot = turn.spot(target)
            nerve = self._roll(turn, ("willpower", rank), willpower - foe.hindrance(spot))
            beaten_by = (intimidation - nerve) * standing[rank]
            pinned = beaten_by >= PINNED_FROM
            rattled = (beaten_by >= RATTLED_FROM) & ~pinned
            foe.flinch(spot, rattled, pinned)
            self.add("rattled", turn, rattled)
            self.add("pinned", turn, pinned)
            if turn.story is not None and standing[rank, 0]:
                story.covering_fire(turn, foe.name(target), intimidation, nerve, rattled, pinned)

    def _pay(self, turn: Turn, fire: Fire) -> None:
        if not self.scenario.separate_gunner:
            self.add("defence_penalty", turn, fire.penalty.in_pips)
            self.penalise(turn.me, fire.penalty)
            if turn.story is not None:
                story.penalty(turn, fire.penalty)
        self.spend(turn, fire.shots, least=self.aim.declared(1))
        if self.scenario.single_action:
            self.uncocked[turn.me] = True

    def result(self, metric: str, foe: Fighters) -> PerTrial:
        if metric not in ("kills", "p_kill"):
            return super().result(metric, foe)
        killed = foe.by_fighter(foe.harm) == len(foe.levels) - 1
        return harm.ones(killed).sum(axis=0, dtype=np.int8) if metric == "kills" else killed.any(axis=0)
