"""The weapons that a study can name: the built-in ones, and those of its own sheet."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from balance.errors import InputError, named, quoted
from balance.kinds import slug
from balance.listings.weapon import ListedWeapon, Sheet


@cache
def built_in_weapons() -> tuple[ListedWeapon, ...]:
    games = tomllib.loads(files("balance.listings").joinpath("armoury.toml").read_text("utf-8"))
    return tuple(ListedWeapon.of(name, game, row) for game, rows in games.items() for name, row in rows.items())


@dataclass(frozen=True)
class Armoury:
    sheet: Sheet | None = None

    @cached_property
    def _by_name(self) -> dict[str, ListedWeapon | str]:
        """Each weapon or, for a row that was left out, the reason. The designer's own come first."""
        own = self.sheet or Sheet((), ())
        return {
            **{weapon.name.casefold(): weapon for weapon in built_in_weapons()},
            **{name.casefold(): reason for name, reason in own.left_out},
            **{weapon.name.casefold(): weapon for weapon in own.weapons},
        }

    def has(self, name: str) -> bool:
        return isinstance(self._by_name.get(" ".join(name.split()).casefold()), ListedWeapon)

    def find(self, name: Any) -> ListedWeapon:
        found = self._by_name.get(" ".join(str(name).split()).casefold())
        if found is None:
            names = {slug(each.name): each.name for each in self._by_name.values() if isinstance(each, ListedWeapon)}
            return self.find(names.get(slug(name)) or named(name, names.values(), "weapon"))
        if isinstance(found, str):
            raise InputError(f"weapon = {quoted(name)}: left out of the sheet: {found}")
        return found

    def everything(self, game: str) -> list[str]:
        """What `weapon = "all"` sweeps: the study's own sheet or, without one, the game's built-in weapons."""
        weapons = self.sheet.weapons if self.sheet else [each for each in built_in_weapons() if each.game == game]
        return [weapon.name for weapon in weapons]
