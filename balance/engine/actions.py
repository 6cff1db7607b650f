"""What a fighter can spend a round on. An action says when it can be taken, takes itself, and has its own words."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from balance.dice.codes import PerTrial
from balance.engine.character import Character, Matchup, RoundPlan
from balance.engine.fighter import Fighter
from balance.engine.per_trial import no
from balance.engine.rule import AttackRule
from balance.engine.side import Side
from balance.engine.versions import PlanVersions
from balance.english import show_value, spell_number

F = TypeVar("F", bound=Fighter)
Options: TypeAlias = Mapping[str, Sequence[Any]]  # keys of a line, each with the values to try
_TARGETS = {
    "first": "at the first one standing",
    "random": "at anybody",
    "spread": "each at his own target",
    "most-hurt": "at the most hurt",
    "nearest": "at the nearest",
}


class Action(Generic[F]):
    """One is made for each line and weapon of each character, as a fight begins. `F` is the game's kind of fighter."""

    words: ClassVar[str] = ""  # what a line of tactics says to do, such as "take cover"
    keys: ClassVar[tuple[str, ...]] = ()  # those of the game's `plan_keys` that a line may give it
    needs_a_weapon: ClassVar[bool] = True  # so it is not for one who never attacks

    def __init__(self, side: Side, character: Character, plan: RoundPlan) -> None:
        self.side, self.character, self.plan = side, character, plan

    @property
    def times(self) -> int:
        """How many actions of the round go on it."""
        return 1

    def is_ready(self, fighter: F) -> PerTrial:
        """In which trials it can be taken. Elsewhere its line is passed over."""
        return True

    def apply(self, fighter: F) -> None:
        """Take it, on his turn. `fighter` is he in just those trials where he declared it and still stands."""
        raise NotImplementedError

    @classmethod
    def adjust_plan(cls, plan: RoundPlan) -> RoundPlan:
        """A line's plan, with whatever the action settles for the round."""
        return plan

    @classmethod
    def suits(cls, character: Character, plan: RoundPlan) -> bool:
        """Whether he could ever take it."""
        return character.fires or not cls.needs_a_weapon

    @classmethod
    def list_options(cls, character: Character, under_fire: bool) -> Options | None:
        """What best play tries when he has no tactics: nothing, or each combination of some keys' values."""
        return {}

    @classmethod
    def describe(cls, plan: RoundPlan, usual: RoundPlan) -> str:
        return cls.words


class AttackAction(Action[F]):
    """A fighter's usual way to spend a round. Each game has one for each kind of weapon; a gun's goes by a rule."""

    keys: ClassVar[tuple[str, ...]] = ("actions", "targeting")

    @cached_property
    def group(self) -> int:
        return next(at for at, each in enumerate(self.side.holding[self.plan.hand][0].groups) if each is self.character)

    @cached_property
    def versions(self) -> PlanVersions:
        """Read the rule's numbers and the count of actions here. `plan` is only the first cell's."""
        hand = self.plan.hand
        line = next(at for at, each in enumerate(self.character.plans) if each.find_for_hand(hand) is self.plan)
        return PlanVersions([[spec.groups[self.group].plans[line].find_for_hand(hand)] for spec in self.side.specs])

    @property
    def times(self) -> int:
        return self.plan.actions

    def is_ready(self, fighter: F) -> PerTrial:
        return no(fighter.out_of_range)

    def is_ready_as_usual(self, fighter: F) -> PerTrial:
        """In which trials he acts at all, when he has no line of tactics to follow."""
        return no(fighter.out_of_range)

    def begin_fight(self, fighter: F) -> None:
        """Called for his usual way, before anybody declares."""

    @classmethod
    def suits(cls, character: Character, plan: RoundPlan) -> bool:
        return character.fires and plan.rule is not None

    @classmethod
    def find_obstacle(cls, rule: AttackRule, matchup: Matchup) -> str:
        """Why the attack can't be made as the fight begins, however ready he is, or nothing."""
        return rule.find_obstacle(matchup)

    @classmethod
    def list_own_options(cls, character: Character) -> list[Mapping[str, Any]]:
        """The lines that best play may always fall back on. The first, with no keys, is what his own keys say."""
        return [{}]

    @classmethod
    def describe(cls, plan: RoundPlan, usual: RoundPlan) -> str:
        """Whom he attacks goes unsaid where that is as usual."""
        if cls.words:
            words = cls.words + _say_times(plan)
        elif plan.rule:
            words = _describe_rule(plan, plan.rule, usual)
        elif "rule" in plan.written:
            words = f"fire {plan.written['rule']}"
        else:
            words = "fire" if plan.written else "hold fire"
        if plan.targeting == usual.targeting:
            return words
        whom = _TARGETS.get(str(plan.targeting), f"at {plan.written.get('targeting')}")
        return f"{words} {whom}"


def _say_times(plan: RoundPlan) -> str:
    return {1: "", 2: " twice"}.get(plan.actions, f" {spell_number(plan.actions)} times")


def _describe_rule(plan: RoundPlan, rule: AttackRule, usual: RoundPlan) -> str:
    words, covered = rule.describe_use(_say_times(plan), usual.rule)
    settings = [
        f"{name} {show_value(rule.show(name))}"
        for name, key in rule.declared_keys.items()
        if name not in covered and (name in plan.written or key.options)
    ]
    return f"{words} with {' and '.join(settings)}" if settings else words
