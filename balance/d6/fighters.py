"""A D6 side under fire: its dodges, wounds, stuns and nerve."""

import numpy as np

from balance.combat.encounter import Orders
from balance.combat.side import Flags, Side
from balance.combat.turn import Spot, Turn, either
from balance.d6 import harm
from balance.d6.dice import roll
from balance.d6.scenario import D6Scenario
from balance.dice.codes import NO_DICE, DieCode, PerTrial, is_zero
from balance.dice.pools import Array

UNROLLED, NO_DODGE = -1, -2


class Fighters(Side):
    exposed: D6Scenario | None
    reeling = Flags()  # wounded this round
    stunned, stunned_next = Flags(), Flags()
    rattled, rattled_next = Flags(), Flags()

    def __init__(self, title: str, orders: Orders | None, exposed: D6Scenario | None, size: int) -> None:
        super().__init__(title, orders, exposed, size)
        self.defences = exposed or _UNSEEN
        self.levels = harm.VEHICLE if self.defences.vehicle else harm.CHARACTER
        self.untouched = True  # nobody has a penalty yet, so none need be looked up
        self.stuns = self.each(np.int8)
        self.dodges = self.defences.dodge is not None
        self.rolls_dice = self.dodges or bool(orders)  # if not, penalties need no keeping track of
        self.penalty_lasts = "round"
        self.firing_cost = 0  # dice off the dodge of those who also fire
        if self.dodges:
            self.dodge = self.each(np.int32, UNROLLED)
            self.penalty = DieCode(self.each(np.int32), self.each(np.int32))

    def begin_round(self) -> None:
        self.reeling.fill(False)
        for now, then in ((self.stunned, self.stunned_next), (self.rattled, self.rattled_next)):
            now[:], then[:] = then, False
        if self.dodges:
            self.dodge.fill(UNROLLED)
            if self.penalty_lasts == "round":
                self.lift_penalty(slice(None))

    def lift_penalty(self, spot: Spot) -> None:
        self.penalty.dice[spot] = self.penalty.pips[spot] = 0

    def penalise(self, spot: Spot, penalty: DieCode) -> None:
        if self.dodges and not is_zero(pips := penalty.in_pips):
            self.penalty.dice[spot] += penalty.dice
            self.penalty.pips[spot] += penalty.pips
            self._spoil_dodge(spot, np.asarray(pips > 0))

    def _spoil_dodge(self, spot: Spot, where: PerTrial) -> None:
        """In a two-sided fight, a dodge is rolled again once a penalty has come."""
        if self.dodges and self.orders:
            self.dodge[spot] = either(where, UNROLLED, self.dodge[spot])

    def hindrance(self, spot: Spot) -> DieCode:
        """What wounds, stuns and covering fire take off skill rolls."""
        if self.untouched:
            return NO_DICE
        lost = harm.ones(self.stunned[spot]) + harm.ones(self.rattled[spot])
        if not self.defences.vehicle:
            level = self.harm[spot]
            lost = lost + harm.ones(level >= harm.WOUNDED) + harm.ones(level >= harm.WOUNDED_TWICE)
        return DieCode(lost.astype(np.int32))

    def dodge_code(self, spot: Spot) -> DieCode:
        assert self.defences.dodge
        code = self.defences.dodge - self.hindrance(spot)
        if self.orders:
            firing = self.firing_cost * ~self.dry[spot] if self.magazine else self.firing_cost
            code -= DieCode(self.penalty.dice[spot] + firing, self.penalty.pips[spot])
        return self.defences.settled(code)

    def dodge_roll(self, turn: Turn, spot: Spot, rank: int) -> Array:
        """This round's dodge, rolled now where it hasn't been. NO_DODGE where it has no dice left."""
        standing = self.dodge[spot]
        if not (unrolled := standing == UNROLLED).any():
            return standing.copy()
        code = self.dodge_code(spot)
        fresh = roll(turn, ("dodge", rank), code + self.defences.larger_weapon, self.defences.wild_die)
        return either(unrolled, either(np.asarray(code.dice > 0), fresh, NO_DODGE), standing)

    def suffer(self, turn: Turn, spot: Spot, result: Array) -> None:
        """Take one result from the damage chart."""
        before = self.harm[spot]
        if self.defences.vehicle:
            self.worsen(turn, spot, before, harm.vehicle_after(before, result))
            return
        stun, wound = result == harm.STUN, result == harm.WOUND
        stuns = self.stuns[spot] + harm.ones(stun)
        knocked_out = stun & (stuns >= min(self.defences.settled(self.defences.strength).dice, 127))
        self.worsen(turn, spot, before, harm.character_after(before, result, knocked_out))
        self.stuns[spot] = stuns
        if not self.rolls_dice:
            return
        self._spoil_dodge(spot, wound | (stun & ~self.stunned[spot]))
        self.reeling[spot] |= wound
        self.stunned[spot] |= stun
        self.stunned_next[spot] |= stun
        self.untouched = False

    def flinch(self, spot: Spot, rattled: Array, pinned: Array) -> None:
        self.rattled_next[spot] |= rattled
        self.cowed[spot] |= pinned
        self.untouched = False


# The defences of a side that nobody fires at.
_UNSEEN = D6Scenario()
