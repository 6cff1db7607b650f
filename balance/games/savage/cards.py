"""Initiative by cards: each Wild Card and each group of Extras has one, and turns go from the highest down."""

from collections.abc import Iterator
from functools import reduce

from balance.dice.codes import PerTrial
from balance.dice.sampler import EVEN_ODDS
from balance.engine.per_trial import anywhere, both, either, find_bounds, larger, no, one_of, ones, smaller, where
from balance.games.savage import story
from balance.games.savage.fighter import SavageFighter

# A card is an even draw. The deck is cut finely, so that two are hardly ever equal.
_FINE = 600
DECK, JOKERS_FROM, MOST_CARDS = 54 * _FINE, 52 * _FINE, 10


def deal_cards(party: list[SavageFighter], enemy: list[SavageFighter]) -> None:
    ours, theirs = list(_deal_side(party)), list(_deal_side(enemy))
    held = [where(is_first, card) for _, card, is_first in (*ours, *theirs) if anywhere(is_first)]
    for row, others in ((ours, theirs), (theirs, ours)):
        their_best = reduce(larger, (card for _, card, _ in others))
        any_joker = reduce(larger, (card for _, card, _ in row)) > JOKERS_FROM
        for fighter, card, _ in row:
            fighter.turn = turn = sum(ones(each > card) for each in held)
            fighter.has_joker, fighter.has_top_card = card > JOKERS_FROM, card > their_best
            fighter.bennies += ones(both(any_joker, both(fighter.target_wild_card, no(fighter.down))))
            fighter.without(fighter.down).record(story.tell_card, fighter, turn, card > JOKERS_FROM)


def _deal_side(side: list[SavageFighter]) -> Iterator[tuple[SavageFighter, PerTrial, PerTrial]]:
    """Each fighter, his card or 0 if he is down, and whether he is the first to hold that card."""
    for group in dict.fromkeys(side[0].side.spec.group_at):
        members = [each for each in side if each.side.spec.group_at[each.place] == group]
        shared: PerTrial = 0
        is_held: PerTrial = False
        for fighter in members:
            stands, has_his_own = no(fighter.down), fighter.target_wild_card
            is_first = both(stands, one_of(has_his_own, no(is_held)))
            if anywhere(is_first):
                shared = either(is_first, _draw(fighter, is_first), shared)
            is_held = one_of(is_held, stands)
            yield fighter, where(stands, shared), is_first


def _draw(fighter: SavageFighter, is_drawing: PerTrial) -> PerTrial:
    """From 1 up, and the best of several if a trait gives him those."""
    count = smaller(larger(fighter.step("cards", 1, counts=is_drawing), 1), MOST_CARDS)
    cards = (
        where(count > nth, 1 + fighter.trials.roll(("card", nth), EVEN_ODDS, DECK - 1))
        for nth in range(find_bounds(count)[1])
    )
    return reduce(larger, cards)
