"""Which game a party and an enemy belong to, in a study that names no rule."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from balance.errors import InputError
from balance.games.common.game import Game
from balance.games.registry import GAMES
from balance.keys import Key, list_keys
from balance.study.catalogue import Catalogue
from balance.study.keypaths import as_list, find_word


def infer_game(given: Mapping[str, Any], catalogue: Catalogue) -> Game | None:
    """By the surest sign among the fighters' keys. Keys of the other game are then refused like any others."""
    pairs = [(find_word(path), value) for path, values in given.items() for value in as_list(values)]
    for find_signs in (_infer_from_names, _infer_from_keys, _infer_from_spelling):
        for word, value in pairs:
            if len(games := set(find_signs(word, value, catalogue))) == 1:
                return games.pop()
    return None


def _infer_from_names(word: str, value: Any, catalogue: Catalogue) -> Iterator[Game]:
    with suppress(InputError):  # a name that nothing has is refused later, with its place
        if word in ("like", "weapon"):
            for game in GAMES:
                found = catalogue.roster.find(value) if word == "like" else catalogue.armoury.find(value, game.name)
                if found.game == game.name:
                    yield game
        if word == "tactics":
            yield from (entry.game for entry in catalogue.list_rules_in_tactics({word: value}))


def _infer_from_keys(word: str, value: Any, catalogue: Catalogue) -> Iterator[Game]:
    """The games that have the key, and can read the value."""
    for game in GAMES:
        holders = (
            game.conduct,
            game.weapon,
            game.body,
            game.settings,
            catalogue.rulebook.get_built_in(game.books_rule).rule,
        )
        if any(_can_read(list_keys(holder).get(word), value) for holder in holders):
            yield game


def _can_read(key: Key | None, value: Any) -> bool:
    if key is None:
        return False
    try:
        key.read("", value)
    except InputError:
        return False
    return True


def _infer_from_spelling(word: str, value: Any, catalogue: Catalogue) -> Iterator[Game]:
    return (game for game in GAMES if game.recognises(word, value))
