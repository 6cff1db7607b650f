"""The games, and every rule by name: built in, registered from Python, or offered by an installed package."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from importlib.metadata import entry_points
from typing import Any, TypeVar

from balance.combat.encounter import BaseRule, Game
from balance.d6.autofire import Concentrated, Saturation, Spray, Sweep
from balance.d6.firearms import Burst, Chart
from balance.d6.rule import Rule
from balance.d6.scenario import D6Scenario
from balance.d6.side import D6Side
from balance.errors import InputError, named, quoted
from balance.keys import Key, key, keys_of
from balance.kinds import Text, slug
from balance.savage.pour_it_on import RapidFire
from balance.savage.rule import SavageRule
from balance.savage.scenario import SavageScenario
from balance.savage.side import SavageSide

R = TypeVar("R", bound=type[BaseRule])
ENTRY_POINTS = "balance.rules"
WEAPON: Key = key(None, "A weapon by name, whose keys it sets; a key given outright wins.", kind=Text())
# Words that a study or its results already use.
RESERVED = {"name", "rule", "weapon", "weapons", "return_fire", "trials", "seed", "precision", "workers", "executor"}
RESERVED |= {"title", "baseline", "format", "table", "help", "part", "variant", "metric", "note", "round", "ax"}
RESERVED |= {"value", "low", "high", "diff", "diff_low", "diff_high", "aim", "fire", "unavailable"}

_SHARED = ("p_hit", "p_down", "p_wipe", "hits", "downs", "damage", "ammo", "reloads", "ammo_per_down")
D6 = Game(
    name="D6",
    scenario=D6Scenario,
    side=D6Side,
    metrics=(*_SHARED, "p_kill", "kills", "net_damage", "defence_penalty", "rattled", "pinned"),
    plain_rule="single",
    single_shot={"rule": "single"},
    terms="A target is down when it is out of the fight: knocked out, incapacitated, mortally wounded or killed "
    "(a vehicle: severely damaged or destroyed). Killed counts only those killed or destroyed outright.",
)
SAVAGE = Game(
    name="Savage Worlds",
    scenario=SavageScenario,
    side=SavageSide,
    metrics=(*_SHARED, "p_pour_on", "p_dud", "p_scatter", "shots_wasted", "dice_rolled"),
    plain_rule="rapid-fire",
    single_shot={"rule": "rapid-fire", "rof": 1, "restraint": False},
    terms="A target is down when it is out of the fight: an Extra at one wound, a Wild Card at four.",
)
GAMES = (D6, SAVAGE)


@dataclass(frozen=True)
class Entry:
    name: str
    about: str
    game: Game
    source: type[BaseRule]
    rule: type[BaseRule]  # the source with its name and presets

    @property
    def keys(self) -> Mapping[str, Key]:
        """Every key that a variant with this rule takes."""
        return {**keys_of(self.rule), "weapon": WEAPON, **keys_of(self.game.scenario)}


def _entry(name: str, source: type[BaseRule], about: str, **presets: Any) -> Entry:
    if not (isinstance(source, type) and issubclass(source, Rule | SavageRule)):
        raise InputError(f"rule {quoted(name)}: expected a subclass of balance.Rule or balance.SavageRule")
    game = D6 if issubclass(source, Rule) else SAVAGE
    declared = keys_of(source)
    for each in declared:
        if each in RESERVED or each in keys_of(game.scenario) or each != slug(each, "_"):
            raise InputError(f"rule {quoted(name)}: {quoted(each)} can't be a key; choose a new word in lower case")
    defaults = {each: replace(declared[each], default=declared[each].read(each, to)) for each, to in presets.items()}
    return Entry(name, about, game, source, type(source.__name__, (source,), {"name": name, **defaults}))


BUILT_IN_RULES = (
    _entry("single", Rule, "One ordinary shot: the baseline."),
    _entry("standard", Chart, "D6 Firearms' main chart: +1 damage for each level that the roll passes the range by."),
    _entry("high-damage-pips", Chart, "+1 damage for each level past Very Easy.", counted_from="very-easy"),
    _entry("high-damage-dice", Chart, "1D of damage for each level past the range.", step_bonus="1D"),
    _entry(
        "high-damage-dice-flat",
        Chart,
        "The old rule: 1D of damage for each level past Very Easy.",
        counted_from="very-easy",
        step_bonus="1D",
    ),
    _entry("burst", Burst, "Three shots for a fixed two steps of +1, with no defence penalty."),
    _entry("concentrated", Concentrated, "At one target: 1D of damage for every 3 shots and 5 points of margin."),
    _entry("spray", Spray, "At one target: 1D on the attack roll for every 3 shots."),
    _entry("sweep", Sweep, "One roll along the row: each target needs 5 more margin than the last."),
    _entry("saturation", Saturation, "One roll for an area, in light, moderate or heavy fire."),
    _entry("rapid-fire", RapidFire, "Pour It On: crank guns with restraint, running short, duds and suppression."),
)
_RULES = {entry.name: entry for entry in BUILT_IN_RULES}


def rule(name: str) -> Callable[[R], R]:
    """Register a subclass of `Rule` or `SavageRule` under the name that studies will use for it."""
    if not isinstance(name, str):
        raise InputError('a rule needs a name, as in @balance.rule("full-auto")')
    word = slug(Text(80).read(name))
    if any(word == entry.name for entry in BUILT_IN_RULES):
        raise InputError(f"rule {quoted(word)} is built in; choose another name")

    def register(source: R) -> R:
        _RULES[word] = _entry(word, source, inspect.cleandoc(source.__doc__ or "A house rule."))
        return source

    return register


def rule_names() -> list[str]:
    return list(dict.fromkeys([*_RULES, *(slug(point.name) for point in entry_points(group=ENTRY_POINTS))]))


def find_rule(name: Any) -> Entry:
    """A rule by name or by class. A package's code is loaded only when its rule is asked for."""
    if isinstance(name, type):
        for entry in _RULES.values():
            if entry.source is name:
                return entry
        raise InputError(f'{name.__name__} has no name; put @balance.rule("its-name") above it')
    word = slug(name)
    if word not in _RULES:
        named(word, rule_names(), "rule")
        point = next(point for point in entry_points(group=ENTRY_POINTS) if slug(point.name) == word)
        try:
            source = point.load()
        except Exception as error:
            raise InputError(f"rule {quoted(word)} could not be loaded from {point.value}: {error}") from error
        rule(word)(source)
    return _RULES[word]
