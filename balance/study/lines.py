"""A character's ways to spend a round, in either form of study."""

from typing import Any

from balance.combat.actions import Firing
from balance.combat.character import FIRE, BaseRule, Character
from balance.combat.encounter import Game
from balance.errors import quoted, within
from balance.study.shelf import Shelf
from balance.study.tactics import Habits


def why_not(game: Game, rule: BaseRule, scenario: Any) -> str:
    """Why a full gun can't make the attack against the opening layout, or nothing."""
    firing = game.doings[FIRE]
    assert issubclass(firing, Firing)
    return firing.unavailable(rule, scenario)


def with_tactics(character: Character, habits: Habits, shelf: Shelf) -> Character:
    name = shelf.list_of_tactics(character.tactics)
    lines = []
    for number, tactic in enumerate(shelf.tactics[name] if name else (), 1):
        with within(f"tactics {quoted(name)}: line {number}"):
            lines.append(habits.line(tactic))
    return character.but(usual=habits.usual, tactics=name, lines=tuple(lines))
