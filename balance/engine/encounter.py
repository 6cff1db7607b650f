"""Everything that decides how a fight goes, apart from the dice."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from balance.engine.actions import Action
from balance.engine.character import BaseRule, Character, RoundPlan, SideSpec, drill_of
from balance.engine.declaration import Declared
from balance.engine.fighter import Fighter
from balance.engine.metrics import ENEMY, PARTY, THEIRS, of_a_fighter
from balance.engine.scenario import FightSettings, Scenario


@dataclass(frozen=True)
class Game:
    name: str
    settings: type[FightSettings] = field(compare=False)
    character: type[Character] = field(compare=False)
    scenario: type[Scenario] = field(compare=False)
    fighter: type[Fighter] = field(compare=False)
    doings: Mapping[str, type[Action]] = field(compare=False)  # by the `do` of a line of tactics
    whole_turns: bool  # a fighter takes all his actions at once, not one in turn with everybody else
    metrics: tuple[str, ...]
    fighters_metrics: tuple[str, ...]
    plain_rule: str  # return fire's rule, unless it names another
    books_rule: str  # single shots with no house rule, for a party and an enemy who name none
    single_shot: dict[str, Any] = field(compare=False)  # the keys of one ordinary shot
    terms: str  # what "down" and "killed" mean
    # What is settled once both sides have declared their round.
    after_declaring: Callable[[Declared, Declared], None] = field(default=lambda party, enemy: None, compare=False)


class NoFire(BaseRule):
    name = "no fire"


@dataclass(frozen=True)
class Encounter:
    game: Game
    party: SideSpec
    enemy: SideSpec
    named: bool = False  # the study names the fighters, so each has metrics of his own

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.party, self.enemy))

    def __getstate__(self) -> dict[str, Any]:
        """Without what was worked out from it, since a hash holds only in one process."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def sides(self) -> dict[str, SideSpec]:
        return {PARTY: self.party, ENEMY: self.enemy}

    @cached_property
    def searchers(self) -> tuple[tuple[str, int], ...]:
        """The side and the group of each whose best play has yet to be found."""
        groups = ((side, *each) for side, band in self.sides.items() for each in enumerate(band.groups))
        return tuple((side, number) for side, number, group in groups if group.options and group.play == "best")

    @property
    def has_tactics(self) -> bool:
        return any(each.lines or each.options for band in self.sides.values() for each in band.members)

    def with_lines(self, side: str, group: int, lines: tuple[RoundPlan, ...]) -> "Encounter":
        """The same fight, but for one character's tactics."""
        groups = list(self.sides[side].groups)
        groups[group] = groups[group].but(lines=lines, play="listed")
        band = replace(self.sides[side], groups=tuple(groups))
        return replace(self, party=band) if side == PARTY else replace(self, enemy=band)

    @property
    def rounds(self) -> int:
        return self.party.settings.rounds

    @cached_property
    def two_sided(self) -> bool:
        return self.enemy.fires

    @property
    def targets(self) -> int:
        """How many enemies there are."""
        return len(self.enemy.members)

    @property
    def fighters(self) -> int:
        """How many there are on both sides."""
        return len(self.party.members) + len(self.enemy.members)

    @property
    def _first_shooter(self) -> Character:
        return next((each for each in self.party.members if each.fires), self.party.members[0])

    @cached_property
    def scenario(self) -> Scenario:
        """The keys as our first shooter's rule sees them as the fight begins."""
        settings = self.party.settings
        return self.game.scenario.between(
            self._first_shooter, self.enemy.members[0], settings, self.enemy.layout, settings.distance
        )

    @property
    def rule(self) -> BaseRule:
        """Our first shooter's rule."""
        return self._first_shooter.usual.rule or NoFire()

    def _firing(self, band: SideSpec) -> Iterator[tuple[Character, list[RoundPlan]]]:
        for group in band.groups:
            yield group, [line for line in (*group.lines, *group.options, group.usual) if group.fires and line.rule]

    @cached_property
    def work(self) -> int:
        """Roughly the most attacks on a target that one trial can hold."""
        total = 0
        for band, foes in ((self.party, self.enemy), (self.enemy, self.party)):
            for group, lines in self._firing(band):
                reach = min(group.reach or len(foes.members), len(foes.members))
                each = (line.actions * drill_of(line.rule).breadth(reach) for line in lines if line.rule)
                total += group.count * max(each, default=0)
        return max(total, 1) * self.rounds

    def _jams(self, band: SideSpec) -> tuple[str, ...]:
        rules = (line.rule for _, lines in self._firing(band) for line in lines if line.rule)
        return ("p_jam",) if any(drill_of(rule).jams for rule in rules) else ()

    @cached_property
    def metrics(self) -> tuple[str, ...]:
        names = [*self.game.metrics, *self._jams(self.party)]
        if self.two_sided:
            names += ["p_win", "p_loss", "p_draw", "rounds_fought", "p_dry", "attacks_denied"]
            names += [
                THEIRS + name for name in (*self.game.metrics, *self._jams(self.enemy), "p_dry", "attacks_denied")
            ]
        elif self.rounds > 1:
            names += ["rounds_fought", "p_dry"]
        if self.named:
            names += ["p_contact", "arrivals"] * (self.party.settings.distance is not None)
            for side, band in self.sides.items():
                groups = (group for group in band.groups if group.count)
                names += [f"{side}.{group.name}.{name}" for group in groups for name in self.game.fighters_metrics]
        return tuple(names)

    def divisor(self, metric: str) -> int:
        """A group's chance of falling is counted over all its members, and then shared among them."""
        side, name, own = of_a_fighter(metric)
        return len(self.sides[side].places(name)) if own in ("p_fallen", "p_killed") and side else 1
