"""A character's ways to spend a round, in either form of study."""

from typing import Any

from balance.engine.actions import Firing
from balance.engine.character import FIRE, BaseRule, Character
from balance.engine.encounter import Encounter, Game
from balance.errors import quoted, within
from balance.search.goal import Goal
from balance.study.catalogue import Catalogue
from balance.study.options import check_count, options_of, spread_out
from balance.study.tactics import TacticDefaults


def why_not(game: Game, rule: BaseRule, scenario: Any) -> str:
    """Why a full gun can't make the attack against the opening layout, or nothing."""
    firing = game.doings[FIRE]
    assert issubclass(firing, Firing)
    return firing.unavailable(rule, scenario)


def with_tactics(character: Character, habits: TacticDefaults, catalogue: Catalogue, under_fire: bool) -> Character:
    name, best = catalogue.list_of_tactics(character.tactics), character.play == "best"
    tactics, lines = catalogue.tactics[name] if name else (), []
    with within(f"tactics {quoted(name)}"):
        if best:
            check_count(tactics, "shorten the lists in its lines")
        for number, tactic in enumerate(tactics, 1):
            with within(f"line {number}"):
                lines += [habits.line(each) for each in (spread_out(tactic) if best else [tactic])]
    options = options_of(character, habits, lines, under_fire) if best else ()
    return character.but(usual=habits.usual, tactics=name, lines=tuple(lines), options=options)


def check_goals(encounter: Encounter) -> None:
    for side, band in encounter.sides.items():
        for character in (each for each in band.groups if each.play_for):
            Goal.of(encounter, side, character.play_for)
