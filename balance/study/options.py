"""What a fighter who plays his best may choose between."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from balance.engine.character import ATTACK, Character, RoundPlan
from balance.errors import InputError
from balance.study.keypaths import as_list
from balance.study.tactics import Tactic, TacticDefaults

MOST_OPTIONS = 200


def check_count(tactics: Sequence[Tactic], advice: str) -> None:
    count = sum(math.prod(len(as_list(value)) for value in tactic.keys.values()) for tactic in tactics)
    if count > MOST_OPTIONS:
        raise InputError(f"best play would have {count:,} options, past the limit of {MOST_OPTIONS}; {advice}")


def expand_lists(tactic: Tactic) -> Iterator[Tactic]:
    """A list in a line stands for one line for each value."""
    for values in product(*map(as_list, tactic.keys.values())):
        yield replace(tactic, keys=dict(zip(tactic.keys, values, strict=True)))


def _list_default_tactics(character: Character, defaults: TacticDefaults, under_fire: bool) -> list[Tactic]:
    """For one who has no list: his rule with each of its choices, a single shot, and the game's other actions."""
    entry, usual, game = defaults.entry, defaults.usual, defaults.game
    if not (entry and usual.rule):
        return []
    declared = usual.rule.declared_keys
    choices = {name: [key.show(each) for each in key.options] for name, key in declared.items() if key.options}
    chosen = {name: usual.rule.show(name) for name in choices}
    manner = game.attack.list_options(character, under_fire) or {}
    attacks: list[Mapping[str, Any]] = [{"rule": entry.name, **choices}]
    if entry.name != game.single_shot["rule"]:
        attacks.append(game.single_shot)
    tactics = [Tactic(None, ATTACK, {**attack, **manner}) for attack in attacks]
    check_count(tactics, f"give {entry.name} fewer `choices`, or give him `tactics` whose lines are the options")
    for do, action in game.actions.items():
        if do != ATTACK and (options := action.list_options(character, under_fire)) is not None:
            tactics.append(Tactic(None, do, options))

    def shorten(tactic: Tactic) -> Tactic:
        """Without the keys that say what is usual anyway."""
        unsaid = {word: getattr(usual, word) for word in manner}
        if tactic.keys.get("rule") == entry.name:
            unsaid |= chosen
        keys = {word: value for word, value in tactic.keys.items() if (word, value) not in unsaid.items()}
        return replace(tactic, keys=keys)

    return [shorten(each) for tactic in tactics for each in expand_lists(tactic)]


def list_options(
    character: Character, defaults: TacticDefaults, lines: Sequence[RoundPlan], under_fire: bool
) -> tuple[RoundPlan, ...]:
    """First comes what his own keys say. With nothing else that he could ever do, he has no options."""
    game = defaults.game
    usual, *own = (defaults.make_plan(Tactic(None, ATTACK, keys)) for keys in game.attack.list_own_options(character))
    offered = lines or [defaults.make_plan(each) for each in _list_default_tactics(character, defaults, under_fire)]
    possible = (
        replace(line, condition=None)
        for line in (*own, *offered)
        if line.do in game.actions and game.actions[line.do].suits(character, line)
    )
    options = tuple(dict.fromkeys([usual, *possible]))
    return options if len(options) > 1 and character.count else ()
