"""A thrown blast in Savage Worlds: the throw, whom it catches, and their chance to evade."""

import numpy as np

from balance.dice.codes import PerTrial
from balance.engine.keys import MOST_FIGHTERS
from balance.engine.narrowing import only_where
from balance.engine.per_trial import anywhere, both, find_bounds, no, smaller
from balance.engine.ranks import count_places
from balance.engine.story import tell_deed
from balance.games.common.story import say_with_weapon
from balance.games.savage import story
from balance.games.savage.attack import find_penalty, roll_attack_dice, strike
from balance.games.savage.dice import SUCCESS
from balance.games.savage.fighter import SavageFighter, roll_trait

EVASION = 2  # off his Agility roll


def throw_blast(thrower: SavageFighter, target: SavageFighter, actions: PerTrial) -> None:
    thrower.record(tell_deed, thrower, say_with_weapon("throws", thrower.character))
    for_range = thrower.step("range_penalty", thrower.range_penalty, target, rof=0)
    usual = -for_range - find_penalty(thrower, actions)
    modifier = thrower.skill[1] + thrower.step("attack", usual, target, rof=0, range_penalty=for_range)
    roll = roll_attack_dice(thrower, "Athletics", 1)
    roll.tell(thrower, "Athletics", modifier)
    total = roll.dice[0] + modifier
    target.only(roll.counted > 0).record(story.tell_die, target, total, SUCCESS)
    if anywhere(lands := both(roll.counted > 0, total >= SUCCESS)):
        explode(lands, thrower, target, total // SUCCESS - 1)


@only_where
def explode(thrower: SavageFighter, target: SavageFighter, raises: PerTrial) -> None:
    """It catches the target and those next along the row at his position, and every friend who is there."""
    theirs, ours, trials = target.side, thrower.side, thrower.trials
    there = theirs.find_at(trials, target.ahead)
    first, count = (
        count_places(there & theirs.ranks.make_set_before(target.place)).astype(np.int16),
        count_places(there),
    )
    caught = smaller(count.astype(np.int16), thrower.catches)
    for nth in range(find_bounds(caught)[1]):
        foe = SavageFighter(theirs, theirs.ranks.find_nth(there, (first + nth) % count), trials)
        catch(caught > nth, foe, thrower, raises, nth)
    for place in range(ours.count):
        friend = SavageFighter(ours, place, trials)
        if anywhere(is_there := both(no(friend.down), friend.ahead + target.ahead == friend.starts_apart)):
            catch(is_there, friend, thrower, raises, MOST_FIGHTERS + place)


@only_where
def catch(fighter: SavageFighter, thrower: SavageFighter, raises: PerTrial, nth: int) -> None:
    evades: PerTrial = False
    if anywhere(tries := no(fighter.is_surprised)):
        penalty = EVASION + fighter.hindrance - fighter.jokers_bonus
        roll = roll_trait(fighter.trials, "to evade", fighter.agility, penalty, fighter.target_wild_card, nth)
        evades = both(tries, roll.total >= SUCCESS)
    fighter.record(story.tell_evasion, fighter, evades)
    if anywhere(is_hit := no(evades)):
        strike(is_hit, fighter, thrower, raises > 0, raises, 0, 0, nth, 0)
