"""Why a key has no say where it was given, and what would be right."""

from collections.abc import Mapping
from typing import Any

from balance.engine.keys import SideKeys
from balance.errors import InputError, find_nearest, quote_value, suggest_word
from balance.games.common.game import Game
from balance.games.registry import GAMES
from balance.keys import Key, list_keys
from balance.kinds import slugify
from balance.study.catalogue import Catalogue
from balance.study.flat import WHOLE_FIGHT
from balance.study.flat_keys import list_flat_keys
from balance.study.keypaths import CARRIES, SIDES, find_word, list_fighters, split_carried, split_path
from balance.study.metrics import THEIRS

_WHOLE_STUDY = ("trials", "precision", "seed", "title", "baseline", "weapons", "characters", "include")
_NOT_MODELLED = {
    "morale": "morale fear courage rout retreat flee surrender",
    "healing": "heal healing first_aid medpac medkit",
    "where a hit lands": "hit_location location called_shot called_shots",
    "a map": "map terrain flanking facing elevation",
    "light or weather": "light lighting darkness illumination weather smoke",
    "grappling": "grapple grappling push trip disarm",
    "a shield": "shield shields",
    "magic, or any Force power but a trait's": "powers force_powers power_points magic spells",
    "size": "size",
}
_NAMED_SPELLINGS = {
    "targets": "enemy.NAME.count",
    "layout": "enemy.NAME.count and enemy.spacing",
    "return_fire": "each fighter's own keys, such as enemy.NAME.skill and party.NAME.dodge",
}


def refuse_the_flat_form(given: Mapping[str, Any]) -> None:
    spellings = _NAMED_SPELLINGS | {word: each for game in GAMES for word, each in game.flat.named_spellings.items()}
    for path in given:
        side, _, word = split_path(path)
        flat = side if side == "return_fire" else word
        if flat in spellings:
            spelling = spellings[flat].replace("enemy.NAME", f"enemy.{[*list_fighters('enemy', given), 'NAME'][0]}")
            raise InputError(
                f"{path} belongs to the flat form, which can't be mixed with party and enemy; write {spelling}"
            )


def refuse_misplaced_key(
    path: str, value: Any, known: Mapping[str, Key], game: Game, catalogue: Catalogue, whose: str
) -> InputError:
    return InputError(f"{path} = {quote_value(value)}: {_explain_cause(path, known, game, catalogue, whose)}", key=path)


def _explain_cause(path: str, known: Mapping[str, Key], game: Game, catalogue: Catalogue, whose: str) -> str:
    side, fighter, word = split_path(path)
    named = any(split_path(each)[0] in SIDES for each in known)
    if path in SIDES:
        return 'expected a table of fighters, such as { Scout = { skill = "…" } }'
    if side in SIDES and not fighter and (his := _find_fighter_meant(path, known)):
        return f'a fighter is a table of his keys, as in {side}.{his} = {{ like = "…" }} or {side}.{his}.like = "…"'
    is_a_rules = any(find_word(path) in list_keys(entry.rule) for entry in catalogue.rulebook.list_loaded())
    if (what := [what for what, words in _NOT_MODELLED.items() if find_word(path) in words.split()]) and not is_a_rules:
        return f"{what[0]} is not modelled"
    if word == CARRIES and named:
        return 'a fighter carries weapons by name, as in party.Hero.carries.blade = { weapon = "knife" }'
    weapon, of_weapon = split_carried(word)
    if weapon and of_weapon in game.fighter_keys:
        return f"this key is the fighter's, with any weapon; write {side}.{fighter}.{of_weapon}"
    word = of_weapon
    if word in _WHOLE_STUDY:
        return "this key is for the whole study; move it to the top of the file"
    if side and word in (list_keys(game.settings) if named else WHOLE_FIGHT):
        return f"this key is for the whole fight; move it out of {side}"
    if fighter and word in list_keys(SideKeys):
        return f"this key is for a whole side; write {side}.{word}"
    if not named and word in game.words and word not in list_flat_keys(game):
        example = f"enemy.{word}" if word in list_keys(SideKeys) else f"party.Hero.{word}"
        return f"this key needs named fighters; give party and enemy, and then {example}"
    scope = path.removesuffix(word)
    paths = (*known, scope + "rule", *SIDES, *([THEIRS[:-1]] if not named else []))
    words = (each.removeprefix(scope) for each in paths if each.startswith(scope))
    # By the last word alone, or the shared start would make any two paths look alike.
    choices = [each for each in words if not named or "." not in each]
    meant = find_nearest(word, choices)
    nearest = f"Did you mean {quote_value(scope + meant)}?" if meant else suggest_word(word, choices)
    takers = [entry for entry in catalogue.rulebook.list_loaded() if word in list_keys(entry.rule)]
    hint = nearest if meant else "`balance rules RULE` lists a rule's keys."
    if rules := ", ".join(entry.name for entry in takers if entry.game == game):
        return f"{'no fighter here can use' if named else whose} this key, which belongs to {rules}. {hint}"
    if owners := [each.name for each in catalogue.traits.every if word in each.keys and each.game == game]:
        return f"this key belongs to the trait {', '.join(owners)}, which nobody here has; give it with `traits`"
    if others := [entry.game for entry in takers] + [each for each in GAMES if each != game and word in each.words]:
        return f"this is a {others[0].name} key, and the study is {game.name}. {hint}"
    if side in SIDES and not fighter and not meant:
        nearest = f'If this is a fighter, give his keys, as in {path}.like = "…". For the whole side: {nearest}'
    return f"unknown key {quote_value(path)}. {nearest}"


def _find_fighter_meant(path: str, known: Mapping[str, Key]) -> str | None:
    side, _, word = split_path(path)
    return next((name for name in list_fighters(side, known) if slugify(name, "_") == word), None)
