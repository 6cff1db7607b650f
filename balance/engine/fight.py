"""The order of a fight. One action is a fight of one round, so nothing is written twice."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.luck import Luck
from balance.dice.sampler import EVEN_ODDS
from balance.engine import story
from balance.engine.declaration import Declared, Playbook
from balance.engine.encounter import Encounter
from balance.engine.events import Event
from balance.engine.fighter import Fighter
from balance.engine.per_trial import anywhere, both, no, varies, where
from balance.engine.results import result
from balance.engine.side import Side
from balance.engine.turn import Block, Turn

# Finished trials are dropped once they are this share of the block.
DROP_FROM = 0.2


class Fight:
    """A block of trials of one encounter. A block of just one trial can be told, event by event, into `story`."""

    def __init__(self, encounter: Encounter, luck: Luck, story: list[Event] | None = None) -> None:
        self.encounter, self.luck, self.story = encounter, luck, story
        self.block = Block(luck, story)
        made_up, named = encounter.game.scenario, encounter.named
        self.us = Side("us", encounter.party, self.block, made_up, under_fire=encounter.two_sided, named=named)
        self.them = Side("them", encounter.enemy, self.block, made_up, under_fire=True, named=named)
        self.us.foes, self.them.foes = self.them, self.us
        self.playbooks = {
            side: [Playbook(side, group, encounter.game.doings) for group in range(len(side.spec.groups))]
            for side in (self.us, self.them)
        }
        self.number = 0  # of the round
        self._met: PerTrial = False  # contact
        self._dropped: Counter[str] = Counter()
        for side in self.playbooks:
            self.fighter(side, 0).distance = side.spec.settings.distance or 0

    def close(self) -> None:
        """Free its arrays now. The sides refer to each other, so Python would keep many blocks' worth for a while."""
        for side in self.playbooks:
            vars(side).clear()

    def fighter(self, side: Side, place: int, action: int = 0) -> Fighter:
        """One fighter, in every trial that is still in the block."""
        turn = Turn(self.block, (side.label, self.number, place, action))
        return self.encounter.game.fighter(side, place, turn)

    @property
    def _everyone(self) -> Turn:
        return Turn(self.block, ("both", self.number, 0, 0))

    @property
    def live(self) -> PerTrial:
        turn = self._everyone
        return both(both(self.us.fallen(turn) < self.us.count, self.them.fallen(turn) < self.them.count), no(self._met))

    @property
    def over(self) -> bool:
        return not anywhere(self.live)

    def play(self) -> Iterator[int]:
        """Fight on, pausing after each round, until every trial has ended."""
        while self.number < self.encounter.rounds and not self.over:
            self.number += 1
            self._drop_finished()
            self._round()
            yield self.number

    def _round(self) -> None:
        game, everyone, live = self.encounter.game, self._everyone, self.live
        self.us.score.add("rounds_fought", everyone, live)
        we_lead = self._initiative()
        everyone.report(story.round_begins, self.number, self.encounter.two_sided, we_lead)
        for side, playbooks in self.playbooks.items():
            if self.number > 1:
                game.fighter.begin_round(side)
            else:
                for place, group in enumerate(side.spec.group_at):
                    playbooks[group].begin_fight(self.fighter(side, place))
        for side, first in ((self.us, we_lead), (self.them, no(we_lead))):
            for place, group in enumerate(side.spec.group_at):
                fighter = self.fighter(side, place)
                self.playbooks[side][group].declare(fighter, self.number, first, both(live, no(fighter.down)))
        game.after_declaring(self._declared(self.us), self._declared(self.them))
        most = max(max(each.times) for playbooks in self.playbooks.values() for each in playbooks)
        for action in range(1 if game.whole_turns else most):
            self._take_turns(self.us, action, we_lead)
            # Targets who don't shoot back use their turn only to recover for the next round.
            if self.encounter.two_sided or self.number < self.encounter.rounds:
                self._take_turns(self.them, action, True)
                self._take_turns(self.us, action, no(we_lead))
        if self.us.spec.advance or self.them.spec.advance:
            self._advance()

    def _declared(self, side: Side) -> Declared:
        row = ((self.fighter(side, place), group) for place, group in enumerate(side.spec.group_at))
        return [(fighter, self.playbooks[side][group].declared(fighter)) for fighter, group in row]

    def _initiative(self) -> PerTrial:
        initiative = self.us.spec.settings.initiative if self.encounter.two_sided else "shooter"
        if initiative == "random":
            return self._everyone.roll(("initiative",), EVEN_ODDS, 1) == 0
        return initiative == "shooter"

    def _take_turns(self, side: Side, action: int, due: PerTrial) -> None:
        whole_turns = self.encounter.game.whole_turns
        for place, group in enumerate(side.spec.group_at if anywhere(due) else ()):
            playbook = self.playbooks[side][group]
            if not whole_turns and action >= max(playbook.times):
                continue
            fighter = self.fighter(side, place, action)
            fighter = fighter.only(both(both(due, self.live), no(fighter.down)))
            if fighter and action == 0:
                fighter = fighter.begin_turn()
            if fighter:
                playbook.act(fighter, action)
            for further in range(1, max(playbook.times) if whole_turns else 0):
                fighter = type(fighter)(side, place, fighter.turn.at(side.label, self.number, place, further))
                if fighter := fighter.only(side.foes.standing(fighter.turn) > 0):
                    playbook.act(fighter, further)

    def _advance(self) -> None:
        everyone, live, metres = self._everyone, self.live, 0.0
        for side in self.playbooks:
            row = (self.fighter(side, place) for place in range(side.count))
            moves: PerTrial = False
            for fighter in row:
                moves = moves | no(fighter.down | fighter.ducked)
            metres = metres + side.spec.advance * moves
        left = self.fighter(self.us, 0).distance - metres
        left = left.round(6) if varies(left) else round(left, 6)  # so that 0.1 three times closes 0.3
        for side in self.playbooks:
            self.fighter(side, 0).distance = left
        contact = both(live, left <= 0)
        self._met = self._met | contact
        self.us.score.add("p_contact", everyone, contact)
        self.us.score.add("arrivals", everyone, where(contact, self.them.standing(everyone)))
        everyone.only(live).report(story.closes_in, left, contact)

    def _drop_finished(self) -> None:
        live = self.live
        if not varies(live) or np.count_nonzero(live) > (1 - DROP_FROM) * len(live):
            return
        census, trials = self.encounter.game.fighter.census, live.nonzero()[0]
        self._dropped.update(census(self.them))
        for side in self.playbooks:
            side.keep(trials)
        self.block.keep(trials)
        self._dropped.subtract(census(self.them))
        self._met = False

    def census(self) -> dict[str, int]:
        """How many enemies ended in each state, over all trials."""
        counts = self.encounter.game.fighter.census(self.them)
        return {name: count + self._dropped[name] for name, count in counts.items()}

    def result(self, metric: str) -> PerTrial:
        """A metric as it stands now: an array with a value for each trial, or a plain 0."""
        value = result(metric, self.us, self.them)
        return value if varies(value) else np.full(self.luck.size, value, np.min_scalar_type(value)) if value else 0
