"""The search for best play. docs/tactics.md gives the method."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from balance.dice.pools import Array
from balance.engine.character import Character, RoundPlan
from balance.engine.declaration import CONDITION_NAMES
from balance.engine.encounter import Encounter
from balance.formula import Formula, Sort
from balance.search.arena import Arena
from balance.search.choices import Choice, count_differences, list_choices
from balance.search.drafting import Drafter
from balance.search.experience import Experience
from balance.search.plan import MOST_LINES, OWN_KEYS, Plan, Step, asking_only, length, nudged, shorter

ANSWERS = 2  # that each fighter gives, when several play their best


class Lesson(NamedTuple):
    whim: float  # the share of choices made at random
    detours: float  # how much a situation counts that only such a choice leads to
    thrift: float  # the share of its price that a line must pay
    keep: int  # options, for the next lesson


# At first he learns what to do everywhere, however long the list, since only that shows which detours are better roads.
LESSONS = (
    Lesson(0.8, 1, 0.1, 24),
    Lesson(0.5, 1, 0.1, 14),
    Lesson(0.4, 0.5, 0.3, 10),
    Lesson(0.4, 0.1, 1, 10),
    Lesson(0.4, 0.03, 1, 10),
)
POLISHES = 3
PROPOSALS = 20  # first lines that are raced to extend a list
PRICE = 0.002  # of a line, in standard deviations of one fight's result
GLANCE = 1024  # fights in a lesson, in a study of under 1,000 trials: only the single options are raced
RELIABLE = 10_240  # fights in a lesson. With fewer, what is found depends on the seed, and a long search chases noise
FULL_STUDY = 1_000_000  # trials


@dataclass(frozen=True)
class Found:
    """One character's best play, by the numbers of his options."""

    side: str
    group: int
    lines: tuple[tuple[str, int], ...]  # each with its condition, or nothing
    best_single: int
    traps: tuple[Choice, ...]  # those that his list never takes, and that do measurably worse when he must take them

    def lines_of(self, character: Character) -> tuple[RoundPlan, ...]:
        return tuple(
            replace(character.options[option], condition=Formula.read(text, CONDITION_NAMES, Sort.FLAG))
            if text
            else character.options[option]
            for text, option in self.lines
        )


def played(encounter: Encounter, found: Sequence[Found]) -> Encounter:
    """The fight in which everybody follows what was found for him."""
    for each in found:
        character = encounter.sides[each.side].groups[each.group]
        encounter = encounter.with_lines(each.side, each.group, each.lines_of(character))
    return encounter


def turns(encounter: Encounter) -> list[tuple[str, int]]:
    """Who is searched for, in order. The party has the last word."""
    searchers = sorted(encounter.searchers, key=lambda each: each[0])
    return searchers * (ANSWERS if len(searchers) > 1 else 1)


def lesson_size(encounter: Encounter, trials: int) -> int:
    """Fights in one lesson: more in a study of more trials, and fewer where each takes longer.

    Few trials never take it below what is reliable. Only a very large fight does, or a study that is a mere glance.
    """
    if trials < 1000:
        return GLANCE
    shooters = sum(each.fires for band in encounter.sides.values() for each in band.members)
    work = (shooters + encounter.fighters / 4) * min(encounter.rounds, 5)
    least = min(RELIABLE, 2500 * math.sqrt(FULL_STUDY) / work)
    wanted = max(2500 * math.sqrt(min(trials, 4 * FULL_STUDY)) / work, least)
    options = max((len(each.options) for band in encounter.sides.values() for each in band.groups), default=0)
    wanted = min(
        wanted, 2.5 * min(max(trials, FULL_STUDY), 4 * FULL_STUDY) / max(options, 1)
    )  # each adds to every step
    return 1024 * min(max(round(wanted / 1024), 2), 256)


def is_reliable(encounter: Encounter, trials: int) -> bool:
    """Whether any search that the fight needs is long enough to rest a verdict on."""
    return not encounter.searchers or lesson_size(encounter, trials) >= RELIABLE


def search(encounter: Encounter, seed: int, size: int, progress: Callable[[float], object]) -> tuple[Found, ...]:
    order, latest = turns(encounter), dict[tuple[str, int], _Search]()

    def new_arena(who: tuple[str, int]) -> Arena | None:
        """Against what the others do now, unless he has met just that already."""
        arena = Arena(played(encounter, [each.found for his, each in latest.items() if his != who]), *who, seed)
        return None if who in latest and latest[who].arena.encounter == arena.encounter else arena

    for number, who in enumerate(order):
        if arena := new_arena(who):
            latest[who] = one = _Search(arena, size, latest.get(who))
            for stage, _ in enumerate(one.stages(), 1):
                progress((number + stage / (len(one.lessons) + 2)) / len(order))
    # A later answer may have turned his cunning against him. If he gives it up, the rest must answer anew.
    given_up = False
    for who in dict.fromkeys(order):
        if (arena := new_arena(who)) and given_up:
            latest[who] = _Search(arena, size, latest[who])
            list(latest[who].stages())
        elif arena:
            given_up = latest[who].reconsider(arena)
    for who in dict.fromkeys(order):
        if arena := new_arena(who):
            latest[who].reconsider(arena)
    for each in latest.values():
        each.find_traps()
    progress(1)
    return tuple(latest[who].found for who in encounter.searchers)


def _listed(character: Character) -> list[Plan]:
    """His tactics as listed, if they are short enough to be the answer."""
    steps = tuple(
        Step(character.options.index(plain), (line.condition,) if line.condition else ())
        for line in character.lines
        if (plain := replace(line, condition=None)) in character.options
    )
    return [steps] if 0 < len(steps) <= MOST_LINES else []


def _leads(results: Array, over: int) -> tuple[Array, Array]:
    """How far each plan is ahead of one of them, and the standard error of that."""
    differences = results - results[over]
    return differences.mean(axis=1, dtype=np.float64), differences.std(axis=1) / math.sqrt(results.shape[1])


class _Search:
    """For one character, against what the others do now."""

    def __init__(self, arena: Arena, size: int, earlier: "_Search | None") -> None:
        """A second answer starts from the first, and tries only the options that did well then."""
        self.arena, self.size, self.earlier = arena, size, earlier
        self.menu: list[int] = list(range(len(arena.character.options)))
        self.finalists: list[Plan] = []
        self.drafts = _listed(arena.character)
        self.lessons: Sequence[Lesson] = LESSONS if size >= RELIABLE else LESSONS[1::3]
        if earlier:
            self.menu = sorted({*earlier.menu, *(plan[0].option for plan in earlier.finalists)})
            self.drafts.append(earlier.plan)
            self.lessons = LESSONS[2::2] if size >= RELIABLE else LESSONS[-1:]
        if size <= GLANCE or (arena.encounter.rounds == 1 and not arena.encounter.two_sided):  # or nothing varies
            self.lessons = ()
        self.experience = Experience(arena.names)
        self.price = 0.0
        self.ranking: list[int] = earlier.ranking if earlier else []  # of his options, each taken alone
        self.traps: tuple[Choice, ...] = ()

    def stages(self) -> Iterator[None]:
        self.single = self._winner([(Step(option),) for option in self.menu], 0)
        self.plan: Plan = self.earlier.plan if self.earlier else self._start()
        yield
        for lesson in self.lessons:
            self._learn(*lesson)
            yield
        if self.experience.rounds:
            self.drafts.append(self._extend(self._extend(self.single)))
        self.plan = self._winner(list(dict.fromkeys([*reversed(self.drafts), self.single])), self.price)
        for _ in range(max(POLISHES if self.size >= RELIABLE else 1, len(self.plan) - 2)):
            if not self._polish():
                break
        self._against_the_single()
        self.experience = Experience(())  # it is large, and a later answer meets another fight
        yield

    def _start(self) -> Plan:
        """The best single option or, for one with Force Points, maybe a line for while they last and one for after.

        Each of those two lines may be useless alone, so adding one line at a time would find them only by luck.
        """
        options = self.arena.character.options
        paid = [each for each in self.menu if options[each].force_point]
        if not (paid and self.lessons):
            return self.single
        free = {options[each]: each for each in self.menu if each not in paid}
        twins = ((each, free.get(replace(options[each], force_point=False), OWN_KEYS)) for each in paid)
        first, _ = self._winner([(Step(each), Step(twin)) for each, twin in twins], 0)
        pairs = [(first, Step(each)) for each in free.values()]
        self.drafts.append(plan := self._winner([self.single, *pairs], self.price))
        return plan

    def find_traps(self) -> None:
        """Each choice that his list leaves out is forced on him, in the two options that promise most with it."""
        options, best = self.arena.character.options, self.single[0].option
        taken = {choice for step in (*self.plan, *self.single) for choice in list_choices(options[step.option])}
        forced: dict[Choice, list[int]] = {}
        for option in self.ranking:
            for choice in list_choices(options[option]):
                if choice not in taken:
                    forced.setdefault(choice, []).append(option)
        for choice, own in forced.items():
            nearest = min(own, key=lambda each: count_differences(options[each], options[best]))
            forced[choice] = [nearest, own[0]]
        raced = list(dict.fromkeys([best, *(option for own in forced.values() for option in own)]))
        if forced:
            results = self.arena.race([(Step(each),) for each in raced], max(self.size // len(raced), 1024))
            lead, error = _leads(results, 0)
            worse = {option for place, option in enumerate(raced) if lead[place] < -3 * error[place]}
            self.traps = tuple(choice for choice, own in forced.items() if worse.issuperset(own))

    def reconsider(self, arena: Arena) -> bool:
        """Keep the list only if it still beats every good single option. Says whether he gave it up."""
        self.arena, before = arena, self.plan
        self.single = self._winner(list(dict.fromkeys([self.single, *self.finalists])), 0)
        self._against_the_single()
        return self.plan != before

    def _against_the_single(self) -> None:
        if self.plan != self.single:
            lead, error = _leads(self.arena.race([self.single, self.plan], self.size), 0)
            self.plan = self.plan if lead[1] > max(2 * error[1], self.price) else self.single

    @property
    def found(self) -> Found:
        arena, steps = self.arena, self.plan or (Step(OWN_KEYS),)
        lines = tuple((step.condition(arena.encounter.rounds), step.option) for step in steps)
        return Found(arena.side, arena.group, lines, self.single[0].option, self.traps)

    def _winner(self, plans: list[Plan], price: float) -> Plan:
        """By heats, after each of which those that are surely behind drop out. Of equals, the first wins."""
        results = np.zeros((len(plans), 0), np.float32)
        for most in (8, 3, 1):
            if len(plans) > 1:
                results = np.hstack([results, self.arena.race(plans, max(self.size // len(plans), 128))])
                prices = price * np.array([length(plan) for plan in plans])
                order = np.argsort(prices - results.mean(axis=1, dtype=np.float64), kind="stable").tolist()
                lead, error = _leads(results, order[0])
                self.price = PRICE * float(results[order[0]].std())
                self.finalists = self.finalists or [plans[each] for each in order[:most]]
                self.ranking = self.ranking or [plans[each][0].option for each in order]
                close = [each for each in order[1:] if lead[each] + prices[order[0]] - prices[each] > -3 * error[each]]
                kept = sorted([order[0], *close][:most])
                plans, results = [plans[each] for each in kept], results[kept]
        return plans[0]

    def _learn(self, whim: float, detours: float, thrift: float, keep: int) -> None:
        self.experience.add(self.arena.explore(self.plan, self.menu, whim, self.size), self.menu)
        if not self.experience.rounds:  # he never gets to choose
            return
        self.plan = asking_only(self.plan, self.experience.cuts)  # an earlier answer may ask what no longer varies
        for improve in (Drafter.redrafted, Drafter.edited):
            worths = self.experience.worths(self.plan, self.size, detours)
            drafter = Drafter(worths, self.menu, thrift * self.price)
            before, self.plan = self.plan, improve(drafter, self.plan)
            self.drafts.append(self.plan)
            if self.plan == before:
                break
        # Aiming and reloading pay only once the rest of the plan makes use of them, so they are never given up.
        options = self.arena.character.options
        kept = {OWN_KEYS, *(step.option for step in self.plan), *(each for each in self.menu if not options[each].rule)}
        hopeful = [self.menu[each] for each in np.argsort(-drafter.promise(self.plan), kind="stable")]
        self.menu = sorted([*kept, *[each for each in hopeful if each not in kept][: max(keep - len(kept), 3)]])

    def _extend(self, plan: Plan) -> Plan:
        """With whichever new first line does best in real fights, if any. It is the safety net for noisy lessons."""
        drafter = Drafter(self.experience.worths(plan, self.size, 0.1), self.menu, self.price)
        longer = [(step, *plan) for step in drafter.propose_first_lines(plan, PROPOSALS)]
        return self._winner([plan, *longer], self.price)

    def _polish(self) -> bool:
        """Try each small edit in real fights. A shorter list is taken unless it is surely worse."""
        plans = list(dict.fromkeys([self.plan, *shorter(self.plan), *nudged(self.plan, self.experience.cuts)]))
        if len(plans) == 1 or self.plan == self.single:
            return False
        lead, error = _leads(self.arena.race(plans, max(2 * self.size // len(plans), 128)), 0)
        saved = length(self.plan) - np.array([length(plan) for plan in plans])
        best = int(np.argmax(lead + self.price * saved - np.where(saved > 0, 1, 2.5) * error))
        self.plan = plans[best]
        return best > 0
