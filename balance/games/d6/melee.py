"""A blow in D6: the roll against the weapon's difficulty or the target's parry, and then damage as for a shot."""

from balance.dice.codes import NO_DICE, PerTrial
from balance.engine.per_trial import anywhere
from balance.games.common.story import say_with_weapon
from balance.games.d6 import story
from balance.games.d6.attack import Defence, find_damage, roll_without_a_rule, strike, top_up_attack
from balance.games.d6.fighter import D6Fighter


def strike_blow(attacker: D6Fighter, target: D6Fighter, actions: PerTrial) -> None:
    code, rolled = roll_without_a_rule(attacker, target, actions)
    attacker.record(story.tell_roll, attacker, say_with_weapon("strikes", attacker.character), code, rolled)
    defence = Defence(target, attacker, code, 0, 0)
    total = top_up_attack(attacker, rolled, defence.find_number())
    defence.spend_character_points(lambda number: total >= number)
    defence.let_dodge_stand(True)
    number = defence.find_number()
    hits = total >= number
    target.record(story.tell_shot, target, True, number, defence, total, hits)
    if anywhere(hits):
        damage = find_damage(attacker, target)
        strike(hits, target, attacker, damage, NO_DICE, total - number, ("damage", 0), ("resistance", 0))
