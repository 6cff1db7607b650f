"""A cell: one variant with one value for every key."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from balance.engine.encounter import Encounter
from balance.games.common.game import Game
from balance.keys import Key
from balance.listings.armoury import Armoury
from balance.study.catalogue import Catalogue
from balance.study.flat import FlatForm
from balance.study.keypaths import is_named, override
from balance.study.lines import check_goals
from balance.study.named import NamedForm


@dataclass(frozen=True, eq=False)
class Cell:
    variant: str
    swept: Mapping[str, Any]  # the combination, as tables show it
    given: Mapping[str, Any]  # every key that the study gives, by its path
    catalogue: Catalogue
    form: FlatForm | NamedForm

    @classmethod
    def of(cls, variant: str, swept: Mapping[str, Any], given: Mapping[str, Any], catalogue: Catalogue) -> "Cell":
        """Keys that nobody's rule takes are passed over."""
        form = (NamedForm if is_named(given) else FlatForm)(given, catalogue, swept)
        check_goals(form.encounter)
        return cls(variant, swept, given, catalogue, form)

    def change(self, changes: Mapping[str, Any]) -> "Cell":
        return Cell.of(self.variant, self.swept, override(self.given, changes), self.catalogue)

    @property
    def encounter(self) -> Encounter:
        return self.form.encounter

    @property
    def game(self) -> Game:
        return self.form.game

    @property
    def unavailable(self) -> str:
        return self.form.unavailable

    @property
    def armoury(self) -> Armoury:
        return self.catalogue.armoury

    @property
    def keys(self) -> dict[str, Key]:
        return self.form.keys

    def get_value(self, name: str) -> Any:
        """A key's value here as tables show it, or None when the key has no say."""
        return self.swept[name] if name in self.swept else self.form.get_value(name)

    def fits(self, where: Mapping[str, Any]) -> bool:
        """In this situation, as far as the keys that this variant sweeps go."""
        return all(self.swept.get(name, value) == value for name, value in where.items())
