"""Why a key has no say where it was given, and what would be right."""

from collections.abc import Mapping
from typing import Any

from balance.engine.character import SideKeys
from balance.engine.encounter import Game
from balance.engine.metrics import THEIRS
from balance.errors import InputError, quoted, suggestion
from balance.keys import Key, keys_of
from balance.kinds import slug
from balance.study.flat import WHOLE_FIGHT
from balance.study.keypaths import SIDES, fighters_of, split
from balance.study.rulebook import GAMES, Rulebook, words_of

_WHOLE_STUDY = ("trials", "precision", "seed", "title", "baseline", "weapons", "characters", "include")
_NAMED_SPELLINGS = {
    "targets": "enemy.NAME.count",
    "layout": "enemy.NAME.count and enemy.spacing",
    "leader": "enemy.NAME.leads = true, with his own spirit",
    "target_scale": "enemy.NAME.scale",
    "target_spirit": "enemy.NAME.spirit",
    "target_wild_card": "enemy.NAME.wild_card",
    "shooter_strength": "party.NAME.strength",
    "return_fire": "each fighter's own keys, such as enemy.NAME.skill and party.NAME.dodge",
}


def refuse_the_flat_form(given: Mapping[str, Any]) -> None:
    for path in given:
        side, _, word = split(path)
        flat = side if side == "return_fire" else word
        if flat in _NAMED_SPELLINGS:
            spelling = _NAMED_SPELLINGS[flat].replace(
                "enemy.NAME", f"enemy.{[*fighters_of('enemy', given), 'NAME'][0]}"
            )
            raise InputError(
                f"{path} belongs to the flat form, which can't be mixed with party and enemy; write {spelling}"
            )


def not_taken(
    path: str, value: Any, known: Mapping[str, Key], game: Game, rulebook: Rulebook, whose: str
) -> InputError:
    return InputError(f"{path} = {quoted(value)}: {_cause(path, known, game, rulebook, whose)}")


def _cause(path: str, known: Mapping[str, Key], game: Game, rulebook: Rulebook, whose: str) -> str:
    side, fighter, word = split(path)
    named = any(split(each)[0] in SIDES for each in known)
    if path in SIDES:
        return 'expected a table of fighters, such as { Scout = { skill = "…" } }'
    if side in SIDES and not fighter and (his := _fighter_meant(path, known)):
        return f'a fighter is a table of his keys, as in {side}.{his} = {{ like = "…" }} or {side}.{his}.like = "…"'
    if word in _WHOLE_STUDY:
        return "this key is for the whole study; move it to the top of the file"
    if side and word in (keys_of(game.settings) if named else WHOLE_FIGHT):
        return f"this key is for the whole fight; move it out of {side}"
    if fighter and word in keys_of(SideKeys):
        return f"this key is for a whole side; write {side}.{word}"
    if not named and word in words_of(game) and word not in keys_of(game.scenario):
        example = f"enemy.{word}" if word in keys_of(SideKeys) else f"party.Hero.{word}"
        return f"this key needs named fighters; give party and enemy, and then {example}"
    scope = path.removesuffix(word)
    paths = (*known, scope + "rule", *SIDES, *[THEIRS[:-1]] * (not named))
    words = (each.removeprefix(scope) for each in paths if each.startswith(scope))
    # By the last word alone, or the shared start would make any two paths look alike.
    nearest = suggestion(word, [each for each in words if not named or "." not in each])
    nearest = nearest.replace('Did you mean "', f'Did you mean "{scope}')
    takers = [entry for entry in rulebook.at_hand() if word in keys_of(entry.rule)]
    hint = nearest if "Did you mean" in nearest else "`balance rules RULE` lists a rule's keys."
    if rules := ", ".join(entry.name for entry in takers if entry.game == game):
        return f"{'no fighter here can use' if named else whose} this key, which belongs to {rules}. {hint}"
    other = next(each for each in GAMES if each != game)
    if takers or word in words_of(other):
        return f"this is a {other.name} key, and the study is {game.name}. {hint}"
    if side in SIDES and not fighter and "Did you mean" not in nearest:
        nearest = f'If this is a fighter, give his keys, as in {path}.like = "…". For the whole side: {nearest}'
    return f"unknown key {quoted(path)}. {nearest}"


def _fighter_meant(path: str, known: Mapping[str, Key]) -> str | None:
    side, _, word = split(path)
    return next((name for name in fighters_of(side, known) if slug(name, "_") == word), None)
