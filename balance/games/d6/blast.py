"""A thrown blast in D6: where it lands, who is in which ring, and the damage to each of them."""

import numpy as np

from balance.dice.codes import NO_DICE, DieCode, PerTrial
from balance.dice.sampler import EVEN_ODDS
from balance.engine.keys import MOST_FIGHTERS
from balance.engine.narrowing import only_where
from balance.engine.per_trial import anywhere, both, larger, no, ones, pick, where
from balance.engine.side import to_centimetres
from balance.games.common.story import say_with_weapon
from balance.games.d6 import story
from balance.games.d6.attack import Defence, roll_without_a_rule, strike, top_up_attack
from balance.games.d6.dice import roll_dice
from balance.games.d6.fighter import D6Fighter, count_scale_dice

METRE, SPACE = 100, 200  # in centimetres


def throw_blast(thrower: D6Fighter, target: D6Fighter, actions: PerTrial) -> None:
    code, total = roll_without_a_rule(thrower, target, actions)
    thrower.record(story.tell_roll, thrower, say_with_weapon("throws", thrower.character), code, total)
    total = top_up_attack(thrower, total, number := thrower.range_number)
    off = where(total < number, roll_scatter(thrower))
    thrower.record(story.tell_landing, target, number, off)
    theirs, ours, trials = target.side, thrower.side, thrower.trials
    lands_at, in_space = target.ahead + off, theirs.find_spaces(trials, np.asarray(target.place))
    for place in range(theirs.count):
        foe = D6Fighter(theirs, place, trials)
        across = SPACE * (theirs.find_spaces(trials, np.asarray(place)) - in_space)
        catch(foe, thrower, code, total, find_ring(thrower, foe.ahead - lands_at, across), place)
    for place in range(ours.count):
        friend = D6Fighter(ours, place, trials)
        ring = find_ring(thrower, friend.starts_apart - friend.ahead - lands_at, 0)
        catch(friend, thrower, code, total, ring, MOST_FIGHTERS + place)


def roll_scatter(thrower: D6Fighter) -> PerTrial:
    """How far short a miss falls, or below 0 how far long: 1D metres, 2D at medium range and 3D at long."""
    metres = roll_dice(thrower.trials, ("scatter",), larger(thrower.range, 1), "off").astype(np.int32)
    off: PerTrial = METRE * metres * (2 * thrower.trials.roll(("short or long",), EVEN_ODDS, 1) - 1)
    return off


def find_ring(thrower: D6Fighter, along: PerTrial, across: PerTrial) -> PerTrial:
    """0 for the innermost. An edge belongs to the ring inside it."""
    squared = np.square(along, dtype=np.int64) + np.square(across, dtype=np.int64)
    return sum(ones(squared > to_centimetres(edge) ** 2) for edge in thrower.character.weapon.blast or ())


def catch(fighter: D6Fighter, thrower: D6Fighter, code: DieCode, total: PerTrial, ring: PerTrial, nth: int) -> None:
    if anywhere(caught := both(no(fighter.down), ring < len(thrower.character.weapon.damage))):
        hurt(caught, fighter, thrower, code, total, ring, nth)


@only_where
def hurt(fighter: D6Fighter, thrower: D6Fighter, code: DieCode, total: PerTrial, ring: PerTrial, nth: int) -> None:
    """A dodge that beats the throw takes him one ring farther out."""
    defence = Defence(fighter, thrower, code, 0, nth)
    defence.let_dodge_stand(True)
    gets_away = both(defence.dodges, defence.dodge_total > total)
    fighter.record(story.tell_ring, fighter, ring, defence.dodges, defence.dodge_total, gets_away)
    ring, rings = ring + ones(gets_away), len(thrower.character.weapon.damage)
    if anywhere(lands := ring < rings):
        damage = pick(ring, thrower.ring_damages[:rings]) + thrower.damage_modifier
        damage += count_scale_dice(thrower.weapon_scale - fighter.scale)
        strike(lands, fighter, thrower, damage, NO_DICE, 0, ("damage", nth), ("resistance", nth))
