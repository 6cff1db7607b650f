"""The real fight, with one character's choices made by the search."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.luck import Luck, Purpose, Trials
from balance.dice.pools import Array
from balance.engine.character import RoundPlan
from balance.engine.declaration import CONDITION_NAMES, Playbook, Situation
from balance.engine.encounter import Encounter
from balance.engine.fight import Fight
from balance.engine.fighter import Fighter
from balance.engine.metrics import PARTY
from balance.engine.per_trial import no, ones, where
from balance.engine.results import made_from
from balance.engine.side import Side
from balance.search.goal import Goal
from balance.search.plan import OWN_KEYS, Facts, Plan, chosen

OWN_STREAM = 2**63  # added to the seed, since no study can have such a seed
ROWS = 1_500_000  # fighters times trials in one block
STRAGGLERS = 0.3  # over the root of the trials: the share of fights still going that could not move a figure
TRIES = 400  # of an option in a round, below which it is not worth the engine's overhead


@dataclass
class Moment:
    """One fighter at the start of one round, in each trial where he stands."""

    fighter: Fighter
    trials: Array
    facts: dict[str, Array]
    ready: Array  # a row for each option


@dataclass
class Choices:
    """What was chosen in one round, with one entry for each fighter and trial, and what came of it."""

    facts: dict[str, Array]  # with some that no condition can ask
    ready: Array
    option: Array
    strayed: Array  # he has left the plan in an earlier round
    gain: Array  # towards his goal, until he next chooses or the fight ends
    then: Array  # the entry of his next choice, in the next round, or -1


class _SameLuck(Luck):
    """The same trials several times over."""

    def __init__(self, luck: Luck, times: int) -> None:
        super().__init__(luck.seed, luck.start, luck.size * times)
        self._luck, self._original = luck, np.tile(np.arange(luck.size), times)

    def bits(self, purpose: Purpose, trials: Trials) -> Array:
        return self._luck.bits(purpose, self._original[trials])


class _Coached(Playbook):
    """His lines are his options, and `choose` picks among those on the `menu`."""

    choose: Callable[[Moment], Array]
    menu: Sequence[int]
    names: Sequence[str]

    @cached_property
    def _alike(self) -> list[int]:
        """For each line, the first on the menu that is the same once it is declared. Those act as one, for speed."""
        first: dict[tuple[RoundPlan, int], int] = {}
        alike = list(range(len(self.lines)))
        for option in self.menu:
            bare = replace(self.lines[option], dodge_mode="", force_point=False)
            alike[option] = first.setdefault((bare, self.times[option]), option)
        return alike

    def declare(self, fighter: Fighter, number: int, first: PerTrial, fighting: PerTrial) -> None:
        fighter.beyond = fighter.out_of_range
        whole, fighter = fighter, fighter.only(fighting)
        if not (size := len(fighter.turn)):
            return
        situation = Situation(fighter, number, fighter.turn.share(whole.turn, first))
        facts = {name: np.broadcast_to(situation[name], size) for name in self.names}
        ready = np.zeros((len(self.character.lines), size), bool)
        for option in self.menu:
            ready[option] = self._possible(option, fighter)
        numbers = fighter.turn.numbers
        options = self.choose(Moment(fighter, np.arange(size) if isinstance(numbers, slice) else numbers, facts, ready))
        # Where his own keys can't be carried out as a line, his usual way still reloads.
        lines = np.where((options == OWN_KEYS) & ~ready[OWN_KEYS], len(self.character.lines), options)
        for line, each in fighter.by(lines):
            self._take(each, int(line), situation)
            each.line = self._alike[line]


class Arena:
    """Each fight here meets luck that no earlier one has, and that no reported trial does."""

    def __init__(self, encounter: Encounter, side: str, group: int, seed: int) -> None:
        self.character = character = encounter.sides[side].groups[group]
        self.encounter = encounter.with_lines(side, group, character.options)
        self.side, self.group, self.goal = side, group, Goal.of(encounter, side, character.play_for)
        far = encounter.sides[side].settings.distance is not None
        self.names = [name for name in CONDITION_NAMES if far or name != "distance"]
        self._seed, self._fought = seed + OWN_STREAM, 0
        self._whims = np.random.default_rng(self._seed)
        self._block = max(ROWS // encounter.fighters, 4096)

    def _luck(self, trials: int) -> Luck:
        start, self._fought = self._fought, self._fought + trials + -trials % 1024
        return Luck(self._seed, start, trials)

    def _fight(self, luck: Luck, menu: set[int], choose: Callable[[Moment], Array]) -> Fight:
        fight = Fight(self.encounter, luck)
        fight.us.score.only = fight.them.score.only = made_from(self.goal.metric)
        side = fight.us if self.side == PARTY else fight.them
        book = fight.playbooks[side][self.group] = _Coached(side, self.group, self.encounter.game.doings)
        book.choose, book.menu, book.names = choose, sorted({OWN_KEYS, *menu}), self.names
        book.times = [
            times if line in book.menu or line == len(book.times) - 1 else 0 for line, times in enumerate(book.times)
        ]
        return fight

    def _score(self, fight: Fight) -> Array:
        return np.broadcast_to(fight.result(self.goal.metric), fight.luck.size).astype(np.float32) * self.goal.sign

    def race(self, plans: Sequence[Plan], trials: int) -> Array:
        """How each plan does in each of the same trials. They are fought side by side, to share the overhead."""
        each = max(self._block // len(plans), 64)
        return np.hstack([self._heat(plans, min(each, trials - start)) for start in range(0, trials, each)])

    def _heat(self, plans: Sequence[Plan], trials: int) -> Array:
        few = STRAGGLERS * math.sqrt(trials)

        def choose(moment: Moment) -> Array:
            ends = np.searchsorted(moment.trials, trials * np.arange(len(plans) + 1)).tolist()
            return np.concatenate(
                [
                    chosen(
                        plan if span[1] - span[0] > few else (),
                        _some(moment.facts, slice(*span)),
                        moment.ready[:, slice(*span)],
                    )
                    for plan, span in zip(plans, pairwise(ends), strict=True)
                ]
            )

        menu = {step.option for plan in plans for step in plan}
        with closing(self._fight(_SameLuck(self._luck(trials), len(plans)), menu, choose)) as fight:
            for _ in _rounds(fight, few * len(plans)):
                pass
            return self._score(fight).reshape(len(plans), trials)

    def explore(self, plan: Plan, menu: Sequence[int], whim: float, trials: int) -> Iterator[list[Choices]]:
        """Follow a plan, but in a share `whim` of rounds take anything on the menu. Each block gives its rounds."""
        blocks = -(-trials // self._block)
        return (self._wander(plan, menu, whim, trials // blocks) for _ in range(blocks))

    def _wander(self, plan: Plan, menu: Sequence[int], whim: float, trials: int) -> list[Choices]:
        first = self.encounter.sides[self.side].group_at.index(self.group)
        strayed = np.zeros(self.character.count * trials, bool)
        made: list[tuple[Array, Facts, Array, Array, Array]] = []

        def choose(moment: Moment) -> Array:
            size, who = len(moment.trials), (moment.fighter.place - first) * trials + moment.trials
            planned = chosen(plan, moment.facts, moment.ready)
            offered = self._whims.permutation(np.array(menu, np.int16))[: max(2, int(size * whim / TRIES))]
            fancied = offered.take(self._whims.integers(len(offered), size=size, dtype=np.int16))
            able = moment.ready[fancied, np.arange(size)] | (fancied == OWN_KEYS)
            option = np.where(able & (self._whims.random(size, np.float32) < whim), fancied, planned)
            made.append((who, moment.facts | _unseen(moment, so_far), moment.ready, option, strayed[who]))
            strayed[who] |= option != planned
            return option

        with closing(self._fight(self._luck(trials), set(menu), choose)) as fight:
            so_far, rounds = self._score(fight), []
            for _ in _rounds(fight, STRAGGLERS * math.sqrt(trials)):
                if made:
                    rounds.append((made, so_far))
                made, so_far = [], self._score(fight)
        # From the end backwards, so that each choice can be tied to the same fighter's next.
        entry, score_then = np.full(len(strayed), -1, np.int32), np.tile(so_far, self.character.count)
        found = []
        for made, so_far in reversed(rounds):
            whos, facts, *rest = zip(*made, strict=True)
            who, (ready, option, off) = np.concatenate(whos), (np.concatenate(each, axis=-1) for each in rest)
            joined = {name: np.concatenate([each[name] for each in facts]) for name in facts[0]}
            score = so_far.take(who, mode="wrap")
            found.append(Choices(joined, ready, option, off, score_then[who] - score, entry[who]))
            entry[who], score_then[who] = np.arange(len(who)), score
        return found[::-1]


def _rounds(fight: Fight, few: float) -> Iterator[int]:
    """A round costs nearly as much with few trials left as with many, so the last few are left unfinished."""
    for number in fight.play():
        yield number
        if np.count_nonzero(np.broadcast_to(fight.live, fight.block.width)) <= few:
            return


def _some(facts: Facts, moments: slice) -> Facts:
    return {name: values[moments] for name, values in facts.items()}


def _unseen(moment: Moment, so_far: Array) -> dict[str, Array]:
    """What no condition can ask, but tells how the fight stands."""
    fighter = moment.fighter

    def over(side: Side, what: Callable[[Fighter], PerTrial]) -> PerTrial:
        row = (type(fighter)(side, place, fighter.turn) for place in range(side.count))
        return sum((where(no(each.down), what(each)) for each in row), np.int16(0))

    def hampered(each: Fighter) -> PerTrial:
        return ones(each.cowed | each.jammed | each.dry) * 2 + ones(getattr(each, "rattled", False))

    found = {
        "their harm": over(fighter.side.foes, lambda each: each.hurt),
        "our harm": over(fighter.side, lambda each: each.hurt) if fighter.side.count > 1 else 0,
        "their trouble": over(fighter.side.foes, hampered),
        "his trouble": hampered(fighter),
        "scored": so_far.take(moment.trials) != 0,
    }
    return {name: np.broadcast_to(value, len(moment.trials)) for name, value in found.items()}
