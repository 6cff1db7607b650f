"""A scenario and its variants, crossed into cells."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

from balance.combat.encounter import Game
from balance.combat.metrics import THEIRS
from balance.errors import InputError, named, quoted, within
from balance.keys import Key, spelled, unknown_key
from balance.kinds import Slashed, Text, slug
from balance.study.armoury import Armoury
from balance.study.cell import WHOLE_FIGHT, Cell, keys_taken, overridden
from balance.study.rulebook import BUILT_IN_RULES, GAMES, find_rule

MOST_VARIANTS = 500
MOST_CELLS = 20_000
RULES = ("rule", THEIRS + "rule")


def is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Slashed)


def listed(value: Any) -> list[Any]:
    if isinstance(value, range) and len(value) > MOST_CELLS:
        raise InputError(f"{value} is past the limit of {MOST_CELLS:,} cells")
    return list(value) if is_list(value) else [value]


def flattened(table: Any) -> dict[str, Any]:
    """A table's keys, with those inside `return_fire` as `return_fire.KEY`."""
    keys = spelled(table)
    if isinstance(theirs := keys.get("return_fire"), Mapping):
        keys |= {THEIRS + name: value for name, value in spelled(theirs).items()}
    if any(name.startswith(THEIRS + "return_fire") for name in keys):
        raise InputError(
            "return_fire: it holds another return_fire, but a fight has only two sides; remove the inner one"
        )
    if isinstance(theirs, Mapping) or any(name.startswith(THEIRS) for name in keys):
        keys["return_fire"] = True
    elif "return_fire" in keys:
        if slug(theirs) not in ("none", "false"):
            raise InputError(
                f"return_fire = {quoted(theirs)}: expected one table of their keys, such as "
                '{ skill = "3D" }, or "none"; to sweep, put a list inside it'
            )
        keys["return_fire"] = False
    return {name: listed(value) if is_list(value) else value for name, value in keys.items()}


@dataclass(frozen=True)
class Variant:
    name: str
    own: dict[str, Any]
    given: dict[str, Any]  # over the scenario's
    game: Game
    keys: dict[str, Key]

    @classmethod
    def of(cls, table: Any, scenario: Mapping[str, Any], number: int) -> "Variant":
        with within(f"variant {number}"):
            own = flattened(table)
            title = own.pop("name", None)
            with within(f"name = {quoted(title)}"):
                title = title if title is None else Text().read(title)
        with within(f"variant {quoted(title) if title else number}"):
            given = overridden(scenario, own)
            if not given.get("rule"):
                raise InputError('no rule is given; add one, such as rule = "single"')
            ours = [find_rule(name) for name in listed(given["rule"])]
            if given.pop("return_fire", False):
                with within("return_fire"):
                    theirs = [find_rule(name) for name in listed(given.setdefault(RULES[1], ours[0].game.plain_rule))]
            else:
                given, theirs = {name: value for name, value in given.items() if not name.startswith(THEIRS)}, []
            game = one_game(entry.game for entry in (*ours, *theirs))
        pairs = product(ours, [*theirs] if theirs else (None,))
        keys = {name: each for pair in pairs for name, each in keys_taken(*pair).items()}
        return cls(title or " / ".join(entry.name for entry in ours), own, given, game, keys)


def one_game(games: Iterable[Game]) -> Game:
    first, *others = games
    if any(game != first for game in others):
        raise InputError(
            "D6 and Savage Worlds rules are mixed, but damage does not compare across games; give each its own study"
        )
    return first


def not_taken(name: str, value: Any, known: Mapping[str, Key], game: Game, whose: str) -> InputError:
    """Why a key has no say, with the nearest one that has."""
    bare, setting = name.removeprefix(THEIRS), f"{name} = {quoted(value)}"
    takers = [entry for entry in BUILT_IN_RULES if bare in entry.keys]
    if name != bare and bare in WHOLE_FIGHT:
        return InputError(f"{setting}: this key is for the whole fight; move it out of return_fire")
    if bare in ("trials", "precision", "seed", "title", "baseline", "weapons"):
        return InputError(f"{setting}: this key is for the whole study; move it to the top of the file")
    nearest = unknown_key(name, [*known, "rule", "return_fire"])
    if not takers:
        return InputError(f"{setting}: {nearest}")
    hint = (
        str(nearest).partition(". ")[2]
        if "Did you mean" in str(nearest)
        else "`balance rules RULE` lists a rule's keys."
    )
    if all(entry.game != game for entry in takers):
        other = next(each for each in GAMES if each != game)
        return InputError(f"{setting}: this is a {other.name} key, and the study is {game.name}. {hint}")
    rules = ", ".join(entry.name for entry in takers if entry.game == game)
    return InputError(f"{setting}: {whose} this key, which belongs to {rules}. {hint}")


class Sweep:
    """The cells of one comparison, and the keys that they differ in."""

    def __init__(self, scenario: Mapping[str, Any], tables: Sequence[Any], armoury: Armoury) -> None:
        if not 0 < len(tables) <= MOST_VARIANTS:
            raise InputError(
                f"there are {len(tables)} variants; expected 1 to {MOST_VARIANTS}, "
                'each a [[variant]] with a line such as rule = "single"'
            )
        self.armoury = armoury
        self._variants = [Variant.of(table, scenario, number) for number, table in enumerate(tables, 1)]
        self.variants = [variant.name for variant in self._variants]
        self.game = one_game(variant.game for variant in self._variants)
        self.keys = {name: each for variant in self._variants for name, each in variant.keys.items()}
        self._check_names_and_keys(scenario)
        self._lists = {variant.name: self._lists_of(variant) for variant in self._variants}
        self.size = sum(math.prod(map(len, lists.values())) for lists in self._lists.values())
        if self.size > MOST_CELLS:
            raise InputError(
                f"the sweeps cross into {self.size:,} cells, past the limit of {MOST_CELLS:,}; shorten a list"
            )
        self.values: dict[str, list[Any]] = {}
        for lists in self._lists.values():
            for name, values in lists.items():
                self.values[name] = list(dict.fromkeys([*self.values.get(name, ()), *values]))
        # Keys that the scenario sweeps make situations; those that a variant sweeps make more options.
        self.shared = [name for name in self.values if self._swept(name, scenario.get(name))]

    def _check_names_and_keys(self, scenario: Mapping[str, Any]) -> None:
        seen: set[str] = set()
        for variant in self._variants:
            if variant.name.casefold() in seen:
                raise InputError(f"two variants are called {quoted(variant.name)}; give each its own name")
            seen.add(variant.name.casefold())
            with within(f"variant {quoted(variant.name)}"):
                self._check_taken(variant.own, variant.keys, "its rule does not take")
        self._check_taken(scenario, self.keys, "no variant's rule takes")

    def _check_taken(self, given: Mapping[str, Any], known: Mapping[str, Key], whose: str) -> None:
        for name, value in given.items():
            if name not in (*RULES, "return_fire") and name not in known:
                raise not_taken(name, value, known, self.game, whose)

    @staticmethod
    def _swept(name: str, value: Any) -> bool:
        return is_list(value) or (name.removeprefix(THEIRS) == "weapon" and slug(value) == "all")

    def _lists_of(self, variant: Variant) -> dict[str, list[Any]]:
        lists = {}
        for name, value in variant.given.items():
            if self._swept(name, value):
                values = value if is_list(value) else self.armoury.everything(self.game.name)
                if not values:
                    raise InputError(f"{name} = []: an empty list sweeps nothing; give at least one value")
                lists[name] = list(dict.fromkeys(self.shown(name, each, variant.keys) for each in values))
        return lists

    def shown(self, name: str, value: Any, keys: Mapping[str, Key] | None = None) -> Any:
        """A key's value in the one spelling that tables use."""
        if name in RULES:
            return find_rule(value).name
        if name not in self.keys:
            raise unknown_key(name, self.keys)
        each = (keys or {}).get(name) or self.keys[name]
        read = each.read(name, value)
        return self.armoury.find(read).name if read and name.removeprefix(THEIRS) == "weapon" else each.show(read)

    def size_of(self, name: str, value: Any) -> float | None:
        """Where a key's value lies on an axis, if its values have an order."""
        each = self.keys.get(name)
        return each.kind.size(each.read(name, value)) if each else None

    def variant(self, name: Any) -> str:
        return named(name, self.variants, "variant")

    def keys_of(self, variant: str) -> set[str]:
        """The keys that have a say in a variant."""
        return {*self._variants[self.variants.index(variant)].keys, *RULES}

    @cached_property
    def by_variant(self) -> dict[str, list[Cell]]:
        cells: dict[str, list[Cell]] = {}
        for variant in self._variants:
            lists = self._lists[variant.name]
            with within(f"variant {quoted(variant.name)}"):
                combinations = [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]
                cells[variant.name] = [
                    Cell.of(variant.name, each, variant.given | each, self.armoury) for each in combinations
                ]
        return cells

    @property
    def cells(self) -> list[Cell]:
        return [cell for cells in self.by_variant.values() for cell in cells]

    def counterparts(self, cell: Cell, variant: str) -> list[Cell]:
        """Another variant's cells in the same combination."""
        lists = self._lists[variant]
        values = [own if (value := cell.value(name)) is None else [value] for name, own in lists.items()]
        found = (self._index.get((variant, *combination)) for combination in product(*values))
        return [each for each in found if each]

    def neighbour(self, cell: Cell, changes: Mapping[str, Any]) -> Cell | None:
        """The same variant's cell with other values of some swept keys."""
        return self._index.get((cell.variant, *(changes.get(name, value) for name, value in cell.swept.items())))

    @cached_property
    def _index(self) -> dict[tuple[Any, ...], Cell]:
        return {(cell.variant, *cell.swept.values()): cell for cell in self.cells}

    def situation(self, where: Mapping[str, Any]) -> dict[str, Any]:
        """Some swept keys and one of their values each, checked and in the tables' spelling."""
        found = {}
        for name, value in flattened(where).items():
            if name != "return_fire":
                name = named(name, self.values, "swept key")
                found[name] = self.shown(name, value)
                if found[name] not in self.values[name]:
                    values = ", ".join(map(str, self.values[name][:20]))
                    raise InputError(f"{name} = {quoted(value)}: not in the sweep, which has {values}")
        return found
