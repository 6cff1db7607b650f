"""A variant: its own keys over the scenario's, before any list is swept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from balance.engine.encounter import Game
from balance.engine.metrics import THEIRS
from balance.errors import InputError, quoted, within
from balance.keys import Key, keys_of
from balance.kinds import Text
from balance.study import flat, named
from balance.study.catalogue import Catalogue
from balance.study.game_of_fighters import tell_game
from balance.study.keypaths import flattened, is_named, listed, overridden, split
from balance.study.misplaced import refuse_the_flat_form
from balance.study.rulebook import GAMES, Entry, one_game


@dataclass(frozen=True)
class Variant:
    name: str
    own: dict[str, Any]
    given: dict[str, Any]  # over the scenario's
    game: Game
    rules: list[Entry]  # those that its keys name

    @classmethod
    def list_of(cls, tables: Sequence[Any], scenario: Mapping[str, Any], catalogue: Catalogue) -> list["Variant"]:
        def read(game: Game | None) -> list[Variant]:
            return [cls._read(table, scenario, number, catalogue, game) for number, table in enumerate(tables, 1)]

        variants = read(None)
        told = [each.game for each in variants if any(split(path)[2] == "rule" for path in (*each.own, *scenario))]
        return read(told[0]) if 0 < len(told) < len(variants) else variants

    @classmethod
    def _read(
        cls, table: Any, scenario: Mapping[str, Any], number: int, catalogue: Catalogue, others: Game | None
    ) -> "Variant":
        """`others` is the game of the study's other variants, if they name one."""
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
                given.setdefault(THEIRS + "rule", catalogue.rulebook.find(listed(given["rule"])[0]).game.plain_rule)
            if is_named(given) and not named.rules_named(given, catalogue):
                given["rule"] = (others or tell_game(given, catalogue) or GAMES[0]).books_rule
                title = title or "single"
            rules = named.rules_named(given, catalogue) if is_named(given) or given.get("rule") else []
            if not rules:
                raise InputError('no rule is given; add one, such as rule = "single"')
            game, beside = one_game(entry.game for entry in rules), catalogue.beside(rules)
            if is_named(given):
                refuse_the_flat_form(beside.visible(given))
            titled = [catalogue.rulebook.find(each) for each in listed(given["rule"])] if "rule" in given else rules
        return cls(title or " / ".join(dict.fromkeys(entry.name for entry in titled)), own, given, game, rules)

    @property
    def named(self) -> bool:
        return is_named(self.given)

    def rules_in_tactics(self, catalogue: Catalogue) -> list[Entry]:
        lists = ({"tactics": value} for path, value in self.given.items() if split(path)[2] == "tactics")
        with within(f"variant {quoted(self.name)}"):
            return [entry for each in lists for entry in catalogue.rules_in_tactics(each)]

    def keys(self, catalogue: Catalogue) -> dict[str, Key]:
        """Those that have a say."""
        if self.named:
            return named.keys_taken(self.given, self.game, catalogue)
        ours, theirs = (
            [catalogue.rulebook.find(each) for each in listed(self.given.get(side + "rule", []))]
            for side in ("", THEIRS)
        )
        keys = {
            side + word: each
            for side in ("", THEIRS)
            for entry in catalogue.rules_in_tactics({"tactics": self.given.get(side + "tactics")})
            for word, each in keys_of(entry.rule).items()
        }
        for pair in product(ours, [*theirs] if theirs else (None,)):
            keys |= flat.keys_taken(catalogue, *pair)
        return keys
