"""What a D6 rule is: it declares an attack, and then resolves the rolled totals into hits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol, Self

import numpy as np

from balance.dice.codes import NO_DICE, DieCode, PerTrial, is_zero
from balance.dice.pools import Array
from balance.engine.character import Matchup
from balance.engine.per_trial import everywhere, find_bounds, larger, smaller
from balance.engine.rule import BuiltInRule
from balance.errors import InputError
from balance.games.common.checked import NamingRule, check_code, check_counts, check_flags, check_type
from balance.games.common.gun_actions import GunRule
from balance.games.d6.character import D6Character
from balance.games.d6.dice import MOST_DICE
from balance.games.d6.keys import RANGES, D6Settings
from balance.games.d6.ladder import Ladder

MOST_HITS = 10  # of one attack on one target
FIRST_SPACE, ONE_STANDS = np.zeros((1, 1), np.int32), np.ones((1, 1), bool)
MARGIN_TERMS = "Margin is how far the attack roll passes the number to hit, and a space is room for one target."


@dataclass(frozen=True, kw_only=True)
class Aim:
    """What is declared before any die is rolled."""

    targets: int | None = 1  # how many standing targets are engaged; None is all of them
    shots: PerTrial = 1
    shots_per_space: PerTrial = 0  # further shots for each space of the span...
    min_spaces: PerTrial = 0  # ...and for at least this many spaces
    bonus: DieCode = NO_DICE  # added to the attack roll
    difficulty: PerTrial = 0  # added to each target's number
    automatic: bool = False  # needs an automatic weapon
    needs_magazine: bool = False  # a bottomless gun can't make this attack
    selector: bool = False  # an action goes on the fire selector before the first attack
    margin: int = 0  # that Character Points are spent to reach; by default, the least that hits the first target

    def count_shots(self, span: PerTrial) -> PerTrial:
        return self.shots + self.shots_per_space * larger(span, self.min_spaces)


class Shooter(Protocol):
    """What a rule may know of whoever fires. Each is as given, before any modifier."""

    @property
    def skill(self) -> DieCode: ...
    @property
    def damage(self) -> DieCode: ...  # at this range
    @property
    def shooter_strength(self) -> DieCode: ...
    @property
    def automatic(self) -> PerTrial: ...
    @property
    def range_level(self) -> PerTrial: ...
    @property
    def levels(self) -> Ladder: ...
    @property
    def allies(self) -> PerTrial: ...


class Foe(Protocol):
    """What a rule may know of a target."""

    @property
    def wounds(self) -> PerTrial: ...
    @property
    def strength(self) -> DieCode: ...
    @property
    def armour(self) -> DieCode: ...


class SampleFoe:
    """The target of a matchup, unhurt."""

    def __init__(self, matchup: Matchup) -> None:
        assert isinstance(matchup.target, D6Character)
        self.wounds, self.strength, self.armour = 0, matchup.target.body.strength, matchup.target.body.armour


class SampleShooter:
    """The shooter of a matchup, outside any fight, and alone."""

    allies = 1

    def __init__(self, matchup: Matchup) -> None:
        assert isinstance(matchup.attacker, D6Character) and isinstance(matchup.settings, D6Settings)
        self.weapon, self.settings, at = matchup.attacker.weapon, matchup.settings, RANGES.index(matchup.range)
        self.skill, self.damage = self.weapon.skill, self.weapon.damages[at]
        self.shooter_strength, self.automatic = matchup.attacker.body.shooter_strength, self.weapon.automatic
        self.levels, self.range_level = self.weapon.levels, self.weapon.range_levels[at]
        self.number = self.weapon.list_numbers(self.settings)[at]


@dataclass(kw_only=True)
class AttackSetup:
    """An attack before its roll, in many trials at once.

    Arrays have a row for each engaged target and a column for each trial, or one column where all are the same.
    """

    matchup: Matchup
    shooter: Shooter
    space: Array  # how many spaces each target stands from the first
    standing: Array  # false in the last rows of a trial with fewer targets left
    loaded: PerTrial  # shots in the gun
    dice: Callable[[DieCode, str], Array]  # rolls plain dice; the name keeps the same luck across variants
    note: Callable[[str, object], None]  # shows a value in a trace
    foes: Sequence[Foe] = ()  # one for each row, once they are picked

    @property
    def rank(self) -> Array:
        """1 for the first target standing, 2 for the second..."""
        return np.arange(1, len(self.space) + 1, dtype=np.int32)[:, None]

    @property
    def span(self) -> PerTrial:
        span: Array = self.space.max(axis=0) + 1
        return span if len(span) > 1 else int(span[0])

    def engage(self, spaces: Array, count: PerTrial) -> Self:
        """Against the first so many of the targets in these spaces."""
        standing = np.arange(len(spaces))[:, None] < count
        return replace(self, standing=standing, space=(spaces - spaces[0]) * standing)


@dataclass(kw_only=True)
class RolledAttack(AttackSetup):
    roll: Array  # the attack total: one row
    number: Array  # what each target needs to be hit
    wild: Callable[[], PerTrial]  # the Wild Die's first face, for a rule that `sees_wild_die`

    @property
    def margin(self) -> Array:
        margin: Array = self.roll - self.number
        return margin


@dataclass(frozen=True, kw_only=True)
class Fire:
    """What an attack does."""

    hit: PerTrial
    bonus: DieCode = NO_DICE  # added to damage
    shots: PerTrial | None = None  # by default, those declared
    penalty: DieCode = NO_DICE  # taken off the shooter's dodge
    at: PerTrial = True  # which of the engaged targets are fired on
    steps: PerTrial | None = None  # only told in a trace
    shared_damage: bool = False  # one damage roll for all targets
    intimidation: DieCode | None = None  # covering fire: rolled against each engaged target's...
    willpower: DieCode = NO_DICE
    hits: PerTrial = 1  # on each target that is hit
    later_bonus: Callable[[int], DieCode] | None = None  # for the second, third... of them; by default `bonus`
    jams: PerTrial = False


class D6Rule(GunRule):
    """The attack calls the first four in this order. As they stand they follow `aim`, which is the same every time."""

    def count_targets(self, setup: AttackSetup) -> PerTrial | None:
        """How many it would engage; None is all."""
        return self.aim.targets

    def count_shots(self, setup: AttackSetup) -> PerTrial:
        """Those that the gun must hold. No die has been rolled."""
        return self.aim.count_shots(setup.span) if self.pays_by_width else self.aim.shots

    def declare(self, setup: AttackSetup) -> Aim:
        return self.aim

    def resolve(self, attack: RolledAttack) -> Fire:
        return Fire(hit=attack.margin >= 0)

    def make_aim(self) -> Aim:
        return Aim()

    @cached_property
    def aim(self) -> Aim:
        with NamingRule(self.name):
            return _check_aim(self.make_aim())

    def change_numbers(self, numbers: Mapping[str, PerTrial | DieCode]) -> Self:
        changed = super().change_numbers(numbers)
        vars(changed)["aim"] = changed.make_aim()  # each trial's was checked with its own rule
        return changed

    @property
    def sees_wild_die(self) -> bool:
        return False

    @property
    def pays_by_width(self) -> bool:
        """Whether the shots that it declares may depend on whom it engages."""
        return not is_zero(self.aim.shots_per_space)

    def count_most_targets(self, reach: int) -> int:
        return min(self.aim.targets or reach, reach)

    def find_obstacle(self, matchup: Matchup) -> str:
        assert isinstance(matchup.attacker, D6Character)
        if self.aim.automatic and not matchup.attacker.weapon.automatic:
            return "needs an automatic weapon"
        if self.aim.needs_magazine and not matchup.attacker.weapon.magazine:
            return "needs a `magazine`, and this gun is bottomless"
        return ""

    def count_opening_shots(self, matchup: Matchup) -> int:
        return int(np.max(self.count_shots(self.set_up_sample(matchup))))

    def set_up_sample(self, matchup: Matchup, trials: int = 1) -> AttackSetup:
        """With a full gun, against the row as it first stands. The rule's own dice come up average."""
        shooter = SampleShooter(matchup)
        magazine = shooter.weapon.magazine
        setup = AttackSetup(
            matchup=matchup,
            shooter=shooter,
            space=FIRST_SPACE,
            standing=ONE_STANDS,
            loaded=np.full(trials, magazine, np.int32) if magazine else shooter.weapon.shots_when_full,
            dice=lambda code, name: np.zeros(trials, np.int32) + 7 * larger(code.dice, 0) // 2 + code.pips,
            note=lambda name, value: None,
            foes=[SampleFoe(matchup)],
        )
        wanted = self.count_targets(setup)
        rows = matchup.reach if wanted is None else min(matchup.reach, max(find_bounds(wanted)[1], 1))
        return setup.engage(np.array(matchup.spaces[:rows], np.int32)[:, None], rows)


class SingleShot(D6Rule, BuiltInRule):
    is_plain = True

    def describe(self) -> str:
        return "One ordinary shot."

    def describe_use(self, times: str, usual: object) -> tuple[str, tuple[str, ...]]:
        return f"fire single shots{times}" if times else "fire a single shot", ()


def show_bonus(code: DieCode) -> str:
    return str(code) if str(code)[0] in "+-" else f"+{code}"


def _check_aim(given: object) -> Aim:
    aim = check_type(given, Aim, "what `aim` returns")
    counted = ("shots", "shots_per_space", "min_spaces", "margin")
    counts: dict[str, int] = {name: int(check_counts(getattr(aim, name), name, ())) for name in counted}
    aim = replace(
        aim,
        **counts,  # type: ignore[arg-type]
        targets=None if aim.targets is None else int(check_counts(aim.targets, "targets", (), low=1)),
        difficulty=check_counts(aim.difficulty, "difficulty", (), -1000, 1000),
        bonus=check_code(aim.bonus, "bonus", ()),
    )
    if aim.bonus.dice > MOST_DICE // 2:
        raise InputError(f"adds {aim.bonus} to the attack roll, past the limit of {MOST_DICE // 2}D")
    return aim


class Outcome(Fire):
    """A rule's `Fire` once it is checked: only those who stand are hit, and no more is fired than the gun holds."""

    hit: Array  # a row for each target
    shots: PerTrial


def resolve_checked(rule: D6Rule, attack: RolledAttack, declared: PerTrial) -> Outcome:
    each_target, each_trial = (len(attack.number), len(attack.roll)), attack.roll.shape
    with NamingRule(rule.name):
        fire = check_type(rule.resolve(attack), Fire, "what `fire` returns")
        hit, at = check_flags(fire.hit, "hit", each_target), fire.at
        shots = check_counts(declared if fire.shots is None else fire.shots, "shots", each_trial)
        if at is not True or not everywhere(attack.standing):
            at = check_flags(at, "at", each_target) & check_flags(attack.standing, "standing", each_target)
            hit = hit & at
        penalty = check_code(fire.penalty, "penalty", each_trial)
        check_counts(penalty.in_pips, "penalty", each_trial)
        return Outcome(
            hit=hit,
            at=at,
            steps=fire.steps,
            shared_damage=fire.shared_damage,
            willpower=fire.willpower,
            later_bonus=fire.later_bonus,
            hits=check_counts(fire.hits, "hits", each_target, high=MOST_HITS),
            shots=shots if isinstance(attack.loaded, int) else smaller(shots, attack.loaded),
            bonus=check_code(fire.bonus, "bonus", each_target),
            penalty=penalty,
            intimidation=fire.intimidation and check_code(fire.intimidation, "intimidation", each_trial),
            jams=fire.jams is not False and check_flags(fire.jams, "jams", each_trial),
        )


def find_damage_bonus(rule: D6Rule, outcome: Outcome, nth: int) -> DieCode:
    """That of the first, second... hit on each target."""
    if nth == 1 or not outcome.later_bonus:
        return outcome.bonus
    with NamingRule(rule.name):
        return check_code(outcome.later_bonus(nth), "bonus", outcome.hit.shape)
