"""Savage Worlds at close quarters: closing, a blow, a gun fired in melee, and a blast."""

from .d6_dice import die
from .savage_dice import roll_trait

INCH = 183  # centimetres


def close_in(fighter):
    pace = max(fighter.own.pace - fighter.hindrance(), 1) * INCH
    fighter.ran = fighter.gap() > pace
    fighter.move(pace + die(fighter.rng) * INCH if fighter.ran else pace)


def gang_up(fighter):
    friends, foes = (len(fighter.beside(side.standing())) for side in (fighter.side, fighter.enemy))
    return min(max(friends // foes - 1, 0), 4)


def against_parry(fighter, target, dice, bonus, names, damage_bonus=0):
    number = target.step("parry", target.own.parry, fighter, **names)
    modifier = fighter.step("attack", fighter.modifier() + bonus, target, range_penalty=0, **names) + target.exposed
    for total in fighter.roll_attack(dice):
        if (margin := total + modifier - number) >= 0:
            fighter.hit(target, names | {"raises": margin // 4}, damage_bonus)


def strike(fighter, target):
    names = fighter.of_the_attack() | {"rof": 0}
    wild = 2 if fighter.keys.wild_attack else 0
    bonus = wild + target.step("gang_up", gang_up(fighter), fighter, **names)
    bonus += 2 if not fighter.keys.unarmed and not target.is_armed() else 0
    bonus -= 2 if fighter.ran else 0
    dice = min(max(fighter.step("melee_dice", 1, target, **names), 1), 6)
    against_parry(fighter, target, dice, bonus, names, wild)
    fighter.exposed = wild


def shoot_in_melee(fighter, target):
    gun = fighter.weapon
    fighter.spend(1)
    if gun.dud:
        gun.dud, gun.jammed = False, not fighter.keys.self_clearing
        return
    aimed, fighter.aim_left = fighter.aim_left, False
    fighter.side.tally["dice_rolled"] += 1
    against_parry(fighter, target, 1, 2 if aimed else 0, fighter.of_the_attack() | {"rof": 1})


def evades(fighter):
    if fighter.is_surprised():
        return False
    total, _ = roll_trait(fighter.rng, fighter.own.agility, fighter.own.target_wild_card)
    return total - 2 - fighter.hindrance() + fighter.joker >= 4


def throw(fighter, target):
    fighter.use_blast()
    names = fighter.of_the_attack() | {"rof": 0}
    for_range = fighter.range_penalty(target, names)
    modifier = fighter.step("attack", fighter.modifier() - for_range, target, range_penalty=for_range, **names)
    row = target.beside(target.side.standing())
    start = row.index(target)
    caught = (row[start:] + row[:start])[: fighter.keys.catches] + target.beside(fighter.side.standing())
    for total in fighter.roll_attack(1):
        if (margin := total + modifier - 4) >= 0:
            for each in caught:
                if not evades(each):
                    fighter.hit(each, names | {"raises": margin // 4})
