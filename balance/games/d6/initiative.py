"""Initiative by Perception: each side's sharpest fighter rolls, and the higher side goes first."""

from balance.dice.codes import NO_DICE, DieCode, PerTrial
from balance.dice.sampler import EVEN_ODDS
from balance.engine.per_trial import both, either, no, one_of, varies
from balance.games.d6 import story
from balance.games.d6.dice import WILD_DICE, number_wild_die, roll
from balance.games.d6.fighter import D6Fighter


def roll_initiative(party: list[D6Fighter], enemy: list[D6Fighter]) -> PerTrial:
    """The trials in which the party goes first. A tie is at even odds."""
    (ours, our_code), (theirs, their_code) = _roll_perception(party), _roll_perception(enemy)
    we_lead: PerTrial = ours + party[0].trials.roll(("tie",), EVEN_ODDS, 1) > theirs
    party[0].record(story.tell_perception, ours, our_code, theirs, their_code, we_lead)
    return we_lead


def _roll_perception(side: list[D6Fighter]) -> tuple[PerTrial, DieCode]:
    """The first of equals rolls."""
    best, settings = NO_DICE, side[0].settings
    wild_die: PerTrial = 0
    anybody: PerTrial = False
    for fighter in side:
        stands = no(fighter.down)
        code = fighter.step("initiative", fighter.perception - fighter.hindrance, counts=stands)
        is_best = both(stands, one_of(no(anybody), code.in_pips > best.in_pips))
        best, anybody = either(is_best, code, best), one_of(anybody, stands)
        wild_die = either(is_best, number_wild_die(fighter.find_wild_die(settings)), wild_die)
    best = settings.carry_pips(best)
    return roll(side[0].trials, ("perception",), best, wild_die if varies(wild_die) else WILD_DICE[wild_die]), best
