"""A fighter in the thick of it, in many trials at once. Each game adds its own columns and reactions."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Self

import numpy as np

from balance.dice.codes import PerTrial, is_zero
from balance.dice.pools import Array
from balance.engine import story
from balance.engine.character import Character, RoundPlan
from balance.engine.events import Seen
from balance.engine.per_trial import anywhere, both, no, one_of, ones, values_of, varies
from balance.engine.side import InTheRow, Side
from balance.engine.state import Column
from balance.engine.turn import Turn

BOTTOMLESS = 10**9
DOWN = 4  # in every census, the first state that is out of the fight
_BITS_OF_HURT = (4, 2, 1)


def _shots_at_the_start(character: Character) -> int:
    return (character.magazine or BOTTOMLESS) if character.loaded is None else character.loaded


class Fighter(InTheRow):
    loaded = Column(np.int32, _shots_at_the_start)
    spares = Column(np.int32, lambda each: BOTTOMLESS if each.spare_magazines is None else each.spare_magazines)
    dry = Column(bool)  # out of ammunition for good
    jammed = Column(bool)
    cowed = Column(bool)  # pinned or scattered: he loses his next attack
    ducked = Column(bool)  # pinned or scattered in this round
    aims, aimed = Column(bool), Column(bool)  # in this round, and in the last
    line = Column(np.int16)  # of his tactics, for this round; past the last of them is his usual way
    beyond = Column(bool)  # out of range
    distance = Column(np.float64, of_the_side=True)

    # What tactics can ask of him. A game has its own, and the other game's are 0.
    wounds: PerTrial = 0
    stunned: PerTrial = False
    shaken: PerTrial = False
    character_points: PerTrial = 0
    force_points: PerTrial = 0
    bennies: PerTrial = 0

    def __init__(self, side: Side, place: PerTrial, turn: Turn) -> None:
        self.side, self.state, self.place, self.turn = side, side.state, place, turn
        self._cells = None

    @property
    def character(self) -> Any:
        """Only for one who is the same in every trial, as whoever is acting is."""
        return self.side.characters[self.place]

    @property
    def out_of_range(self) -> PerTrial:
        me = self.character
        return me.fires and self.side.spec.settings.distance is not None and self.distance > me.farthest

    def own(self, name: str) -> Any:
        """One of his character's keys, whoever he is in each trial."""
        alike = self.side.alike
        return alike[name] if name in alike else self.side.trait(name, self.place)

    def foe(self, rank: PerTrial = 0) -> Self:
        """The first enemy standing, or one so many further on."""
        return type(self)(self.side.foes, self.side.foes.place_of(self.turn, rank), self.turn)

    def during(self, turn: Turn) -> Self:
        """Himself, in a turn narrowed from this one."""
        return self if turn is self.turn else type(self)(self.side, turn.share(self.turn, self.place), turn)

    def only(self, mask: PerTrial) -> Self:
        return self if mask is True else self.during(self.turn.only(mask))

    def without(self, mask: PerTrial) -> Self:
        return self.only(no(mask)) if anywhere(mask) else self

    def by(self, value: PerTrial) -> Iterable[tuple[Any, Self]]:
        """Himself in the trials that have each value."""
        return ((each, self.only(mask)) for each, mask in values_of(value)) if varies(value) else [(value, self)]

    def report(self, words: Callable[..., str], *facts: Any) -> None:
        if self.turn.story is not None:
            self.turn.report(words, *facts)

    def seen(self) -> Seen:
        return Seen(self.side.spec.titles[np.asarray(self.place).item()], self.condition())

    def scores(self, metric: Hashable, amount: PerTrial = 1) -> None:
        self.side.score.add(metric, self.turn, amount)

    def scores_himself(self, metric: str, amount: PerTrial = 1) -> None:
        """Add to a metric that each named fighter has."""
        if not (self.side.named and anywhere(amount)):
            return
        if not varies(self.place):
            self.scores((metric, self.side.spec.group_at[self.place]), amount)
            return
        turn, _ = self.turn.around(amount != 0)
        self.side.score.add_by_place(metric, self.during(turn), turn.share(self.turn, amount))

    def falls(self, fell: PerTrial, shooter: "Fighter") -> None:
        turn, fell = (self.turn, fell) if self.turn.trials is None else self.turn.around(fell)
        if not (turn.size and anywhere(fell)):
            return
        fallen, shooter = self.during(turn), shooter.during(turn)
        if self.side.named:
            fallen.scores_himself("p_first_fallen", both(fell, fallen.fallen == 0))
            fallen.scores_himself("p_fallen", fell)
        self.side.lose(fallen, fell)
        shooter.scores("downs", fell)
        shooter.scores_himself("downs", fell)

    def ducks(self, mask: PerTrial) -> None:
        """Pinned or scattered. Out of range it costs him no attack."""
        self.ducked = one_of(self.ducked, mask)
        self.cowed = one_of(self.cowed, both(mask, no(self.beyond)))

    @property
    def can_reload(self) -> PerTrial:
        return both(self.spares > 0, self.loaded < (self.character.magazine or 0))

    @property
    def loaded_for_a_rule(self) -> PerTrial:
        """A rule sees an array for any gun with a magazine, even while all its trials agree."""
        loaded = self.loaded
        return np.full(len(self.turn), loaded, np.int32) if self.character.magazine and not varies(loaded) else loaded

    def reload(self) -> None:
        self.loaded = self.character.magazine
        if self.character.spare_magazines is not None:
            self.spares -= 1
        self.jammed = False
        self.scores("reloads")
        self.report(story.reloads, self, self.character.magazine)

    def fire_shots(self, shots: PerTrial) -> None:
        self.scores("ammo", shots)
        self.scores_himself("ammo", shots)
        left = self.loaded
        if magazine := self.character.magazine:
            self.loaded = left = left - shots
        self.report(story.shots_fired, shots, magazine, left)

    def run_dry(self) -> None:
        self.dry = True
        self.scores("p_dry")
        self.report(story.runs_dry, self)

    def jam(self, jams: PerTrial) -> None:
        if anywhere(jams):
            self.jammed = jams
            self.scores("p_jam", jams)
            self.report(story.jams)

    @property
    def hurt(self) -> PerTrial:
        """For picking the most hurt: wounds first, and then a stun or being Shaken."""
        return 2 * self.wounds + ones(one_of(self.stunned, self.shaken))

    def hurt_foes(self) -> list[Array]:
        """For each bit of `hurt`, the highest first, the enemies who have it. Nothing while none has been harmed."""
        foes, everyone = self.side.foes, Turn(self.turn.block, ())
        if foes.hurt is None:
            row = [type(self)(foes, place, everyone).hurt for place in range(foes.count)]
            if all(map(is_zero, row)):
                return []
            foes.hurt = [foes.ranks.of((hurt & bit > 0 for hurt in row), everyone.size) for bit in _BITS_OF_HURT]
        return foes.hurt

    def note_hurt(self) -> None:
        """A game calls this whenever his harm changes within a round."""
        if self.side.hurt is not None:
            hurt = self.hurt
            for bit, places in zip(_BITS_OF_HURT, self.side.hurt, strict=True):
                self.side.ranks.put(places, self.turn, self.place, hurt & bit > 0)

    # What each game fills in.

    @classmethod
    def begin_round(cls, side: Side) -> None:
        """Let the effects that last a round run out."""
        side.state.move(Fighter.aims, Fighter.aimed)
        side.state.reset(Fighter.ducked, Fighter.line)
        side.hurt = None

    def declare(self, line: RoundPlan, actions: int, acts: PerTrial, fighting: PerTrial) -> None:
        """Settle the rest of his round, now that he has a line. `fighting` is where he stands in a live fight."""

    def begin_turn(self) -> Self:
        """Himself where he can act."""
        return self

    def condition(self) -> str:
        """His harm in words, in a traced trial."""
        raise NotImplementedError

    @classmethod
    def census(cls, side: Side) -> dict[str, int]:
        """How many are in each state, over the counted trials still in the block. Those from the fifth on are down."""
        raise NotImplementedError
