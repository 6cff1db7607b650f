"""The start of a round, where each fighter chooses in each trial how he will spend it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from balance.dice.codes import PerTrial
from balance.engine import story
from balance.engine.actions import Action, Firing
from balance.engine.character import Character, RoundPlan
from balance.engine.fighter import Fighter
from balance.engine.per_trial import anywhere, both, either, no, smaller, varies
from balance.engine.side import Side
from balance.errors import quoted, within
from balance.formula import Sort

UNLIMITED = 1_000_000  # as a formula sees it
IDLE = -1  # in place of a line, for one who takes no action in the round
# A side once it has declared: each fighter, with each of his actions and himself in the trials where he takes it.
Declared: TypeAlias = list[tuple[Any, Iterable[tuple[Action, Any]]]]


class Situation(dict[str, PerTrial]):
    """What a condition can ask, each worked out when it is first asked."""

    def __init__(self, fighter: Fighter, number: int, first: PerTrial) -> None:
        super().__init__(round=number, rounds_left=fighter.side.spec.settings.rounds - number + 1, first=first)
        self.fighter = fighter

    def __missing__(self, name: str) -> PerTrial:
        value = self[name] = _WORKED_OUT[name](self.fighter) if name in _WORKED_OUT else getattr(self.fighter, name)
        return value


_WORKED_OUT: dict[str, Callable[[Fighter], PerTrial]] = {
    "enemies": lambda fighter: fighter.side.foes.standing(fighter.turn),
    "allies": lambda fighter: fighter.side.standing(fighter.turn),
    "target_wounds": lambda fighter: fighter.foe().wounds,
    "loaded": lambda fighter: smaller(fighter.loaded, UNLIMITED),
    "spares": lambda fighter: smaller(fighter.spares, UNLIMITED),
    "distance": lambda fighter: metres.astype("i4") if varies(metres := fighter.distance) else int(metres),
}
CONDITION_NAMES = {
    **dict.fromkeys(("round", "rounds_left", "wounds", *_WORKED_OUT), Sort.NUMBER),
    **dict.fromkeys(("character_points", "force_points", "bennies"), Sort.NUMBER),
    **dict.fromkeys(("first", "stunned", "shaken", "aimed"), Sort.FLAG),
}


class Playbook:
    """One character's lines, each with the action that carries it out. The last is his usual way."""

    def __init__(self, side: Side, group: int, doings: Mapping[str, type[Action]]) -> None:
        self.group = group
        self.character: Character = side.spec.groups[group]
        self.lines = (*self.character.lines, self.character.usual)
        self.actions = [
            doings[line.do](side, self.character, line) if self._his_to_take(line, doings) else None
            for line in self.lines
        ]
        self.times = [action.times if action else 0 for action in self.actions]

    def _his_to_take(self, line: RoundPlan, doings: Mapping[str, type[Action]]) -> bool:
        if line.do not in doings or (issubclass(doings[line.do], Firing) and not line.rule):
            return False
        return self.character.fires or not doings[line.do].needs_a_gun

    def begin_fight(self, fighter: Fighter) -> None:
        """One who comes with too few shots and no spare magazine is out of ammunition before anybody chooses."""
        if isinstance(firing := self.actions[-1], Firing) and self.character.spare_magazines == 0:
            firing.check_gun(fighter, firing.seen_at(fighter.side.spec.settings.distance))

    def declare(self, fighter: Fighter, number: int, first: PerTrial, fighting: PerTrial) -> None:
        fighter.beyond = fighter.out_of_range
        if not self.character.lines:
            fighter.declare(self.lines[0], self.times[0], self._acts_as_usual(fighter), fighting)
            return
        whole, fighter = fighter, fighter.only(fighting)
        if not fighter:
            return
        situation = Situation(fighter, number, fighter.turn.share(whole.turn, first))
        undecided: PerTrial = True
        for index, line in enumerate(self.character.lines):
            wanted = both(undecided, self._holds(line, situation))
            if anywhere(wanted):
                takes = both(wanted, self._possible(index, fighter))
                fighter.only(both(wanted, no(takes))).report(story.passes_over, fighter, index + 1, line)
                self._take(fighter.only(takes), index, situation)
                undecided = both(undecided, no(takes))
        self._take(fighter.only(undecided), len(self.character.lines), situation)

    def _holds(self, line: RoundPlan, situation: Situation) -> PerTrial:
        if not line.condition:
            return True
        with within(f"tactics {quoted(self.character.tactics)}"):
            return line.condition(situation)

    def _possible(self, index: int, fighter: Fighter) -> PerTrial:
        line, action = self.lines[index], self.actions[index]
        if action is None:
            return False
        armed = no(fighter.dry) if action.needs_a_gun else True
        return both(both(armed, fighter.force_points > 0 if line.force_point else True), action.ready(fighter))

    def _take(self, fighter: Fighter, index: int, situation: Situation) -> None:
        if fighter:
            line, usual = self.lines[index], index == len(self.character.lines)
            asked: Any = sorted(line.condition.names) if line.condition else ()
            fighter.report(
                story.takes_line, fighter, 0 if usual else index + 1, line, [[n, situation[n]] for n in asked]
            )
            acts = self._acts_as_usual(fighter) if usual else True
            fighter.line = either(acts, index, IDLE)
            fighter.scores(("line", self.group, index))
            fighter.declare(line, self.times[index], acts, True)

    def _acts_as_usual(self, fighter: Fighter) -> PerTrial:
        firing = self.actions[-1]
        if not isinstance(firing, Firing):
            return False
        acts = no(fighter.dry | fighter.beyond)
        if self.character.spare_magazines is not None or self.character.lines:
            acts = both(acts, fighter.can_reload | no(firing.short(fighter)))
        return acts

    def declared(self, fighter: Fighter) -> Iterator[tuple[Action, Fighter]]:
        """Each action that he has declared for the round, with himself in the trials where he has."""
        for index, each in fighter.by(fighter.line if self.character.lines else 0):
            if index != IDLE and self.times[index] and (doing := self.actions[index]):
                yield doing, each

    def act(self, fighter: Fighter, action: int) -> None:
        """Take the round's first, second... action."""
        for index, each in fighter.by(fighter.line if self.character.lines else 0):
            if index != IDLE and action < self.times[index] and (doing := self.actions[index]):
                doing.apply(each)
