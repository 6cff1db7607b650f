"""A study as it is typed, right or wrong, and the names and keys that it can use."""

from collections.abc import Iterator
from typing import Any

from balance.engine.scenario import TARGETING
from balance.keys import Key, keys_of
from balance.kinds import Text, slug
from balance.listings.armoury import built_in_weapons
from balance.listings.roster import built_in_characters
from balance.study.catalogue import Catalogue
from balance.study.keypaths import SIDES, listed
from balance.study.rulebook import D6, Entry
from balance.study.study import Part
from balance.workbench.table import Table

NAME = Key(Text(), "", "")


class Draft:
    def __init__(self, study: Table, part: int, plan: Part | None) -> None:
        """`part` numbers the one that the form is for. `plan` is that part as it last was without a mistake."""
        self.study, self.plan, self.parts = study, plan, study.tables("part")
        self.catalogue = plan.sweep.catalogue if plan else Catalogue()
        self.part = self.parts[part if part < len(self.parts) else 0] if self.parts else study
        self.comparison = self.part if "variant" in self.part else study  # the table that holds the variants
        self.variants = self.comparison.tables("variant")
        self.scenarios = [each.table("scenario") for each in ([study, self.part] if self.parts else [study])]
        self.scenario = {name: value for table in self.scenarios for name, value in table.items()}
        self.named = any(side in table for table in (*self.scenarios, *self.variants) for side in SIDES)
        self._rules = {entry.name: entry for entry in self.catalogue.rulebook.at_hand()}
        used = [entry for table in (*self.variants, *self.scenarios) for entry in self.rules_in(table)]
        self.game = used[0].game if used else plan.sweep.game if plan else D6
        self.rules = {name: entry for name, entry in self._rules.items() if entry.game == self.game}
        self.in_use = used or [self.rules[self.game.books_rule if self.named else self.game.plain_rule]]
        own, cast = self.catalogue.armoury.sheet, self.catalogue.roster.cast
        self.weapons = [each for each in (*(own.weapons if own else ()), *built_in_weapons()) if self._suits(each)]
        self.profiles = [
            each for each in (*(cast.characters if cast else ()), *built_in_characters()) if self._suits(each)
        ]
        self.options: dict[str, list[str]] = {
            "rule": list(self.rules),
            "weapon": [*dict.fromkeys(each.name for each in self.weapons), "all"],
            "like": list(dict.fromkeys(each.name for each in self.profiles)),
            "tactics": list(dict.fromkeys([*study.table("tactics").typed, *self._lists()])),
            "play_for": plan.metrics if plan else [],
            "targeting": [*TARGETING, *dict.fromkeys(name for side in SIDES for name in self.fighters(side))],
        }

    def _suits(self, thing: Any) -> bool:
        return bool(thing.game == self.game.name)

    def _lists(self) -> list[str]:
        rules = {name: self.catalogue.rules_in_tactics({"tactics": name}) for name in self.catalogue.tactics}
        return [name for name, named in rules.items() if all(each.game == self.game for each in named)]

    def fighters(self, side: str) -> list[str]:
        return list(dict.fromkeys(name for table in self.scenarios for name in table.table(side).named()))

    def _rule_names(self, table: Table) -> Iterator[str]:
        yield from map(slug, listed(table.get("rule", [])))
        for inner in table.named().values():
            yield from self._rule_names(inner)

    def rules_in(self, table: Table) -> list[Entry]:
        """Those that a table names, for anybody."""
        return [self._rules[name] for name in dict.fromkeys(self._rule_names(table)) if name in self._rules]

    def name_of(self, variant: Table) -> str:
        general = map(slug, listed(variant.get("rule", self.scenario.get("rule", []))))
        others = (name for table in (*self.scenarios, variant) for name in self._rule_names(table))
        return str(variant.get("name", " / ".join(general) or " / ".join(dict.fromkeys(others)) or "single"))


def own_keys(rules: list[Entry]) -> dict[str, Key]:
    """Those of some rules. Where they share a key, its default is the first's."""
    return {name: key for entry in reversed(rules) for name, key in keys_of(entry.rule).items()}
