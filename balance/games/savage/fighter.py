"""A Savage Worlds fighter: being Shaken, wounds, Bennies and scattering."""

from typing import Self

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.pools import Array
from balance.engine.fighter import Fighter
from balance.engine.per_trial import anywhere, both, either, larger, no, one_of, ones, smaller, where
from balance.engine.side import Side
from balance.engine.state import Column
from balance.engine.turn import Turn
from balance.games.savage import story
from balance.games.savage.dice import SUCCESS, WILD_DIE, trait_row, trait_table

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
        self.note_hurt()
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
        shaken = one_of(shaken, shakes)
        if anywhere(soaks := both(self.own("soaks"), self.bennies > 0)) and anywhere(
            soaks := both(soaks, (wounds > 0) & (before < down_at))
        ):
            wounds = larger(wounds - where(soaks, self._soak(soaks, number)), 0)
            shaken = shaken & ~(soaks & (wounds == 0))
        self.shaken, self.wounds = shaken, (after := smaller(before + wounds, down_at))
        self.note_hurt()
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

    def condition(self) -> str:
        wounds, shaken, down = (np.asarray(each).item() for each in (self.wounds, self.shaken, self.down))
        return "down" if down else "Shaken, " * shaken + _WOUNDS[wounds]

    @classmethod
    def census(cls, side: Side) -> dict[str, int]:
        columns, counted = (cls.wounds, cls.shaken, cls.down), side.block.counted
        wounds, shaken, down = (side.state.whole(each)[:, counted] for each in columns)
        unwounded = wounds == 0
        masks = unwounded, unwounded & shaken, (wounds == 1) > down, down
        whole, only_shaken, one, out = (int(np.count_nonzero(each)) for each in masks)
        names = ("unhurt", "Shaken", "one wound", "two or three wounds", "down")
        return dict(
            zip(names, (whole - only_shaken, only_shaken, one, down.size - whole - one - out, out), strict=True)
        )


def test_nerve(shooter: SavageFighter, tests: PerTrial) -> None:
    """One Spirit roll for all his enemies: the first leader's who stands, or else the first fighter's."""
    turn, tests = shooter.turn.around(tests)
    shooter, side = shooter.during(turn), shooter.side.foes
    rank_and_file = {each.target_spirit for each in side.characters if not each.leads}
    first = shooter.foe() if len(rank_and_file) > 1 else SavageFighter(side, _first_follower(side), turn)
    sides, modifier = first.own("nerve_sides"), first.own("nerve_modifier")
    for place, each in reversed(list(enumerate(side.characters))):
        if each.leads:
            down = SavageFighter(side, place, turn).down
            sides, modifier = either(down, sides, each.nerve_sides), either(down, modifier, each.nerve_modifier)
    scatter = both(tests, trait(turn, "for the survivors", sides, modifier, wild=True)[0] < SUCCESS)
    shooter.report(story.scatters, scatter)
    shooter.scores("p_scatter", scatter)
    if shooter.side.under_fire or side.spec.advance:
        SavageFighter(side, np.arange(side.count)[:, None], turn.only(scatter)).ducks(True)


def _first_follower(side: Side) -> int:
    return next((place for place, each in enumerate(side.characters) if not each.leads), 0)
