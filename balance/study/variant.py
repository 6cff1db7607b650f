"""A variant: its own keys over the scenario's, before any list is swept."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from balance.combat.encounter import Game
from balance.combat.metrics import THEIRS
from balance.errors import InputError, quoted, within
from balance.keys import Key, keys_of
from balance.kinds import Text
from balance.study import flat, named
from balance.study.keypaths import flattened, is_named, listed, overridden, split
from balance.study.misplaced import refuse_the_flat_form
from balance.study.rulebook import Entry, one_game
from balance.study.shelf import Shelf


@dataclass(frozen=True)
class Variant:
    name: str
    own: dict[str, Any]
    given: dict[str, Any]  # over the scenario's
    game: Game
    rules: list[Entry]  # those that its keys name

    @classmethod
    def of(cls, table: Any, scenario: Mapping[str, Any], number: int, shelf: Shelf) -> "Variant":
        with within(f"variant {number}"):
            own = flattened(table, scenario)
            title = own.pop("name", None)
            with within(f"name = {quoted(title)}"):
                title = title if title is None else Text().read(title)
        with within(f"variant {quoted(title) if title else number}"):
            given = overridden(scenario, own)
            if not given.pop("return_fire", False):
                given = {name: value for name, value in given.items() if not name.startswith(THEIRS)}
            elif is_named(given):
                refuse_the_flat_form(given | {"return_fire": True})
            elif given.get("rule"):
                given.setdefault(THEIRS + "rule", shelf.rulebook.find(listed(given["rule"])[0]).game.plain_rule)
            rules = named.rules_named(given, shelf) if is_named(given) or given.get("rule") else []
            if not rules:
                raise InputError('no rule is given; add one, such as rule = "single"')
            game, beside = one_game(entry.game for entry in rules), shelf.beside(rules)
            if is_named(given):
                refuse_the_flat_form(beside.visible(given))
            titled = [shelf.rulebook.find(each) for each in listed(given["rule"])] if "rule" in given else rules
        return cls(title or " / ".join(dict.fromkeys(entry.name for entry in titled)), own, given, game, rules)

    @property
    def named(self) -> bool:
        return is_named(self.given)

    def rules_in_tactics(self, shelf: Shelf) -> list[Entry]:
        lists = ({"tactics": value} for path, value in self.given.items() if split(path)[2] == "tactics")
        with within(f"variant {quoted(self.name)}"):
            return [entry for each in lists for entry in shelf.rules_in_tactics(each)]

    def keys(self, shelf: Shelf) -> dict[str, Key]:
        """Those that have a say."""
        if self.named:
            return named.keys_taken(self.given, self.game, shelf)
        ours, theirs = (
            [shelf.rulebook.find(each) for each in listed(self.given.get(side + "rule", []))] for side in ("", THEIRS)
        )
        keys = {
            side + word: each
            for side in ("", THEIRS)
            for entry in shelf.rules_in_tactics({"tactics": self.given.get(side + "tactics")})
            for word, each in keys_of(entry.rule).items()
        }
        for pair in product(ours, [*theirs] if theirs else (None,)):
            keys |= flat.keys_taken(shelf, *pair)
        return keys
