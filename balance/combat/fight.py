"""The order of a fight. One action is a fight of one round, so nothing is written twice."""

from collections.abc import Iterator

import numpy as np

from balance.combat.encounter import Encounter
from balance.combat.metrics import THEIRS
from balance.combat.side import DOWN, Side
from balance.combat.turn import Turn, trials_where
from balance.dice.codes import PerTrial
from balance.dice.luck import Luck
from balance.dice.pools import Array


class Fight:
    """A block of trials of one encounter. A block of just one trial can be told, line by line, into `story`."""

    def __init__(self, encounter: Encounter, luck: Luck, story: list[str] | None = None) -> None:
        self.encounter, self.luck = encounter, luck
        ours, theirs = encounter.ours, encounter.theirs
        titles = ("Our fighter", "Enemy") if theirs else ("The shooter", "Target")
        self.us = encounter.game.side(titles[0], ours, theirs.scenario if theirs else None, luck.size)
        self.them = encounter.game.side(titles[1], theirs, ours.scenario, luck.size)
        self.live = np.ones(luck.size, bool)
        self.story = story
        self.rounds_fought = np.zeros(luck.size, np.uint8)

    def play(self) -> Iterator[int]:
        """Fight on, pausing after each round, until every trial has ended."""
        for number in range(1, self.encounter.rounds + 1):
            if not self.live.any():
                return
            self._round(number)
            yield number

    def _round(self, number: int) -> None:
        self.rounds_fought += self.live.view(np.uint8)
        if number > 1:
            self.us.begin_round()
            self.them.begin_round()
        we_lead = self._initiative(number)
        if self.story is not None:
            lead = "we" if we_lead[0] else "they"
            self.story += ["", f"Round {number}" + (f": {lead} have the initiative" if self.encounter.theirs else "")]
        for action in range(max(self.us.actions, self.them.actions)):
            self._take_actions(self.us, self.them, number, action, we_lead)
            # Targets who don't shoot back use their turn only to recover for the next round.
            if self.encounter.theirs or number < self.encounter.rounds:
                self._take_actions(self.them, self.us, number, action, self.live)
                self._take_actions(self.us, self.them, number, action, ~we_lead)

    def _initiative(self, number: int) -> Array:
        initiative = self.encounter.ours.scenario.initiative if self.encounter.theirs else "shooter"
        if initiative == "random":
            return self.luck.draws(("initiative", number))[0] < 2**15
        return np.full(self.luck.size, initiative == "shooter")

    def _take_actions(self, side: Side, foe: Side, number: int, action: int, due: Array) -> None:
        if action >= side.actions:
            return
        for fighter, harm in enumerate(side.by_fighter(side.harm)):
            acting = due & self.live & (harm < DOWN)
            if acting.any():
                purpose = ("us" if side is self.us else "them", number)
                side.act(Turn(self.luck, trials_where(acting), fighter, action, purpose, self.story), foe)
                self.live &= foe.fallen < foe.count

    @property
    def over(self) -> bool:
        return not self.live.any()

    def census(self) -> dict[str, int]:
        """How many enemies ended in each state, over all trials."""
        return self.them.census()

    def result(self, metric: str) -> PerTrial:
        """A metric as it stands now, for each trial."""
        match metric:
            case "p_win":
                return self.result("p_wipe")
            case "p_loss":
                return self.result(THEIRS + "p_wipe")
            case "p_draw":
                return self.live
            case "rounds_fought":
                return self.rounds_fought
        if metric.startswith(THEIRS):
            return self.them.result(metric.removeprefix(THEIRS), self.us)
        return self.us.result(metric, self.them)
