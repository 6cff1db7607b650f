"""A character's ways to spend a round, in either form of study."""

from dataclasses import replace

from balance.engine.character import ATTACK, Character, RoundPlan
from balance.engine.encounter import Encounter
from balance.engine.rule import AttackRule
from balance.errors import at_title, within
from balance.games.common.game import Game
from balance.search.goal import Goal
from balance.study.catalogue import Catalogue
from balance.study.options import check_count, expand_lists, list_options
from balance.study.tactics import PlanMaker


def make_usual_plan(game: Game, character: Character, rule: AttackRule | None, targeting: str | range) -> RoundPlan:
    """What his own keys say."""
    own = {word: character.values[word] for word in game.plan_keys if word in game.fighter_keys}
    plan = game.plan(**{**own, "rule": rule, "targeting": targeting}, hand=character.hand)
    return replace(plan, words=(game.find_action(ATTACK, character.weapon) or game.attack).describe(plan, plan))


def add_tactics(character: Character, plans: PlanMaker, catalogue: Catalogue, under_fire: bool) -> Character:
    name, best = catalogue.find_tactics(character.conduct.tactics), character.conduct.play == "best"
    tactics, lines = catalogue.tactics[name] if name else (), []
    with within(at_title("tactics", name)):
        if best:
            check_count(tactics, "shorten the lists in its lines")
        for number, tactic in enumerate(tactics, 1):
            with within(f"line {number}"):
                lines += [plans.make_plan(each) for each in (expand_lists(tactic) if best else [tactic])]
    options = list_options(character, plans, lines, under_fire) if best else ()
    return replace(character.change_conduct(tactics=name), usual=plans.usual, lines=tuple(lines), options=options)


def check_goals(encounter: Encounter) -> None:
    for side, spec in encounter.sides.items():
        for character in (each for each in spec.groups if each.conduct.play_for):
            Goal.of(encounter, side, character.conduct.play_for)
