"""A Savage Worlds fighter: being Shaken, wounds, Bennies and scattering."""

from typing import Self

import numpy as np

from balance.combat.fighter import Fighter
from balance.combat.per_trial import anywhere, both, either, larger, no, ones, where
from balance.combat.side import Side
from balance.combat.state import Column
from balance.combat.turn import Turn
from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.savage import story
from balance.savage.dice import SUCCESS, WILD_DIE, trait_row, trait_table

WOUND_PER = 4
_WOUNDS = ("no wounds", "one wound", "two wounds", "three wounds")


def die(turn: Turn, what: str, sides: PerTrial, number: int = 0) -> Array:
    return turn.roll((what, number), trait_table(), trait_row(sides))


def trait(
    turn: Turn, what: str, sides: PerTrial, modifier: PerTrial, wild: PerTrial, number: int = 0
) -> tuple[Array, Array, PerTrial]:
    """A trait roll's total, the trait die alone, and the Wild Die: 0 without one."""
    own = die(turn, what, sides, number)
    wild_die = where(wild, die(turn, f"{what} Wild Die", WILD_DIE, number)) if anywhere(wild) else 0
    total = larger(own, wild_die) + modifier
    turn.report(story.trait_roll, what, sides, own, wild_die, total)
    return total, own, wild_die


class SavageFighter(Fighter):
    wounds = Column(np.int16)
    shaken, dud = Column(bool), Column(bool)
    bennies = Column(np.int16, lambda each: each.bennies)

    def begin_turn(self) -> Self:
        if not anywhere(shaken := self.shaken):
            return self
        self.only(shaken)._recover()
        return self.without(self.shaken)

    def _recover(self) -> None:
        me = self.character
        self.report(story.is_shaken, self)
        total, *_ = trait(self.turn, "to recover", me.nerve_sides, me.nerve_modifier - self.wounds, me.target_wild_card)
        fails = total < SUCCESS
        spends = both(fails, self.bennies > 0) if "shaken" in me.spend_on else False
        self._spend_benny(spends, "to recover")
        self.shaken = stays = both(fails, no(spends))
        self.report(story.recovers, stays)

    def _spend_benny(self, spends: PerTrial, why: str) -> None:
        if anywhere(spends):
            self.bennies -= ones(spends)
            self.scores_himself("points_spent", spends)
            self.report(story.benny, self, why)

    def reload(self) -> None:
        super().reload()
        self.dud = False

    def suffer(self, over: Array, hit: PerTrial, number: int, shooter: Fighter) -> None:
        """Take damage that passes his Toughness by `over`, where `hit`."""
        shaken, before, down_at = self.shaken, self.wounds, self.own("down_at")
        shakes = both(hit, over >= 0)
        wounds = where(shakes, larger(over // WOUND_PER, ones(shaken)))
        shaken = shaken | shakes
        if anywhere(soaks := both(self.own("soaks"), self.bennies > 0)) and anywhere(
            soaks := both(soaks, (wounds > 0) & (before < down_at))
        ):
            wounds = np.maximum(wounds - where(soaks, self._soak(soaks, number)), 0)
            shaken = shaken & ~(soaks & (wounds == 0))
        self.shaken, self.wounds = shaken, (after := np.minimum(before + wounds, down_at))
        self.falls(both(after == down_at, before < down_at), shooter)

    def _soak(self, soaks: PerTrial, number: int) -> Array:
        """The wounds that a Vigor roll cancels."""
        self._spend_benny(soaks, "to soak")
        modifier = self.own("vigor_modifier") - self.wounds
        total, own, wild = trait(
            self.turn, "to soak", self.own("vigor_sides"), modifier, self.own("target_wild_card"), number
        )
        cancelled: Array = np.maximum(total // WOUND_PER, 0) * ~((own == 1) & (wild == 1))
        return cancelled

    def test_nerve(self, shooter: Fighter) -> None:
        """One Spirit roll for his whole side: the first leader's who stands, or else his own."""
        row = [type(self)(self.side, place, self.turn) for place in range(self.side.count)]
        sides, modifier = self.own("nerve_sides"), self.own("nerve_modifier")
        for leader in (each for each in reversed(row) if each.character.leads):
            sides = either(leader.down, sides, leader.character.nerve_sides)
            modifier = either(leader.down, modifier, leader.character.nerve_modifier)
        scatter = trait(self.turn, "for the survivors", sides, modifier, wild=True)[0] < SUCCESS
        self.report(story.scatters, scatter)
        shooter.scores("p_scatter", scatter)
        if self.side.foes.under_fire or self.side.band.advance:
            type(self)(self.side, np.arange(self.side.count)[:, None], self.turn.only(scatter)).ducks(True)

    def condition(self) -> str:
        wounds, shaken, down = (np.asarray(each).item() for each in (self.wounds, self.shaken, self.down))
        return "down" if down else "Shaken, " * shaken + _WOUNDS[wounds]

    @classmethod
    def census(cls, side: Side) -> dict[str, int]:
        wounds, shaken, down = (side.state.whole(each) for each in (cls.wounds, cls.shaken, cls.down))
        unwounded, one = wounds == 0, (wounds == 1) & ~down
        counts = [int(np.count_nonzero(each)) for each in (unwounded & ~shaken, unwounded & shaken, one, down)]
        names = ("unhurt", "Shaken", "one wound", "two or three wounds", "down")
        return dict(zip(names, (*counts[:3], down.size - sum(counts), counts[3]), strict=True))
