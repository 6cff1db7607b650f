"""Melee in Savage Worlds: closing in, a blow against Parry, and a gun fired at arm's length."""

import numpy as np

from balance.dice.codes import PerTrial
from balance.dice.sampler import EVEN_ODDS
from balance.engine.per_trial import anywhere, both, larger, no, smaller, where
from balance.engine.ranks import count_places
from balance.engine.story import tell_deed
from balance.games.common.close_actions import move
from balance.games.common.story import say_with_weapon
from balance.games.savage import story
from balance.games.savage.attack import PER_AIM, WILD_ATTACK, find_penalty, roll_attack_dice, strike
from balance.games.savage.dice import SUCCESS
from balance.games.savage.fighter import SavageFighter

INCH = 183  # centimetres
RUNNING, UNARMED_DEFENDER, MOST_GANG_UP, MOST_FIGHTING_DICE = 2, 2, 4, 6


def close_in(fighter: SavageFighter) -> None:
    """If his Pace doesn't get him there, he runs for a plain d6 more."""
    pace = np.full(fighter.trials.size, INCH, np.int32) * larger(fighter.pace - fighter.hindrance, 1)
    fighter.ran = runs = pace < fighter.gap
    more = (1 + fighter.trials.roll(("running",), EVEN_ODDS, 5)) * INCH
    move(fighter, pace + where(runs, more), "runs" if anywhere(runs) else "moves")


def strike_blow(attacker: SavageFighter, target: SavageFighter, actions: PerTrial, wild_attack: bool) -> None:
    deed = say_with_weapon("makes a Wild Attack" if wild_attack else "strikes", attacker.character)
    attacker.record(tell_deed, attacker, deed)
    wild = where(wild_attack, WILD_ATTACK)
    gang_up = target.step("gang_up", count_gang_up(attacker, target), attacker, rof=0)
    unarmed = where(both(not attacker.character.weapon.unarmed, no(target.is_armed)), UNARMED_DEFENDER)
    usual = wild + gang_up + unarmed - where(attacker.ran, RUNNING) - find_penalty(attacker, actions)
    dice = smaller(larger(attacker.step("melee_dice", 1, target, rof=0), 1), MOST_FIGHTING_DICE)
    _attack_parry(attacker, target, "Fighting", dice, usual, damage_bonus=wild, rof=0)
    attacker.exposed = wild_attack


def count_gang_up(attacker: SavageFighter, target: SavageFighter) -> PerTrial:
    ours, theirs = (count_places(each.side.find_at_front(each.trials)) for each in (attacker, target))
    return smaller(larger(ours // theirs - 1, 0), MOST_GANG_UP)


def fire_in_melee(shooter: SavageFighter, target: SavageFighter, actions: PerTrial, jams_on_a_dud: bool) -> None:
    """One plain shot, whatever his rule."""
    shooter.record(tell_deed, shooter, "fires in melee")
    dud = shooter.dud
    shooter.record(story.tell_volley, False, dud, 0, False)
    if firing := shooter.without(dud):
        usual = where(shooter.aimed, PER_AIM) - find_penalty(shooter, actions)
        usual = firing.trials.gather(shooter.trials, usual)
        _attack_parry(firing, target.within(firing.trials), "Shooting", 1, usual, damage_bonus=0, rof=1)
        firing.score("dice_rolled")
    shooter.aimed = shooter.dud = False
    shooter.jammed = both(jams_on_a_dud, dud)
    shooter.fire_shots(1)


def _attack_parry(
    attacker: SavageFighter,
    target: SavageFighter,
    skill: str,
    dice: PerTrial,
    usual: PerTrial,
    *,
    damage_bonus: PerTrial,
    rof: int,
) -> None:
    """Each die can hit, with a raise at 4 over his Parry."""
    modifier = attacker.skill[1] + attacker.step("attack", usual, target, rof=rof, range_penalty=0)
    modifier = modifier + where(target.exposed, WILD_ATTACK)
    parry, roll = target.step("parry", target.parry, attacker, rof=rof), roll_attack_dice(attacker, skill, dice)
    roll.tell(attacker, skill, modifier)
    for number, die in enumerate(roll.dice):
        counts, margin = roll.counted > number, die + modifier - parry
        target.only(counts).record(story.tell_die, target, die + modifier, parry)
        if anywhere(lands := both(counts, margin >= 0)):
            strike(lands, target, attacker, margin >= SUCCESS, margin // SUCCESS, rof, damage_bonus, number, 0)
