"""Lists of tactics as a study states them, and each line as it is for one fighter."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from balance.engine.character import FIRE, BaseRule, RoundPlan
from balance.engine.declaration import CONDITION_NAMES
from balance.engine.encounter import Game
from balance.engine.scenario import TARGETING
from balance.errors import InputError, named, quoted, within
from balance.formula import Formula, Sort
from balance.games.d6.autofire import LEVELS
from balance.games.d6.character import D6Character
from balance.keys import Key, key, keys_of, spelled, unknown_key
from balance.kinds import Anything, Text, slug
from balance.study.keypaths import is_list, listed
from balance.study.rulebook import GAMES, Entry, Rulebook
from balance.wording.tactics import doing

MOST_LISTS = MOST_LINES = 100
DOINGS = tuple(dict.fromkeys(do for game in GAMES for do in game.doings))
LINE_KEYS: dict[str, Key] = {
    "if": key(None, "A formula: the line is taken only when it holds.", kind=Anything(), unset="always"),
    "do": key(FIRE, "What the round goes on.", choices=DOINGS),
    "rule": key(None, "The rule to fire by, with any of its keys.", kind=Text(), unset="his own"),
    **{
        word: replace(keys_of(D6Character)[word], default=None, unset="his own")
        for word in ("actions", "targeting", "dodge_mode")
    },
    "force_point": key(False, "He spends a Force Point on the round."),
}
# The keys that have a say in a line that doesn't fire.
_NOT_FIRING = {"reload": ("dodge_mode", "force_point"), "aim": ("force_point",), "full-dodge": ("force_point",)}


@dataclass(frozen=True)
class Tactic:
    """One line, as it was written."""

    condition: Formula | None
    do: str
    keys: Mapping[str, Any]

    @classmethod
    def read(cls, table: Any, rulebook: Rulebook) -> "Tactic":
        keys = spelled(table)
        with within("if"):
            condition = Formula.read(keys.pop("if"), CONDITION_NAMES, Sort.FLAG) if "if" in keys else None
        do = named(slug(keys.pop("do", FIRE)), DOINGS, "`do` called")
        entries = [rulebook.find(name) for name in listed(keys.get("rule", []))]
        known = {word: each for entry in entries or rulebook.at_hand() for word, each in keys_of(entry.rule).items()}
        for word, value in keys.items():
            if word not in LINE_KEYS and word not in known:
                raise unknown_key(word, [*LINE_KEYS, *known])
            if word not in _NOT_FIRING.get(do, keys):
                raise InputError(f"{word} = {quoted(value)}: it has no say in a line with do = {quoted(do)}")
            if is_list(value) and not listed(value):
                raise InputError(f"{word} = []: an empty list offers nothing; give at least one value")
            if word in LINE_KEYS.keys() - {"rule"} or (entries and word in known):
                for each in listed(value):
                    (LINE_KEYS.get(word) or known[word]).read(word, each)
        return cls(condition, do, keys)

    def rules(self, rulebook: Rulebook) -> list[Entry]:
        return [rulebook.find(name) for name in listed(self.keys.get("rule", []))]


def _autofire_modes() -> tuple[Tactic, ...]:
    modes: list[dict[str, Any]] = [
        {"rule": "single"},
        *({"rule": rule, "shots": shots} for rule in ("concentrated", "spray") for shots in (3, 6, 9, 12)),
        {"rule": "sweep"},
        *({"rule": "saturation", "level": level} for level in LEVELS),
    ]
    attacks = (Tactic(None, FIRE, {**mode, "actions": actions}) for actions in (1, 2, 3) for mode in modes)
    return (*attacks, Tactic(None, "reload", {}), Tactic(None, "aim", {}))


BUILT_IN_LISTS = {"autofire-modes": _autofire_modes()}


def read_lists(tables: Any, rulebook: Rulebook) -> dict[str, tuple[Tactic, ...]]:
    if not isinstance(tables, Mapping):
        raise InputError(
            f"tactics = {quoted(tables)}: at the top of a study, lists are defined, each line as [[tactics.NAME]]. "
            "To choose one, put this key under [scenario] or a [[variant]]"
        )
    if len(tables) > MOST_LISTS:
        raise InputError(f"there are {len(tables)} lists of tactics, past the limit of {MOST_LISTS}")
    lists: dict[str, tuple[Tactic, ...]] = {}
    for typed, lines in tables.items():
        with within(f"tactics {quoted(typed)}"):
            name, lines = Text(80).read(typed), listed(lines)
            if name.casefold() in map(str.casefold, lists):
                raise InputError("two lists have this name")
            if not 0 < len(lines) <= MOST_LINES:
                raise InputError(f"it has {len(lines)} lines; expected 1 to {MOST_LINES}")
            lists[name] = tuple(_read_line(number, line, rulebook) for number, line in enumerate(lines, 1))
    return lists


def _read_line(number: int, table: Any, rulebook: Rulebook) -> Tactic:
    with within(f"line {number}"):
        return Tactic.read(table, rulebook)


@dataclass(frozen=True)
class TacticDefaults:
    """What a fighter's lines fall back on, and what decides whether he can ever carry one out."""

    game: Game
    rulebook: Rulebook
    usual: RoundPlan
    entry: Entry | None  # his own rule
    keys: Mapping[str, Any]  # all that were given for him
    scenario: Any  # as he sees it when the fight begins
    aim_at: Callable[[Any], str | range]  # reads a `targeting`

    def line(self, tactic: Tactic) -> RoundPlan:
        keys = tactic.keys
        if swept := [word for word, value in keys.items() if is_list(value)]:
            raise InputError(f'{swept[0]} holds a list, which stands for options only under play = "best"')
        if tactic.condition and "distance" in tactic.condition.names and self.scenario.distance is None:
            raise InputError("its condition asks for `distance`, and the study gives none")
        own = keys_of(self.game.character)
        if foreign := [word for word in ("dodge_mode", "force_point") if word in keys and "dodge_mode" not in own]:
            raise InputError(f"{foreign[0]} is a D6 key, and the fight is {self.game.name}")
        mode = (
            own["dodge_mode"].read("dodge_mode", keys["dodge_mode"]) if "dodge_mode" in keys else self.usual.dodge_mode
        )
        fires = tactic.do == FIRE
        line = RoundPlan(
            rule=self._rule(tactic) if fires else None,
            actions=own["actions"].read("actions", keys.get("actions", self.usual.actions)) if fires else 1,
            targeting=self.aim_at(keys["targeting"]) if "targeting" in keys else self.usual.targeting,
            dodge_mode={"aim": "never", "full-dodge": "full", "reload": mode.replace("full", "reaction")}.get(
                tactic.do, mode
            ),
            do=tactic.do,
            force_point=LINE_KEYS["force_point"].read("force_point", keys.get("force_point", False)),
            condition=tactic.condition,
            written=keys,
        )
        return replace(line, words=doing(line, self.usual))

    def _rule(self, tactic: Tactic) -> BaseRule | None:
        """None where his gun can never make the attack."""
        entry = self.rulebook.find(tactic.keys["rule"]) if "rule" in tactic.keys else self.entry
        if entry is None:
            return None
        if entry.game != self.game:
            raise InputError(f"{entry.name} is a {entry.game.name} rule, and the fight is {self.game.name}")
        keys = {**self.keys, **{word: value for word, value in tactic.keys.items() if word not in LINE_KEYS}}
        if over_max_rof(entry, keys):
            return None
        rule = entry.with_keys(keys)
        return None if rule.unavailable(self.scenario) else rule


def over_max_rof(entry: Entry, keys: Mapping[str, Any]) -> int:
    """The gun's `max_rof`, where the `rof` that is asked for is above it. Otherwise 0."""
    own = keys_of(entry.rule)
    if not (entry.built_in and "rof" in own and "rof" in keys):
        return 0
    most = own["max_rof"].read("max_rof", keys.get("max_rof", own["max_rof"].default))
    return int(most) if (own["rof"].read("rof", keys["rof"]) or 0) > most else 0


def past_max_rof(entry: Entry, keys: Mapping[str, Any]) -> str:
    """Why the gun can't fire so fast, or nothing."""
    most = over_max_rof(entry, keys)
    return f"needs ROF {keys['rof']}, and the gun's max_rof is {most}" if most else ""


def word_of_targeting(value: Any) -> str:
    return named(slug(value), TARGETING, "way of targeting")
