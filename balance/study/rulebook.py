"""The games, and every rule by name: a study's own, registered from Python, offered by a package, or built in."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from importlib.metadata import entry_points
from typing import Any, TypeVar

from balance.engine.character import BaseRule, SideKeys
from balance.engine.encounter import Game
from balance.errors import InputError, named, quoted
from balance.games.d6 import rule as d6_rule
from balance.games.d6.autofire import Concentrated, Saturation, Spray, Sweep
from balance.games.d6.firearms import Burst, Chart
from balance.games.d6.game import D6 as D6
from balance.games.d6.rule import Rule
from balance.games.savage import rule as savage_rule
from balance.games.savage.game import SAVAGE as SAVAGE
from balance.games.savage.pour_it_on import RapidFire
from balance.games.savage.rule import SavageRule
from balance.house.drills import rule_class
from balance.house.shelf import BOOKS, read_shelved, shelved
from balance.house.written import Written
from balance.keys import Key, key, keys_of
from balance.kinds import Name, Text, slug
from balance.study.refused import REFUSED_KEYS, REFUSED_NAMES

R = TypeVar("R", bound=type[BaseRule])
ENTRY_POINTS = "balance.rules"
WEAPON: Key = key(None, "A weapon by name, whose keys it sets; a key given outright wins.", kind=Name())
GAMES = (D6, SAVAGE)


@cache
def words_of(game: Game) -> frozenset[str]:
    """A game's keys in either form, apart from its rules' own."""
    return frozenset(word for holder in (game.scenario, game.character, SideKeys) for word in keys_of(holder))


def one_game(games: Iterable[Game]) -> Game:
    first, *others = games
    if any(game != first for game in others):
        raise InputError(
            "D6 and Savage Worlds rules are mixed, but damage does not compare across games; give each its own study"
        )
    return first


@dataclass(frozen=True)
class Entry:
    name: str
    about: str
    game: Game
    source: type[BaseRule]
    rule: type[BaseRule]  # the source with its name and presets
    built_in: bool = False

    @cached_property
    def keys(self) -> Mapping[str, Key]:
        """Every key that a variant with this rule takes in the flat form. The rule's own win."""
        return {**keys_of(self.rule), "weapon": WEAPON, **keys_of(self.game.scenario), **keys_of(self.rule)}

    @property
    def written(self) -> Written | None:
        return getattr(self.rule, "Written", None)

    def with_keys(self, keys: Mapping[str, Any]) -> BaseRule:
        """The rule, with those of the keys that it takes."""
        return self.rule(**{name: keys[name] for name in keys_of(self.rule) if name in keys})


def entry(name: str, source: type[BaseRule], about: str, *, built_in: bool = False, **presets: Any) -> Entry:
    if not (isinstance(source, type) and issubclass(source, Rule | SavageRule)):
        raise InputError(f"rule {quoted(name)}: expected a subclass of balance.Rule or balance.SavageRule")
    game, drills = (D6, d6_rule) if issubclass(source, Rule) else (SAVAGE, savage_rule)
    declared = keys_of(source)
    for each in declared:
        if each in REFUSED_KEYS[game.name]:
            raise InputError(
                f"rule {quoted(name)}: {quoted(each)} can't be a key, since studies use that word already; "
                f"choose another, such as my_{each}"
            )
        if each != slug(each, "_"):
            raise InputError(f"rule {quoted(name)}: {quoted(each)} can't be a key; choose a new word in lower case")
    own: dict[str, Any] = {
        each: replace(declared[each], default=declared[each].read(each, to)) for each, to in presets.items()
    }
    if source.Drill is drills.Drill and not built_in:
        own["Drill"] = drills.GuardedDrill
    return Entry(name, about, game, source, type(source.__name__, (source,), {"name": name, **own}), built_in)


@lru_cache(maxsize=1024)
def written_entry(written: Written, built_in: bool = False) -> Entry:
    """A rule that is read again unchanged is the same rule, so results that were kept for it still serve."""
    return entry(written.name, rule_class(written), written.about, built_in=built_in)


def _entry(name: str, source: type[BaseRule], about: str, **presets: Any) -> Entry:
    return entry(name, source, about, built_in=True, **presets)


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
BOOKS_OPTIONS = tuple(written_entry(read_shelved(path), built_in=True) for path in shelved(BOOKS).values())
_RULES: dict[str, Entry] = {}  # those that this program has registered


def rule(name: str) -> Callable[[R], R]:
    """Register a subclass of `Rule` or `SavageRule` under the name that studies will use for it."""
    if not isinstance(name, str):
        raise InputError('a rule needs a name, as in @balance.rule("full-auto")')
    word = slug(Text(80).read(name))
    if word in REFUSED_NAMES:
        raise InputError(f"rule {quoted(word)} is built in; choose another name")

    def register(source: R) -> R:
        _RULES[word] = entry(word, source, inspect.cleandoc(source.__doc__ or "A house rule."))
        return source

    return register


class Rulebook:
    """The rules that one study can see. Its own hide all others, and a program's or a package's hide ours."""

    def __init__(self, own: Sequence[Entry] = ()) -> None:
        self.own = {each.name: each for each in own}
        self._built_in = {each.name: each for each in (*BUILT_IN_RULES, *BOOKS_OPTIONS)}

    @cached_property
    def _offered(self) -> dict[str, Any]:
        points = {slug(point.name): point for point in entry_points(group=ENTRY_POINTS)}
        return {name: point for name, point in points.items() if name not in REFUSED_NAMES}

    def at_hand(self) -> list[Entry]:
        """Those that need no package's code to be loaded."""
        return list({**self._built_in, **_RULES, **self.own}.values())

    def names(self) -> list[str]:
        return list({**self._built_in, **_RULES, **self._offered, **self.own})

    def built_in(self, name: str) -> Entry:
        return self._built_in[name]

    def find(self, name: Any) -> Entry:
        """A rule by name or by class. A package's code is loaded only when its rule is asked for."""
        if isinstance(name, type):
            for each in self.at_hand():
                if each.source is name:
                    return each
            raise InputError(f'{name.__name__} has no name; put @balance.rule("its-name") above it')
        word = slug(name)
        if found := self.own.get(word) or _RULES.get(word):
            return found
        if word in REFUSED_NAMES or word not in self._offered:
            return self._built_in.get(word) or self._built_in[named(word, self.names(), "rule")]
        try:
            source = self._offered[word].load()
        except Exception as error:
            raise InputError(
                f"rule {quoted(word)} could not be loaded from {self._offered[word].value}: {error}"
            ) from error
        rule(word)(source)
        return _RULES[word]


def rule_names() -> list[str]:
    return Rulebook().names()


def find_rule(name: Any) -> Entry:
    """Outside any study."""
    return Rulebook().find(name)
