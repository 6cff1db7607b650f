"""The characters that `like` can name: the built-in ones, and those of a study's own file."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from balance.errors import InputError, find_name, quote_value
from balance.games.common.game import Game
from balance.games.registry import GAMES
from balance.kinds import slugify
from balance.listings.weapon import ListedWeapon


@dataclass(frozen=True)
class Profile:
    name: str
    game: str  # its name
    keys: Mapping[str, Any]  # a named fighter's, as a study takes them; `weapon` names one from the armoury
    weapon: ListedWeapon | None = None  # his own, which a study's `weapon` replaces whole
    notes: tuple[str, ...] = ()  # what was assumed, in words that follow his name and a colon


@dataclass(frozen=True)
class Cast:
    """What was understood of a file of characters."""

    characters: tuple[Profile, ...]
    left_out: tuple[tuple[str, str], ...] = ()  # the name of each one who can't be read, and why

    @property
    def warnings(self) -> list[str]:
        assumed = [f"{each.name}: {note}" for each in self.characters for note in each.notes]
        return assumed + [f"{name} is left out: {reason}" for name, reason in self.left_out]


def list_built_in_characters() -> tuple[Profile, ...]:
    return tuple(profile for game in GAMES for profile in _read_roster(game))


@cache
def _read_roster(game: Game) -> list[Profile]:
    return [_make_profile(name, game.name, keys) for name, keys in game.read_table("roster.toml").items()]


def _make_profile(name: str, game: str, keys: dict[str, Any]) -> Profile:
    gun = keys.pop("gun", None)
    for weapon, own in keys.pop("carries", {}).items():
        keys |= {f"carries.{weapon}.{word}": value for word, value in own.items()}
    return Profile(name, game, keys, gun and ListedWeapon.of(gun.pop("name"), game, gun))


@dataclass(frozen=True)
class Roster:
    cast: Cast | None = None

    @cached_property
    def _by_name(self) -> dict[str, Profile | str]:
        """Each character or, for one who was left out, the reason. The designer's own hide the built-in ones."""
        own = self.cast or Cast(())
        return {
            **{each.name.casefold(): each for each in list_built_in_characters()},
            **{name.casefold(): reason for name, reason in own.left_out},
            **{each.name.casefold(): each for each in own.characters},
        }

    def list_warnings(self, used: Collection[str]) -> list[str]:
        """What was assumed of those who fight, since a file may hold hundreds, and who was left out."""
        cast = self.cast or Cast(())
        return replace(cast, characters=tuple(each for each in cast.characters if each.name in used)).warnings

    def find(self, name: Any) -> Profile:
        found = self._by_name.get(" ".join(str(name).split()).casefold())
        if found is None:
            names = {slugify(each.name): each.name for each in self._by_name.values() if isinstance(each, Profile)}
            return self.find(names.get(slugify(name)) or find_name(name, names.values(), "character"))
        if isinstance(found, str):
            raise InputError(f"like = {quote_value(name)}: left out of the file of characters: {found}", key="like")
        return found
